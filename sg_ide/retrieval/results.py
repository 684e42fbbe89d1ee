"""What a search gives. Apart from the search, which a prompt with no subject does not load."""

from sg_ide.index.store import Symbol
from sg_ide.records import NamedTuple


class Hit(NamedTuple):
    symbol: Symbol
    score: float
    """From 0 to 1, comparable within one search."""
    reasons: tuple[str, ...]
    is_named: bool = False
    """Whether the query points at it by its name, its place or a message in it."""


class Results(NamedTuple):
    hits: list[Hit]
    confidence: float
    weak: bool
    terms: tuple[str, ...]
    """The query's search terms, for picking the lines to show."""
    notices: tuple[str, ...] = ()
