"""Show a symbol's code within a size: whole if it fits, else its signature and the matching lines."""

from collections import Counter
from collections.abc import Collection

from sg_ide.index.store import Index, Symbol
from sg_ide.index.terms import terms_of

MAX_LINE_CHARACTERS = 240
MAX_HEADER_LINES = 10
MAX_SCANNED_LINES = 600
_GAP_MARKER_BYTES = 32
_SHORTEST_GAP_BYTES = 18


def excerpt(index: Index, symbol: Symbol, terms: Collection[str], max_bytes: int) -> str | None:
    """None if the file on disk is not the one indexed, or not even the signature fits."""
    file_lines = index.lines(symbol.path)
    if file_lines is None:
        return None
    lines = file_lines[symbol.start_line - 1 : symbol.end_line]
    whole = "\n".join(lines)
    if len(whole.encode()) <= max_bytes:
        return whole
    lines = [line if len(line) <= MAX_LINE_CHARACTERS else f"{line[:MAX_LINE_CHARACTERS]}…" for line in lines]
    header = range(_header_length(lines, symbol))
    room = max_bytes - _size(lines, header) - _GAP_MARKER_BYTES
    if room < 0:
        return None
    shown = set(header)
    for centre in _lines_by_match(lines[:MAX_SCANNED_LINES], terms):
        wanted = {number for number in (centre - 1, centre, centre + 1) if 0 <= number < len(lines)} - shown
        cost = _size(lines, wanted) + (0 if shown & {centre - 2, centre + 2} else _GAP_MARKER_BYTES)
        if wanted and cost <= room:
            shown |= wanted
            room -= cost
    return _with_gaps(lines, shown, symbol.start_line)


def best_stretch(
    file_lines: list[str], symbol: Symbol, terms: Collection[str], max_bytes: int
) -> tuple[int, int]:
    """The first and last of the symbol's lines around its best match. No lines, if that one is too long."""
    lines = file_lines[symbol.start_line - 1 : symbol.end_line]
    centre = _lines_by_match(lines[:MAX_SCANNED_LINES], {*terms} - {*terms_of(symbol.name)})[0]
    shown: list[int] = []
    # What follows a match says more than what comes before it.
    for number in sorted(range(len(lines)), key=lambda n: n - centre if n >= centre else 2 * (centre - n)):
        max_bytes -= _size(lines, [number])
        if max_bytes < 0:
            break
        shown.append(symbol.start_line + number)
    return min(shown, default=1), max(shown, default=0)


def _header_length(lines: list[str], symbol: Symbol) -> int:
    """The lines up to the one where the brackets after the symbol's name are closed."""
    depth, named = 0, False
    for count, line in enumerate(lines[:MAX_HEADER_LINES], start=1):
        named = named or symbol.name in line
        depth += line.count("(") - line.count(")")
        if named and depth <= 0:
            return count
    return 1


def _lines_by_match(lines: list[str], terms: Collection[str]) -> list[int]:
    """All line numbers: the best matches first, where a term counts less the more lines have it."""
    wanted = set(terms)
    matched = [sorted(wanted.intersection(terms_of(line))) for line in lines]
    lines_with = Counter(term for found in matched for term in found)
    return sorted(
        range(len(lines)), key=lambda number: -sum(lines_with[term] ** -0.5 for term in matched[number])
    )


def _size(lines: list[str], numbers: Collection[int]) -> int:
    return sum(len(lines[number].encode()) + 1 for number in numbers)


def _with_gaps(lines: list[str], shown: set[int], first_line: int) -> str:
    parts = []
    expected = 0
    for number in [*sorted(shown), len(lines)]:
        if number > expected and _size(lines, range(expected, number)) <= _SHORTEST_GAP_BYTES:
            parts += lines[expected:number]
        elif number > expected:
            parts.append(f"… lines {first_line + expected}-{first_line + number - 1}")
        parts += lines[number : number + 1]
        expected = number + 1
    return "\n".join(parts)
