"""Take the servers of the editors' files into the policy."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sg_ide.assets import read_asset
from sg_ide.config import CONFIG_PATH
from sg_ide.editors.command_lines import runs_our_server
from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import Servers
from sg_ide.editors.registry import EDITORS
from sg_ide.editors.server_reading import ServerReading, read_server
from sg_ide.editors.site import Site
from sg_ide.editors.team_servers import in_dialect
from sg_ide.errors import SgError
from sg_ide.masking import mask_secrets
from sg_ide.policy.load import PolicyError, checked_servers
from sg_ide.policy.mcp_servers import Spec, describe_server
from sg_ide.policy.standard import Standard
from sg_ide.wiring.drafts import Draft, Drafts
from sg_ide.wiring.plan import Plan, PlanNote
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.text import MalformedError
from sg_ide.wiring.toml import TomlDocument


class _Found(NamedTuple):
    editor: Editor
    draft: Draft
    reading: ServerReading


def import_servers(plan: Plan, drafts: Drafts, store: RecordStore, standard: Standard) -> None:
    by_name: dict[str, list[_Found]] = {}
    held_back: set[str] = set()
    for editor, draft, name, entry in _entries(plan, drafts, store):
        reading = read_server(name, entry)
        if problem := _problem(name, entry, reading):
            plan.notes.append(
                PlanNote(f'The server "{name}" in {draft.name} {problem}', "It stays where it is.")
            )
            held_back.add(name)
        elif reading:
            by_name.setdefault(name, []).append(_Found(editor, draft, reading))
    for name, found in by_name.items():
        known = standard.servers.get(name)
        spec = {k: v for k, v in known.items() if v and k != "editors"} if known else found[0].reading.spec
        first = CONFIG_PATH if known else found[0].draft.name
        differing = [each for each in found if each.reading.spec != spec]
        for each in differing:
            other = f"`{describe_server(each.reading.spec)}` in {each.draft.name}"
            plan.conflicts.append(
                f'The server "{name}" is `{describe_server(spec)}` in {first}, and {other}.'
            )
        if not known and (differing or name in held_back):
            plan.conflicts += [f'The server "{name}" is left out of {first} too.'] * (not differing)
            continue
        if not known:
            _add_to_policy(drafts, name, spec)
            plan.team_commands[name] = describe_server(spec)
        for each in found:
            if each not in differing:
                _adopt(plan, store, name, each)


def _entries(plan: Plan, drafts: Drafts, store: RecordStore) -> Iterator[tuple[Editor, Draft, str, Any]]:
    """The servers in the repository's files that are not ours yet."""
    seen = set()
    for editor in EDITORS:
        for entry in editor.entries(Site(drafts.root, drafts.machine, "project")):
            draft = drafts.peek(entry.path) if isinstance(entry, Servers) and entry.tracked else None
            if not (draft and isinstance(entry, Servers)) or draft.path in seen or draft.outside:
                continue
            seen.add(draft.path)
            try:
                table = draft.parsed_as(entry.path).get(entry.keys)
            except MalformedError as error:
                plan.notes.append(
                    PlanNote(f"{draft.name} {error}, so its servers were not read.", "Fix the file.")
                )
                continue
            for name, server in table.items() if isinstance(table, dict) else ():
                if name not in store.record_of(draft).servers and not runs_our_server(server):
                    yield editor, draft, name, server


def _problem(name: str, entry: Any, reading: ServerReading | None) -> str:
    if reading is None:
        return "has a form that we do not know."
    if entry.get("disabled") is True or entry.get("enabled") is False:
        return "is switched off."
    if entry.get("type") in ("sse", "ws"):
        return f"uses the transport {entry['type']}, which the policy cannot state."
    if "${workspace" in json.dumps(reading.spec):
        return "names the workspace in a way that only its editor fills in."
    try:
        checked_servers("", {"mcp_servers": {name: reading.spec}})
    except PolicyError as error:
        return f"cannot go into the policy{mask_secrets(error.problems[0].cause)}"
    return ""


def _add_to_policy(drafts: Drafts, name: str, spec: Spec) -> None:
    draft = drafts.open(Path(CONFIG_PATH))
    try:
        document = TomlDocument(draft.text or read_asset("templates/config.toml"))
        document.put(("mcp_servers", name), spec)
    except MalformedError as error:
        raise SgError(f"{CONFIG_PATH} {error}") from error
    draft.text = document.text
    draft.holds.append("team servers")


def _adopt(plan: Plan, store: RecordStore, name: str, found: _Found) -> None:
    editor, draft, reading = found
    assert editor.dialect
    draft.record = store.record_of(draft)
    draft.record.servers[name] = in_dialect(editor.dialect, reading.spec)
    draft.record.adopted = sorted({*draft.record.adopted, name})
    store.remember(draft)
    plan.adopted[f"{draft.name}: {name}"] = CONFIG_PATH
    if names := ", ".join(f"${{{variable}}}" for variable in reading.variables):
        cause = (
            f'The server "{name}" in {draft.name} has a secret in full. The policy has {names} in its place.'
        )
        plan.notes.append(PlanNote(cause, "Set that variable, and take the secret out of the file."))
    if reading.other_keys:
        cause = f'Only {draft.name} keeps these keys of the server "{name}": {", ".join(reading.other_keys)}.'
        plan.notes.append(PlanNote(cause, severity="info"))
