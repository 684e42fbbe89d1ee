"""The `hooks/`, `templates/` and `schemas/` folders."""

import os

_PACKAGE = os.path.dirname(os.path.abspath(__file__))


def read_asset(name: str) -> str:
    """The text of a shipped file such as `templates/rules.md`."""
    # A wheel carries the folders inside the package; a checkout has them beside it.
    base = _PACKAGE if os.path.isdir(os.path.join(_PACKAGE, "schemas")) else os.path.dirname(_PACKAGE)
    with open(os.path.join(base, name), encoding="utf-8") as file:
        return file.read()
