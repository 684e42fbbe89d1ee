"""Merge rankings by weighted reciprocal rank."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sg_ide.retrieval.results import Hit

RANK_OFFSET = 10


def fuse(rankings: Iterable[tuple[Sequence[Hit], float]]) -> list[Hit]:
    """Each hit with the reasons from all rankings, scored against the best. Earlier rankings win ties."""
    scores: dict[int, float] = defaultdict(float)
    merged: dict[int, Hit] = {}
    for hits, weight in rankings:
        for rank, hit in enumerate(hits, start=1):
            key = hit.symbol.id
            scores[key] += weight / (RANK_OFFSET + rank)
            first = merged.get(key, hit)
            merged[key] = first._replace(reasons=tuple(dict.fromkeys(first.reasons + hit.reasons)))
    order = sorted(merged, key=lambda key: -scores[key])
    return [merged[key]._replace(score=scores[key] / scores[order[0]]) for key in order]
