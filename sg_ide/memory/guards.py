"""The check that a constraint may carry."""

from typing import Literal

from sg_ide.records import NamedTuple

CheckKind = Literal["read", "edit", "command", "text", "call", "import"]

ON_PATHS: tuple[CheckKind, ...] = ("read", "edit")
BEFORE_TOOL: tuple[CheckKind, ...] = (*ON_PATHS, "command")
ON_CODE: tuple[CheckKind, ...] = ("text", "call", "import")
CHECK_KINDS = (*BEFORE_TOOL, *ON_CODE)

_FORBIDS = {
    "read": "reading {}",
    "edit": "editing {}",
    "command": "the command `{}`",
    "text": "text that matches `{}`",
    "call": "calling `{}`",
    "import": "importing `{}`",
}


class Guard(NamedTuple):
    """A confirmed constraint with its check."""

    kind: CheckKind
    value: str
    """The words, pattern, name or module. Empty for a check on paths."""
    globs: tuple[str, ...]
    text: str
    id: str

    @property
    def forbids(self) -> str:
        return _FORBIDS[self.kind].format(self.value or ", ".join(self.globs))

    def covers(self, *paths: str) -> bool:
        """Raises `MatchLimitError` for globs that are too intricate."""
        from sg_ide.memory.globs import PathMatcher

        return not self.globs or PathMatcher(paths).first_match(self.globs) is not None
