"""Compare this sg-ide's version with what a repository asks for."""

import re

from sg_ide import __version__
from sg_ide.errors import SgError

_REQUIREMENT = re.compile(r"\s*(?:>=)?\s*v?([0-9]{1,9}(?:\.[0-9]{1,9}){0,2})\s*", re.IGNORECASE)


class UpgradeNeededError(SgError):
    def __init__(self, cause: str) -> None:
        fix = "Nothing was changed; upgrade sg-ide the way you installed it."
        super().__init__(f"{cause}, and this is {__version__}.", fix)


def version_key(version: str) -> tuple[int, ...]:
    return (*map(int, re.findall(r"[0-9]{1,9}", version)), 0, 0, 0)[:3]


def check_requirement(requires: object, path: str) -> None:
    least = _REQUIREMENT.fullmatch(requires) if isinstance(requires, str) else None
    if least is None:
        cause = f"{path}: `requires` is {requires!r}, which does not state a least version."
        raise SgError(cause, 'Write it as `requires = ">=0.2"`.')
    if version_key(least[1]) > version_key(__version__):
        raise UpgradeNeededError(f"{path} requires sg-ide {least[1]} or newer")
