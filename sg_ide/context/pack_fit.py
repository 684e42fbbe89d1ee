"""Share out a pack's budget: constraints, code, the lists in turns, and more code if there is room."""

from collections.abc import Mapping, Sequence

from sg_ide.context.fit import fit, interleaved
from sg_ide.context.pack import TARGETS, Pack
from sg_ide.context.pack_text import render_pack
from sg_ide.context.pieces import Piece
from sg_ide.context.placing import placed, with_own_paths
from sg_ide.context.profiles import PACK_PROFILES
from sg_ide.context.sources.code import body_piece
from sg_ide.context.sources.constraints import fit_constraints
from sg_ide.index.store import Index
from sg_ide.standpoint import Standpoint
from sg_ide.tokens import BYTES_PER_TOKEN, estimate_tokens

MIN_CODE_BYTES = 240
# Stands in for the sizes, which are known only at the end and take no more digits than this.
_WIDEST = 999_999_999


def fitted(index: Index, empty: Pack, lists: Mapping[str, list[Piece]], standpoint: Standpoint) -> Pack:
    """`empty` with as much of `lists` as its budget holds, whole pieces only."""
    limit, order = empty.budget * BYTES_PER_TOKEN, ["constraints", "notes", *lists]
    draft = empty._replace(tokens=empty.budget, source_files=999, source_tokens=_WIDEST)

    def with_pieces(pieces: Sequence[Piece]) -> Pack:
        shown = sorted(placed(pieces, standpoint), key=lambda piece: order.index(piece.section))
        return draft._replace(pieces=tuple(shown))

    def measure(pieces: Sequence[Piece]) -> int:
        return max(len(render_pack(with_pieces(pieces), form).encode()) for form in ("markdown", "xml"))

    def with_code(target: Piece, room: int) -> Piece:
        return body_piece(index, target, empty.results.terms, room) or target

    pieces = fit(fit_constraints(lists["constraints"], limit, measure), lists["start"], limit, measure)
    targets = list(lists[TARGETS])
    room = code_room = int((limit - measure(pieces)) * PACK_PROFILES[empty.profile].code_share)
    for position, target in enumerate(targets if code_room > 0 else ()):
        # Each gets twice the share of those after it, and leaves them what it does not need.
        share = room * 2 // (len(targets) - position + 1)
        targets[position] = with_code(target, share) if share >= MIN_CODE_BYTES or not position else target
        room -= targets[position].size
    others = (found for name, found in lists.items() if name not in ("constraints", "start", TARGETS))
    pieces = fit(fit(pieces, targets, limit, measure), interleaved(others), limit, measure)
    for position, piece in enumerate(pieces):
        if piece.section == TARGETS and code_room > 0:
            fuller = with_code(piece, piece.size + limit - measure(pieces) - 60)
            if (
                fuller.size > piece.size
                and measure([*pieces[:position], fuller, *pieces[position + 1 :]]) <= limit
            ):
                pieces[position] = fuller
    missing = tuple(piece.line for piece in lists["constraints"] if piece not in pieces)
    pack = _measured(index, with_pieces(pieces)._replace(constraints_left_out=missing))
    moved = (with_own_paths(piece, standpoint) for piece in pack.pieces)
    return pack._replace(pieces=tuple(moved), reasons=tuple(map(standpoint.text, pack.reasons)))


def _measured(index: Index, pack: Pack) -> Pack:
    shown = (piece for piece in pack.pieces if piece.section != "constraints")
    sizes = index.sizes({piece.symbol.path if piece.symbol else piece.path for piece in shown} - {""})
    pack = pack._replace(source_files=len(sizes), source_tokens=sum(sizes) // BYTES_PER_TOKEN)
    # The text states its own size, which can change the number of digits.
    while pack.tokens != (tokens := estimate_tokens(render_pack(pack))):
        pack = pack._replace(tokens=tokens)
    return pack
