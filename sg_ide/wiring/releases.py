"""Tell an entry that is as an earlier release wrote it from one that has drifted.

`templates/releases/` has what each such release gave each editor, as data. The undo records say which release
wired an editor, so that going back to an earlier form counts as drift.
"""

import hashlib
import json
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from sg_ide.assets import read_asset
from sg_ide.editors.command_lines import with_program
from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import ConfigEntry, OwnedFile, RulesBlock, Servers
from sg_ide.editors.machine import PROGRAM
from sg_ide.editors.rules_text import rules_text
from sg_ide.editors.site import Scope, Site
from sg_ide.policy.load import Policy
from sg_ide.policy.mcp_servers import REFERENCE
from sg_ide.policy.versions import version_key
from sg_ide.wiring.drafts import Draft, Drafts
from sg_ide.wiring.kinds import KINDS
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.text import MalformedError, with_newline

# Each release that changed what editors are given. The first left no note of itself in the records.
*EARLIER_RELEASES, CURRENT_RELEASE = ("0.1.0", "0.2.0")

_PLACEHOLDER = "/PROGRAM"
_PROGRAM_PATH = re.compile(rf"""(?:[A-Za-z]:)?[\\/][^"'\n]*[\\/]{PROGRAM}(?:\.exe)?(?=["'\s])""")


class EarlierWiring:
    def __init__(self, drafts: Drafts, store: RecordStore, policy: Policy) -> None:
        self._drafts, self._store, self._policy = drafts, store, policy

    def release_of(self, editor: Editor, scope: Scope, entry: ConfigEntry) -> str | None:
        """The earlier release that left `entry` as it is, if that is not as we would leave it."""
        if isinstance(entry, OwnedFile) and entry.from_policy:
            return None
        noted = self._store.at(scope).releases.get(editor.name, EARLIER_RELEASES[0])
        # A teammate's `wire` brings the tracked files up to date, but not this machine's.
        shared = entry.tracked or scope != "project"
        releases = [release for release in EARLIER_RELEASES if release == noted or not shared]
        draft = self._drafts.peek(entry.path) if releases else None
        try:
            if draft and KINDS[type(entry)].is_present(entry, draft):
                return self._writer_of(releases, editor, scope, entry, draft)
        except MalformedError:
            return None
        # The repository's rules block is in no release's list, and every release has it.
        if not entry.wanted or noted not in releases or (isinstance(entry, RulesBlock) and scope != "user"):
            return None
        is_new = not _forms(noted, editor, [scope], entry) or self._was_elsewhere(editor, scope, entry)
        return noted if is_new else None

    def _was_elsewhere(self, editor: Editor, scope: Scope, entry: ConfigEntry) -> bool:
        """Whether a script or rules file in the home folder is still in another folder there."""
        if isinstance(entry, Servers) or not entry.path.is_absolute():
            return False
        others = editor.entries(Site(self._drafts.root, self._drafts.machine, scope))
        namesakes = (each.path for each in others if each.path.name == entry.path.name)
        files = (self._drafts.peek(path) for path in namesakes if path.is_absolute())
        return any(draft and KINDS[type(entry)].is_present(entry, draft) for draft in files)

    def _writer_of(
        self, releases: list[str], editor: Editor, scope: Scope, entry: ConfigEntry, draft: Draft
    ) -> str | None:
        if entry.wanted and self._is_in_place(entry, draft):
            return None
        for release in reversed(releases):
            variants = self._as_written(release, editor, scope, entry, draft)
            if any(self._is_in_place(variant, draft) for variant in variants):
                return release
        return None

    def _as_written(
        self, release: str, editor: Editor, scope: Scope, entry: Any, draft: Draft
    ) -> Iterator[ConfigEntry]:
        if isinstance(entry, RulesBlock):
            if entry.wanted:
                yield replace(entry, text=self._rules(release, scope))
            return
        scopes: list[Scope] = [scope, "user"] if entry.path.is_absolute() else [scope]
        forms = _forms(release, editor, scopes, entry)
        programs = [] if entry.tracked and scope == "project" else self._programs(draft)
        if isinstance(entry, OwnedFile):
            is_exact = entry.executable and not draft.as_committed
            text = draft.text if is_exact else with_newline(draft.text, "\n")
            texts = [text, *(_without_program(text, entry.path.suffix, each) for each in programs)]
            if any({"digest": _digest(each)} in forms for each in texts):
                yield replace(entry, text=text)
            return
        if isinstance(entry, Servers):
            entry = replace(entry, team=self._team(release, editor, entry, draft))
        for fields in forms:
            yield from (replace(entry, **_filled(fields, program)) for program in programs or [_PLACEHOLDER])

    def _is_in_place(self, entry: ConfigEntry, draft: Draft) -> bool:
        trial = draft.copy_with(self._store.record_of(draft))
        notes = KINDS[type(entry)].put(entry, trial)
        return trial.change() is None and not any(note.failed for note in notes)

    def _rules(self, release: str, scope: Scope) -> str:
        name = "rules-user" if scope == "user" else "rules"
        ours = read_asset(f"templates/{name}.md").rstrip()
        text = ours if scope == "user" else rules_text(str(self._drafts.root))
        return text.replace(ours, _recorded(release)["rules"][name].rstrip(), 1)

    def _team(self, release: str, editor: Editor, entry: Servers, draft: Draft) -> dict[str, Any]:
        """The team's servers as `release` had them, provided that the policy's are still the same."""
        record, specs = self._store.record_of(draft), self._policy.servers
        if record.policy and record.policy == self._policy.servers_digest:
            return record.servers
        could_fill = editor.name in _recorded(release)["fills_variables"]
        return {
            name: server
            for name, server in entry.team.items()
            if could_fill or name in record.servers or not REFERENCE.search(json.dumps(specs[name]))
        }

    def _programs(self, draft: Draft) -> list[str]:
        """An earlier release may be installed in another place, which serves as long as it exists."""
        own = self._drafts.machine.command[0]
        named = {own}
        for mention in re.finditer(PROGRAM, draft.text):
            nearby = draft.text[max(mention.start() - 1000, 0) : mention.end() + 5]
            named.update(path.replace("\\\\", "\\") for path in _PROGRAM_PATH.findall(nearby))
        return [path for path in sorted(named) if path == own or os.path.isfile(path)]


