"""Symbols as pieces, with their code or as one line each."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterator

from sg_ide.context.pieces import Piece
from sg_ide.context.task import Task
from sg_ide.index.file_types import noted
from sg_ide.index.source import digest_of
from sg_ide.index.store import Index, Symbol
from sg_ide.masking import MASK
from sg_ide.quoting import single_line
from sg_ide.retrieval.excerpt import best_stretch, excerpt
from sg_ide.retrieval.results import Hit

# Of the best hit's score.
OTHER_SCORE = 0.05
SIGNATURE_CHARS = 90
LABEL_CHARS = 300
FENCE_BYTES = 25

_DIFFERENCES = {MASK: "a secret on disk is masked", "\ufffd": "bytes that are not UTF-8 are replaced"}


def others(task: Task, _room: int) -> Iterator[Piece]:
    """The next best hits, in files that the targets are not in first."""
    in_file, ranked = Counter(task.paths), []
    for hit in task.results.hits:
        if (
            hit.score >= OTHER_SCORE
            and hit.symbol.role != "doc"
            and not any(map(hit.symbol.overlaps, task.targets))
        ):
            ranked.append(hit._replace(score=hit.score / 3 ** min(in_file[hit.symbol.path], 2)))
            in_file[hit.symbol.path] += 1
    for hit in sorted(ranked, key=lambda hit: -hit.score):
        if task.index.lines(hit.symbol.path):
            yield line_piece("others", hit.symbol, hit.reasons)


def areas(task: Task, _room: int) -> Iterator[Piece]:
    folders: dict[str, list[Hit]] = {}
    for hit in task.results.hits:
        if hit.score >= OTHER_SCORE and hit.symbol.role == "source":
            folders.setdefault(posixpath.dirname(hit.symbol.path), []).append(hit)
    for folder, hits in sorted(folders.items(), key=lambda pair: -sum(hit.score for hit in pair[1])):
        names = list(dict.fromkeys(posixpath.basename(hit.symbol.path) for hit in hits))
        yield Piece("areas", f"{folder or '.'}/: {', '.join(names[:6])}")


def line_piece(section: str, symbol: Symbol, reasons: tuple[str, ...] = (), suffix: str = "") -> Piece:
    """The caller checks the file against the disk."""
    line, key = signature_line(symbol) + suffix, f"line {symbol.target}"
    return Piece(section, line, reasons, symbol.path, key, symbol.digest, _label(symbol), symbol)


def body_piece(index: Index, piece: Piece, terms: Collection[str], room: int) -> Piece | None:
    """`piece` with its symbol's code. None if its file has changed since it was indexed, or in no room."""
    if (symbol := piece.symbol) is None:
        return None
    lines = (index.lines(symbol.path) or [])[symbol.start_line - 1 : symbol.end_line]
    whole = "\n".join(lines)
    notes = [note for mark, note in _DIFFERENCES.items() if mark in whole]
    body = piece._replace(
        line=noted(piece.label, notes), key=symbol.target, code=whole, language=symbol.language
    )
    if whole and body.size <= room:
        return body
    body = body._replace(line=noted(piece.label, [*notes, "lines are left out at each …"]), code="")
    code = excerpt(index, symbol, terms, room - body.size)
    # Other lines of the same symbol are another thing to send.
    return body._replace(code=code, version=f"{symbol.digest} {digest_of(code)}") if code else None


def stretch_piece(index: Index, piece: Piece, terms: Collection[str], room: int) -> Piece | None:
    """`piece` with the unbroken run of its symbol's lines that matches best, labelled with just those."""
    if (symbol := piece.symbol) is None or not (lines := index.lines(symbol.path)):
        return None
    where = f", of lines {symbol.start_line}-{symbol.end_line}"
    first, last = best_stretch(lines, symbol, terms, room - len(f"{piece.label}{where}") - FENCE_BYTES)
    part = symbol._replace(start_line=first, end_line=last)
    body = (
        body_piece(index, piece._replace(symbol=part, label=_label(part) + where), (), room)
        if first <= last
        else None
    )
    return body and body._replace(label=piece.label, version=f"{symbol.digest} {first}-{last}")


def signature_line(symbol: Symbol) -> str:
    signature = single_line(symbol.signature, SIGNATURE_CHARS)
    owner = symbol.qualified.removesuffix(symbol.name).rstrip(".")
    if symbol.kind != "section" and owner not in signature:
        signature = f"{signature} [{single_line(owner, SIGNATURE_CHARS)}]"
    return noted(f"{single_line(symbol.location, LABEL_CHARS)} {signature}", symbol.caveats)


def _label(symbol: Symbol) -> str:
    name = "" if symbol.kind == "block" else symbol.qualified
    return noted(single_line(f"{symbol.location} {name}", LABEL_CHARS), symbol.caveats)
