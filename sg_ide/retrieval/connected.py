"""Choose a pack's targets: the best hit, then the hits that are good or are joined to those chosen."""

import json
from typing import NamedTuple

from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.store import Index, Symbol
from sg_ide.retrieval.results import Hit

# Of the best hit's score: what a hit needs to be a target by itself, and with an edge to another target.
ALONE_SCORE = 0.5
JOINED_SCORE = 0.12
JOINED_FACTOR = ALONE_SCORE / JOINED_SCORE
LARGE_TYPE_LINES = 80
MEMBER_SCORE = 0.3

_VERBS = {
    "call": ("calls", "called by"),
    "new": ("creates", "created by"),
    "use": ("uses", "used by"),
    "inherit": ("extends", "extended by"),
}


class Edge(NamedTuple):
    source: int
    target: int
    kind: str


def connected_targets(index: Index, hits: list[Hit], count: int) -> list[Hit]:
    """In the order chosen. A hit taken for an edge has that edge among its reasons."""
    pool = [hit for hit in _narrowed(hits) if index.lines(hit.symbol.path)]
    edges = _edges_among(index, [hit.symbol.id for hit in pool])
    chosen = pool[:1]
    while chosen and len(chosen) < count:
        taken = [hit.symbol for hit in chosen]
        options = [
            (hit, _joins(hit.symbol, taken, edges))
            for hit in pool
            if hit.symbol.role == taken[0].role or hit.symbol.role == "source"
            if not any(hit.symbol.overlaps(symbol) or hit.symbol.target == symbol.target for symbol in taken)
        ]
        best = max(options, key=_worth, default=None)
        if best is None or _worth(best) < ALONE_SCORE * chosen[0].score:
            break
        chosen.append(best[0]._replace(reasons=(*best[0].reasons, *best[1][:1])))
    return chosen


def _worth(option: tuple[Hit, list[str]]) -> float:
    hit, joins = option
    return hit.score * (JOINED_FACTOR if joins else 1)


def _narrowed(hits: list[Hit]) -> list[Hit]:
    """A long class gives way to a member that matches nearly as well, which can be shown whole."""
    narrowed: dict[int, Hit] = {}
    for hit in hits:
        symbol = hit.symbol
        if symbol.kind in TYPE_KINDS and symbol.end_line - symbol.start_line > LARGE_TYPE_LINES:
            members = (
                h for h in hits if h.symbol.parent_id == symbol.id and h.score >= MEMBER_SCORE * hit.score
            )
            member = next(members, hit)
            hit = member._replace(score=max(hit.score, member.score))
        narrowed.setdefault(hit.symbol.id, hit)
    return list(narrowed.values())


def _joins(symbol: Symbol, taken: list[Symbol], edges: list[Edge]) -> list[str]:
    names = {other.id: other.qualified for other in taken}
    joins = [
        f"{_VERBS[e.kind][0]} {names[e.target]}" for e in edges if e.source == symbol.id and e.target in names
    ]
    return joins + [
        f"{_VERBS[e.kind][1]} {names[e.source]}" for e in edges if e.target == symbol.id and e.source in names
    ]


def _edges_among(index: Index, ids: list[int]) -> list[Edge]:
    rows = index.db.execute(
        "SELECT e.source, e.target, e.kind FROM json_each(?) j CROSS JOIN edges e ON e.source = j.value",
        (json.dumps(ids),),
    )
    wanted = set(ids)
    return [Edge(*row) for row in rows if row[1] in wanted]
