"""How an editor holds the constraints' checks: with which hook events, and in which deny lists of its own."""

import json
import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from sg_ide.editors.entries import ConfigEntry, DenyList, Hooks, OwnedFile
from sg_ide.editors.site import Site
from sg_ide.glob_forms import for_editors
from sg_ide.memory.guards import BEFORE_TOOL, ON_CODE, Guard

# The sorts of tool that can break each kind of check.
_TOOLS = {"read": ("read", "edit", "shell"), "edit": ("edit", "shell"), "command": ("shell",)}
_PLUGIN_LINE = "const CHECKED = {};"


class Needs(NamedTuple):
    guards: Sequence[Guard] = ()
    reports_removed_symbols: bool = True
    manages_deny_lists: bool = True
    members_kinds: Sequence[str] = ()
    """The kinds of check in the workspace's other repositories. Only the hook holds those."""

    @property
    def kinds(self) -> set[str]:
        return {*(guard.kind for guard in self.guards), *self.members_kinds}

    @property
    def tools(self) -> list[str]:
        """The sorts of tool that must be asked about before they run."""
        return sorted({tool for kind in self.kinds for tool in _TOOLS.get(kind, ())})


@dataclass(frozen=True)
class Guarding:
    """The defaults are those of an editor that can only be advised."""

    can_refuse: bool = False
    tells_after_edit: bool = False
    # Its hook's events. One that has none may have a plugin.
    before_tool: str = ""
    at_end: str = ""
    # Its own names for the tools that read, edit and run a shell. With none, every tool is asked about.
    matchers: Mapping[str, str] = field(default_factory=dict)
    # Further entries that refusing takes.
    scripts: Callable[[Site], Sequence[ConfigEntry]] = lambda _site: ()
    # Each of its lists, also where it would be empty.
    deny_lists: Callable[[Site, Sequence[Guard]], Sequence[DenyList | OwnedFile]] = lambda _site, _guards: ()
    caveat: str = ""

    def applied(self, site: Site, entries: Sequence[ConfigEntry], needs: Needs) -> list[ConfigEntry]:
        """`entries` with what `needs` adds to them, and unwanted ones for what it no longer does."""
        scripts = [replace(each, wanted=each.wanted and bool(needs.tools)) for each in self.scripts(site)]
        listed = needs.guards if needs.manages_deny_lists else ()
        lists = self.deny_lists(site, listed) if site.scope == "project" else ()
        return [*(self._with_events(entry, needs) for entry in entries), *scripts, *lists]

    def describe(self, site: Site, needs: Needs) -> str:
        """What is enforced and what is only advised, once the editor is wired as `needs` asks."""
        groups: dict[str, dict[str, None]] = {}
        for guard in needs.guards:
            groups.setdefault(self._effect(site, guard, needs), {})[f"forbid-{guard.kind}"] = None
        sentences = [f"{effect}: {', '.join(kinds)}." for effect, kinds in groups.items()]
        return " ".join([*sentences, *[self.caveat] * bool(self.caveat and needs.tools)])

    def _effect(self, site: Site, guard: Guard, needs: Needs) -> str:
        # A hook for every repository is not told one repository's rules.
        is_here = site.scope != "user"
        if guard.kind in BEFORE_TOOL:
            may_list = needs.manages_deny_lists and site.scope == "project"
            is_listed = may_list and any(each.wanted for each in self.deny_lists(site, [guard]))
            ways = ["the hook"] * (self.can_refuse and is_here) + ["its own deny list"] * is_listed
            return f"Refused by {' and '.join(ways)}" if ways else "Only advised"
        times = ["after an edit"] * self.tells_after_edit + ["at the end of the turn"] * bool(self.at_end)
        return f"Checked {' and '.join(times)}" if times else "Only advised"

    def _with_events(self, entry: ConfigEntry, needs: Needs) -> ConfigEntry:
        kinds = needs.kinds
        if isinstance(entry, OwnedFile):
            checked = [*needs.tools, *["result"] * bool(kinds & {*ON_CODE})]
            line = _PLUGIN_LINE.format(json.dumps(checked))
            return replace(entry, text=entry.text.replace(_PLUGIN_LINE.format("[]"), line, 1))
        if not isinstance(entry, Hooks):
            return entry
        events = dict(entry.events)
        if self.at_end and (needs.reports_removed_symbols or kinds & {*ON_CODE, "edit"}):
            events.setdefault(self.at_end)
        if self.before_tool and needs.tools:
            matchers = [*map(self.matchers.get, needs.tools), events.get(self.before_tool)]
            events[self.before_tool] = "|".join(filter(None, matchers)) or None
        return replace(entry, events=events)


def denied_globs(guards: Sequence[Guard], kind: str) -> list[str]:
    """From the root. A rule that a list could state only more widely is left to the hook."""
    lists = (for_editors(guard.globs) or [] for guard in guards if guard.kind == kind)
    return [glob for globs in lists for glob in globs if re.fullmatch(r"[\w*./@+][\w*./@+ -]*", glob)]


def denied_commands(guards: Sequence[Guard]) -> list[list[str]]:
    """As the words that a command starts with, which is all that the lists can match."""
    commands = (shlex.split(guard.value) for guard in guards if guard.kind == "command" and not guard.globs)
    return [words for words in commands if all(re.fullmatch(r"[\w./=@+-]+", word) for word in words)]


def deny_list(path: Path, keys: tuple[str, ...], items: Iterable[str], **details: Any) -> DenyList:
    unique = tuple(dict.fromkeys(items))
    return DenyList(path, keys, unique, wanted=bool(unique), **details)


def ignore_file(name: str, guards: Sequence[Guard]) -> DenyList:
    return deny_list(Path(name), (), (f"/{glob}" for glob in denied_globs(guards, "read")))
