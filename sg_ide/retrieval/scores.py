"""Scores by file id or symbol id, and the ways to combine them."""

import heapq
from collections.abc import Iterable

from sg_ide.index.schema import file_id_of

Scores = dict[int, float]


def relative(scores: Scores) -> Scores:
    """Each score as a share of the highest."""
    highest = max(scores.values(), default=0.0)
    return {key: score / highest for key, score in scores.items()} if highest > 0 else {}


def strongest(pairs: Iterable[tuple[int, float]]) -> Scores:
    scores: Scores = {}
    for key, score in pairs:
        if score > scores.get(key, 0.0):
            scores[key] = score
    return scores


def best_per_file(symbol_scores: Scores) -> Scores:
    return strongest((file_id_of(symbol), score) for symbol, score in symbol_scores.items())


def best_keys(scores: Scores, count: int) -> list[int]:
    """The top `count`, without those tied at the cut: ids differ between builds and must not break ties."""
    top = heapq.nlargest(count + 1, scores, key=scores.__getitem__)
    if len(top) <= count:
        return top
    return [key for key in top if scores[key] > scores[top[-1]]] or top