@cache
def _recorded(release: str) -> Any:
    return json.loads(read_asset(f"templates/releases/{release}.json"))


def _forms(release: str, editor: Editor, scopes: list[Scope], entry: ConfigEntry) -> list[dict[str, Any]]:
    place = (editor.name, entry.kind, entry.path.name)
    return [
        form["fields"]
        for form in _recorded(release)["forms"]
        if (form["editor"], form["kind"], form["file"]) == place and form["scope"] in scopes
    ]


def _filled(value: Any, program: str) -> Any:
    if isinstance(value, dict):
        return {key: _filled(item, program) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, program) for item in value]
    if not isinstance(value, str) or value == _PLACEHOLDER:
        return program if value == _PLACEHOLDER else value
    if f"'{_PLACEHOLDER}'" in value:
        return value.replace(_PLACEHOLDER, program.replace("'", "''"))
    return value.replace(_PLACEHOLDER, shlex.quote(program.replace("\\", "/")))


def _without_program(script: str, suffix: str, program: str) -> str:
    bare = f'"{PROGRAM}"'
    return script.replace(with_program(bare, suffix, program), bare, 1)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogateescape")).hexdigest()


def newest_writer(store: RecordStore, scopes: list[Scope]) -> str | None:
    """The release that wired an editor, if its wiring is newer than ours."""
    noted = [release for scope in scopes for release in store.at(scope).releases.values()]
    newest = max([CURRENT_RELEASE, *noted], key=version_key)
    return None if newest == CURRENT_RELEASE else ".".join(map(str, version_key(newest)))
