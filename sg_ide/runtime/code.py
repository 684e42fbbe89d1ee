"""Turn ranked symbols into items: the best with their bodies, the next as one line each."""

from collections.abc import Collection, Iterator, Sequence

from sg_ide.index.store import Index, Symbol
from sg_ide.quoting import fence, single_line
from sg_ide.retrieval.excerpt import excerpt
from sg_ide.retrieval.search import Hit, Results
from sg_ide.runtime.budget import within
from sg_ide.runtime.items import Item

MAX_BODIES = 3
MIN_BODY_BYTES = 300
WEAK_BODY_BYTES = 700
FIRST_BODY_SHARE = 0.65
LINES_SHARE = 0.45
# Of the best hit's score.
BODY_SCORE = 0.4
LINE_SCORE = 0.2
MAX_FILES = 10
MAX_WEAK_FILES = 4
MAX_LINES_IN_SHOWN_FILES = 3
SIGNATURE_CHARS = 90
LABEL_CHARS = 300


def code_items(index: Index, results: Results, room: int, is_report: bool) -> Iterator[Item]:
    """`is_report` marks a long prompt, whose many words leave more than one reading open."""
    hits = results.hits
    floor = 0 if is_report or not hits else LINE_SCORE * hits[0].score
    file_count = MAX_WEAK_FILES if results.weak and not is_report else MAX_FILES
    listed = _one_per_file(index, [hit for hit in hits if hit.score >= floor], file_count)
    reserved = min(sum(_candidate(hit).size for hit in listed[1:]), int(room * LINES_SHARE))
    body_room = min(room - reserved, WEAK_BODY_BYTES) if results.weak else room - reserved
    shown: list[Symbol] = []
    for symbol, item in _bodies(index, results, body_room):
        shown.append(symbol)
        room -= item.size
        yield item
    paths = {symbol.path for symbol in shown}
    neighbours = [
        hit
        for hit in hits[:MAX_FILES]
        if hit.symbol.path in paths and not results.weak and hit.score >= LINE_SCORE * hits[0].score
        if not any(overlap(hit.symbol, symbol) for symbol in shown)
    ]
    others = [hit for hit in listed if hit.symbol.path not in paths]
    yield from within(map(_candidate, others + neighbours[:MAX_LINES_IN_SHOWN_FILES]), room)


def body_item(
    index: Index, symbol: Symbol, terms: Collection[str], room: int, reason: str, section: str = "code"
) -> Item | None:
    """None if the file has changed since it was indexed, or `room` is too small."""
    label = _label(symbol)
    body = excerpt(index, symbol, terms, room - len(f"{label}\n```{symbol.language}\n\n```\n\n".encode()))
    if not body:
        return None
    text = f"{label}\n{fence(body, symbol.language)}"
    return Item(section, symbol.target, text, reason, symbol.path, symbol.digest, label)


def line_item(section: str, symbol: Symbol, reason: str, suffix: str = "") -> Item:
    """The caller checks the file against the disk."""
    signature = single_line(symbol.signature, SIGNATURE_CHARS)
    owner = symbol.qualified.removesuffix(symbol.name)
    if owner and symbol.kind != "section" and owner.rstrip(".") not in signature:
        signature = f"{signature} [{single_line(owner.rstrip('.'), SIGNATURE_CHARS)}]"
    text = f"{single_line(symbol.location, LABEL_CHARS)} {signature}{suffix}"
    return Item(section, f"line {symbol.target}", text, reason, symbol.path, symbol.digest, _label(symbol))


def overlap(one: Symbol, other: Symbol) -> bool:
    return one.path == other.path and one.start_line <= other.end_line and other.start_line <= one.end_line


def _bodies(index: Index, results: Results, room: int) -> Iterator[tuple[Symbol, Item]]:
    chosen: list[Hit] = []
    for hit in results.hits:
        is_close = not chosen or hit.score >= BODY_SCORE * chosen[0].score
        if len(chosen) == (1 if results.weak else MAX_BODIES) or not is_close:
            break
        if index.lines(hit.symbol.path) and not any(overlap(hit.symbol, c.symbol) for c in chosen):
            chosen.append(hit)
    for position, hit in enumerate(chosen):
        later = sum(_whole_size(index, other.symbol) for other in chosen[position + 1 :])
        share = max(room - later, int(room * FIRST_BODY_SHARE))
        if position and share < min(MIN_BODY_BYTES, _whole_size(index, hit.symbol)):
            return
        if item := body_item(index, hit.symbol, results.terms, share, ", ".join(hit.reasons)):
            room -= item.size
            yield hit.symbol, item


def _whole_size(index: Index, symbol: Symbol) -> int:
    lines = (index.lines(symbol.path) or [])[symbol.start_line - 1 : symbol.end_line]
    return len("\n".join([_label(symbol), f"```{symbol.language}", *lines, "```\n\n"]).encode())


def _one_per_file(index: Index, hits: Sequence[Hit], count: int) -> list[Hit]:
    best: dict[str, Hit] = {}
    for hit in hits:
        if len(best) < count and hit.symbol.path not in best and index.lines(hit.symbol.path):
            best[hit.symbol.path] = hit
    return list(best.values())


def _candidate(hit: Hit) -> Item:
    return line_item("candidates", hit.symbol, ", ".join(hit.reasons))


def _label(symbol: Symbol) -> str:
    return single_line(f"{symbol.location} {'' if symbol.kind == 'block' else symbol.qualified}", LABEL_CHARS)
