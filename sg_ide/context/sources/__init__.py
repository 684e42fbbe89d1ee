"""Each source is a function from a task and a room of bytes to pieces, best first."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sg_ide.context.pieces import Piece

if TYPE_CHECKING:
    from sg_ide.context.task import Task

# A module is imported when a profile first asks for one of its sources, which keeps the hook quick.
SOURCES = {
    **dict.fromkeys(("others", "areas"), "code"),
    **dict.fromkeys(("callers", "users", "callees", "chains", "overrides", "tests"), "graph"),
    **dict.fromkeys(("changes", "together", "commits"), "changes"),
    **dict.fromkeys(("docs", "architecture", "project", "overview"), "documents"),
    "decisions": "decisions",
    "importers": "importers",
}


def pieces_from(name: str, task: "Task", room: int) -> Iterable[Piece]:
    """A name that is no source is the path of a document."""
    module = __import__(f"{__name__}.{SOURCES.get(name, 'documents')}", fromlist=["*"])
    return getattr(module, name)(task, room) if name in SOURCES else module.document(name, task, room)  # type: ignore[no-any-return]
