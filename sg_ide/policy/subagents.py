"""The subagents in `.sg/agents/`, which have Claude Code's front matter."""

import re
from typing import Any, NamedTuple

from sg_ide.errors import SgError
from sg_ide.policy.editor_names import EDITOR_NAMES
from sg_ide.policy.front_matter import Page, read_page
from sg_ide.policy.rules import editors_of
from sg_ide.policy.skills import powers_of

AGENTS_FOLDER = "agents"
OWN_KEYS = ("editors", *EDITOR_NAMES)
EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")


class Subagent(NamedTuple):
    name: str
    source: str
    page: Page
    editors: tuple[str, ...]

    @property
    def description(self) -> str:
        return self.page.text("description")

    @property
    def limits_tools(self) -> bool:
        return bool(self._tools("tools") or self._tools("disallowedTools"))

    @property
    def is_read_only(self) -> bool:
        return not self.may_use("Edit", "Write") or self.page.text("permissionMode") == "plan"

    def is_for(self, editor: str) -> bool:
        return not self.editors or editor in self.editors

    def may_use(self, *tools: str) -> bool:
        """Whether it has one of these tools of Claude Code. One that is limited to some arguments counts."""
        allowed, denied = self._tools("tools") - {"*"}, self._tools("disallowedTools")
        return any((not allowed or tool in allowed) and tool not in denied for tool in map(str.lower, tools))

    def fields_for(self, editor: str) -> dict[str, Any]:
        """The table under an editor's name, which that editor's file gets as it is."""
        value = self.page.value(editor) or {}
        if not isinstance(value, dict):
            raise SgError(
                f"In {self.source}, `{editor}` is not a table.", "Indent that editor's keys under it."
            )
        return value

    def powers(self) -> list[str]:
        """What it has an editor run or allow. An editor's own keys may do either."""
        own = (" ".join(self.page.fields[key].split()) for key in EDITOR_NAMES if key in self.page.fields)
        return [*powers_of(self.page), *own]

    def _tools(self, key: str) -> set[str]:
        listed = re.sub(r"\([^)]*\)", "", " ".join(self.page.items(key)))
        return set(listed.lower().split())


def parse_subagent(name: str, source: str, text: str) -> Subagent:
    page = read_page(source, text)
    if not page.text("description") or not page.body:
        fix = "Give it a `description` in its front matter, and its instructions below."
        raise SgError(f"{source} is not a whole subagent.", fix)
    return Subagent(name, source, page, editors_of(page, source))
