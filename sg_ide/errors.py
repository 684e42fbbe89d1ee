"""The error that entry points show to the user."""

from typing import Literal

Severity = Literal["ok", "info", "warning", "fault"]
"""A `fault` keeps something from arriving. A `warning` may, or is the user's own choice."""


class SgError(Exception):
    """A refusal or failure. As text it is the cause and then, where there is one, the fix."""

    def __init__(self, cause: str = "", fix: str = "", severity: Severity = "fault") -> None:
        super().__init__(f"{cause} {fix}".rstrip())
        self.cause, self.fix, self.severity = cause, fix, severity
