"""The uses of a name that may mean a symbol, in the words that every answer has for them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sg_ide.index.store import Index, Symbol
from sg_ide.plurals import counted, part_of
from sg_ide.retrieval.graph import callers, possible_callers

MAX_PLACES_NAMED = 4


class Place(NamedTuple):
    path: str
    line: int
    name: str


def unresolved_calls(index: Index, symbols: Iterable[Symbol]) -> list[Place]:
    places: dict[Place, None] = {}
    for symbol in symbols:
        if symbol.kind not in ("block", "section", "test") and (possible := possible_callers(index, symbol)):
            known = {(link.symbol.id, link.line) for link in callers(index, symbol)}
            for link in possible:
                if (link.symbol.id, link.line) not in known:
                    places[Place(link.symbol.path, link.line, symbol.name)] = None
    return list(places)


def unresolved_sentence(places: Sequence[Place]) -> str:
    """Empty if there are none."""
    if not places:
        return ""
    names = {place.name for place in places}
    subject = f"the name {places[0].name}" if len(names) == 1 else f"{len(names):,} of these names"
    shown = ", ".join(f"{path}:{line}" for path, line, _ in places[:MAX_PLACES_NAMED])
    cut = f" ({part_of(MAX_PLACES_NAMED, len(places))})" if len(places) > MAX_PLACES_NAMED else ""
    return f"{counted(len(places), 'use')} of {subject} could not be resolved: {shown}{cut}."
