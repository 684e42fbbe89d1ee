"""Ranked symbols as pieces: the best with their bodies, the next as one line each."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from sg_ide.context.fit import within
from sg_ide.context.pieces import Piece
from sg_ide.context.task import Task
from sg_ide.index.store import Index, Symbol
from sg_ide.quoting import single_line
from sg_ide.retrieval.excerpt import excerpt
from sg_ide.retrieval.search import Hit, Results

MAX_BODIES = 3
MIN_BODY_BYTES = 300
WEAK_BODY_BYTES = 700
FIRST_BODY_SHARE = 0.65
LINES_SHARE = 0.45
# Of the best hit's score.
BODY_SCORE = 0.4
LINE_SCORE = 0.2
OTHER_SCORE = 0.05
MAX_FILES = 10
MAX_WEAK_FILES = 4
MAX_LINES_IN_SHOWN_FILES = 3
SIGNATURE_CHARS = 90
LABEL_CHARS = 300


def code_pieces(index: Index, results: Results, room: int, is_report: bool) -> Iterator[Piece]:
    """`is_report` marks a long prompt, whose many words leave more than one reading open."""
    hits = results.hits
    floor = 0 if is_report or not hits else LINE_SCORE * hits[0].score
    file_count = MAX_WEAK_FILES if results.weak and not is_report else MAX_FILES
    listed = _one_per_file(index, [hit for hit in hits if hit.score >= floor], file_count)
    reserved = min(sum(_candidate(hit).size for hit in listed[1:]), int(room * LINES_SHARE))
    body_room = min(room - reserved, WEAK_BODY_BYTES) if results.weak else room - reserved
    shown: list[Symbol] = []
    for symbol, piece in _bodies(index, results, body_room):
        shown.append(symbol)
        room -= piece.size
        yield piece
    paths = {symbol.path for symbol in shown}
    neighbours = [
        hit
        for hit in hits[:MAX_FILES]
        if hit.symbol.path in paths and not results.weak and hit.score >= LINE_SCORE * hits[0].score
        if not any(map(hit.symbol.overlaps, shown))
    ]
    rest = [hit for hit in listed if hit.symbol.path not in paths]
    yield from within(map(_candidate, rest + neighbours[:MAX_LINES_IN_SHOWN_FILES]), room)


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
    body = piece._replace(line=piece.label, key=symbol.target, language=symbol.language)
    code = excerpt(index, symbol, terms, room - len(f"{body.line}\n```{symbol.language}\n\n```\n\n".encode()))
    return body._replace(code=code) if code else None


def signature_line(symbol: Symbol) -> str:
    signature = single_line(symbol.signature, SIGNATURE_CHARS)
    owner = symbol.qualified.removesuffix(symbol.name).rstrip(".")
    if symbol.kind != "section" and owner not in signature:
        signature = f"{signature} [{single_line(owner, SIGNATURE_CHARS)}]"
    return f"{single_line(symbol.location, LABEL_CHARS)} {signature}"


def _bodies(index: Index, results: Results, room: int) -> Iterator[tuple[Symbol, Piece]]:
    chosen: list[Hit] = []
    for hit in results.hits:
        is_close = not chosen or hit.score >= BODY_SCORE * chosen[0].score
        if len(chosen) == (1 if results.weak else MAX_BODIES) or not is_close:
            break
        if index.lines(hit.symbol.path) and not any(hit.symbol.overlaps(c.symbol) for c in chosen):
            chosen.append(hit)
    for position, hit in enumerate(chosen):
        later = sum(_whole_size(index, other.symbol) for other in chosen[position + 1 :])
        share = max(room - later, int(room * FIRST_BODY_SHARE))
        if position and share < min(MIN_BODY_BYTES, _whole_size(index, hit.symbol)):
            return
        if piece := body_piece(index, line_piece("code", hit.symbol, hit.reasons), results.terms, share):
            room -= piece.size
            yield hit.symbol, piece


def _whole_size(index: Index, symbol: Symbol) -> int:
    lines = (index.lines(symbol.path) or [])[symbol.start_line - 1 : symbol.end_line]
    return len("\n".join([_label(symbol), f"```{symbol.language}", *lines, "```\n\n"]).encode())


def _one_per_file(index: Index, hits: Sequence[Hit], count: int) -> list[Hit]:
    best: dict[str, Hit] = {}
    for hit in hits:
        if len(best) < count and hit.symbol.path not in best and index.lines(hit.symbol.path):
            best[hit.symbol.path] = hit
    return list(best.values())


def _candidate(hit: Hit) -> Piece:
    return line_piece("candidates", hit.symbol, hit.reasons)


def _label(symbol: Symbol) -> str:
    return single_line(f"{symbol.location} {'' if symbol.kind == 'block' else symbol.qualified}", LABEL_CHARS)
