"""Merge rankings by weighted reciprocal rank."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sg_ide.retrieval.search import Hit

RANK_OFFSET = 10


class Ranking(NamedTuple):
    hits: Sequence[Hit]
    weight: float = 1.0


def fuse(rankings: Iterable[Ranking], offset: int = RANK_OFFSET) -> list[Hit]:
    """Each hit with the reasons from all rankings, scored against the best. Earlier rankings win ties."""
    scores: dict[int, float] = defaultdict(float)
    merged: dict[int, Hit] = {}
    for ranking in rankings:
        for rank, hit in enumerate(ranking.hits, start=1):
            key = hit.symbol.id
            scores[key] += ranking.weight / (offset + rank)
            first = merged.get(key, hit)
            merged[key] = first._replace(reasons=tuple(dict.fromkeys(first.reasons + hit.reasons)))
    order = sorted(merged, key=lambda key: -scores[key])
    return [merged[key]._replace(score=scores[key] / scores[order[0]]) for key in order]
