"""What one of `doctor`'s checks found."""

from typing import NamedTuple

from sg_ide.errors import Severity


class Finding(NamedTuple):
    check: str
    severity: Severity
    detail: str
    fix: str = ""
