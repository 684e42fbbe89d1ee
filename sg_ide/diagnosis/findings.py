"""What a check found."""

from typing import Literal, NamedTuple

from sg_ide.editors.editor import Editor
from sg_ide.editors.site import Scope
from sg_ide.plurals import counted

Status = Literal["ok", "info", "warning", "fault"]

RETRY = "Correct that, and run `sg-ide doctor` again."


class Finding(NamedTuple):
    check: str
    status: Status
    """A `fault` keeps something from arriving. A `warning` may, or is the user's own choice."""
    detail: str
    fix: str | None = None

    @classmethod
    def from_message(cls, check: str, status: Status, message: str) -> "Finding":
        """Our messages give the cause in their first sentence, and then the fix."""
        cause, stop, fix = message.partition(". ")
        return cls(check, status, cause + stop[:1], fix or (RETRY if status == "fault" else None))


class EditorFindings(NamedTuple):
    editor: Editor
    scope: Scope
    findings: list[Finding]


def time_ago(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if (count := int(seconds // length)) >= 1:
            return f"{counted(count, unit)} ago"
    return "less than a minute ago"
