"""Pieces as seen from where the agent stands. Everything before this step has paths from the root."""

from collections.abc import Iterable

from sg_ide.context.pieces import Piece
from sg_ide.standpoint import Standpoint


def placed(pieces: Iterable[Piece], standpoint: Standpoint) -> list[Piece]:
    """Only their text changes. What the team wrote keeps its words."""
    if standpoint.is_at_root:
        return list(pieces)
    text = standpoint.text
    return [
        piece
        if piece.section in ("constraints", "decisions")
        else piece._replace(
            line=text(piece.line),
            label=text(piece.label),
            reasons=tuple(map(text, piece.reasons)),
            # Code of no file is our own list.
            code=piece.code if piece.path or piece.code is None else text(piece.code),
        )
        for piece in pieces
    ]


def with_own_paths(piece: Piece, standpoint: Standpoint) -> Piece:
    """For a piece that goes out as data. The index no longer knows it by these."""
    symbol = piece.symbol and piece.symbol._replace(path=standpoint.path(piece.symbol.path))
    remarks = piece.remarks and piece.remarks._replace(data=standpoint.data(piece.remarks.data))
    return piece._replace(path=standpoint.path(piece.path), symbol=symbol, remarks=remarks)
