"""Pieces as seen from where the agent stands. Everything before this step has paths from the root."""

from collections.abc import Iterable

from sg_ide.context.pieces import Piece
from sg_ide.editors.events import Event
from sg_ide.members import members_of
from sg_ide.multi_root import is_multi_root, path_from
from sg_ide.spelling import real_path
from sg_ide.standpoint import Standpoint


def standpoint_of(root: str, event: Event) -> Standpoint:
    """In one repository, paths are from its root. An agent among several open folders stands in none."""
    folder = real_path(event.folders[0]) if event.folders else root
    if len(event.folders) > 1 and (is_multi_root(root) or not (folder == root or path_from(root, folder))):
        return Standpoint(root, None)
    return Standpoint(root, folder if folder != root and members_of(root) else root)


def placed(pieces: Iterable[Piece], standpoint: Standpoint) -> list[Piece]:
    """Only their text changes. A constraint keeps its author's words."""
    if standpoint.is_at_root:
        return list(pieces)
    text = standpoint.text
    return [
        piece
        if piece.section == "constraints"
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
    return piece._replace(path=standpoint.path(piece.path), symbol=symbol)
