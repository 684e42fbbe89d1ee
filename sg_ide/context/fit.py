"""Fit pieces into a budget, whole or not at all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import TypeVar

from sg_ide.context.pieces import Piece
from sg_ide.context.render import rendered_size

Measure = Callable[[Sequence[Piece]], int]
"""The bytes of the text that the pieces make."""

_Row = TypeVar("_Row")


def within(pieces: Iterable[Piece], room: int) -> list[Piece]:
    """The pieces that fit in `room` bytes, taken in order."""
    taken = []
    for piece in pieces:
        if piece.size <= room:
            taken.append(piece)
            room -= piece.size
    return taken


def fit(
    kept: Sequence[Piece], offered: Iterable[Piece], budget: int, measure: Measure = rendered_size
) -> list[Piece]:
    """`kept`, and then as many of `offered` as leave the whole text within `budget` bytes."""
    pieces = [*kept, *within(offered, budget - measure(kept))]
    # Headings and fences take room too.
    while len(pieces) > len(kept) and measure(pieces) > budget:
        pieces.pop()
    return pieces


def interleaved(lists: Iterable[Iterable[_Row]]) -> Iterator[_Row]:
    """The first of each list, then the second of each, so that one list cannot take all the room."""
    return (row for rows in zip_longest(*lists) for row in rows if row is not None)
