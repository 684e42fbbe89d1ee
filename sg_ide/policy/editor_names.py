"""The names that a policy and the command line may use for editors."""

from collections.abc import Iterable
from typing import Literal, get_args

from sg_ide.errors import SgError

EditorName = Literal[
    "claude-code",
    "cursor",
    "codex",
    "cline",
    "windsurf",
    "zed",
    "copilot",
    "gemini",
    "opencode",
    "antigravity",
    "roo",
    "continue",
]
EDITOR_NAMES: tuple[EditorName, ...] = get_args(EditorName)
_SPELLINGS: dict[str, EditorName] = {name: name for name in EDITOR_NAMES}
_SPELLINGS |= {"claude": "claude-code", "devin": "windsurf"}


def editor_name(text: str) -> EditorName:
    spelling = text.strip().lower().replace("_", "-").replace(" ", "-")
    if spelling not in _SPELLINGS:
        fix = f"{suggestion(spelling, _SPELLINGS)} The editors are: {', '.join(EDITOR_NAMES)}."
        raise SgError(f"There is no editor named {text!r}.", fix.lstrip())
    return _SPELLINGS[spelling]


def suggestion(word: str, known: Iterable[str]) -> str:
    import difflib

    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f"Did you mean {close[0]!r}?" if close else ""
