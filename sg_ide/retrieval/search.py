"""Rank symbols for a query."""

from collections.abc import Collection
from typing import NamedTuple

from sg_ide.index.schema import SHELF_OF_ROLE, file_id_of
from sg_ide.index.store import Index, Symbol
from sg_ide.retrieval.evidence import Evidence
from sg_ide.retrieval.query import parse_query
from sg_ide.retrieval.signals import FILE_SIGNALS, SYMBOL_SIGNALS


class Hit(NamedTuple):
    symbol: Symbol
    score: float
    """From 0 to 1, comparable within one search."""
    reasons: tuple[str, ...]


class Results(NamedTuple):
    hits: list[Hit]
    confidence: float
    weak: bool
    terms: tuple[str, ...]
    """The query's search terms, for picking the lines to show."""


def search(
    index: Index,
    query: str,
    limit: int = 10,
    roles: Collection[str] | None = None,
    focus: Collection[str] = (),
) -> Results:
    import math

    parsed = parse_query(query)
    hits, terms, confidence = [], (), 0.0
    for shelf in dict.fromkeys(SHELF_OF_ROLE[role] for role in roles or SHELF_OF_ROLE):
        if len(hits) >= limit:
            break
        evidence = Evidence(index, shelf, parsed, focus)
        files = [signal(evidence) for signal in FILE_SIGNALS.values()]
        symbols = evidence.symbols_of(evidence.files)
        own = [signal(evidence, symbols) for name, signal in SYMBOL_SIGNALS.items() if name[:3] != "is_"]
        scored = [
            (sum(f.get(file_id_of(s.id), 0) for f in files) + sum(f.get(s.id, 0) for f in own), s)
            for s in symbols
            if not roles or s.role in roles
        ]
        scored.sort(key=lambda pair: -pair[0])
        hits += [Hit(s, math.exp((score - scored[0][0]) / 4), ("matches the words",)) for score, s in scored]
        terms = terms or tuple(evidence.lexicon.weights)
        confidence = max(
            [
                confidence,
                *evidence.symbol_matches.coverage.values(),
                *(n.strength for n in evidence.named_symbols),
            ]
        )
    return Results(hits[:limit], confidence, confidence < 0.3, terms)
