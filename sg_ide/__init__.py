"""Wire a repository into every coding agent and give each prompt the right context."""

from typing import TYPE_CHECKING

from sg_ide.errors import SgError

if TYPE_CHECKING:
    from sg_ide.engine import Engine

__all__ = ["Engine", "SgError", "__version__"]
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    """`Engine` is imported on first use, because the hook imports this package on every prompt."""
    if name != "Engine":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from sg_ide.engine import Engine

    return Engine
