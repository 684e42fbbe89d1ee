"""A unified diff whose cost follows the size of the change, and not that of the file."""

import difflib
import re
from collections.abc import Callable

_HUNK_START = re.compile(r"(?<= [-+])\d+")
_BLOCK = 1 << 16


def unified_diff(before: bytes, after: bytes, old_name: str, new_name: str, context: int) -> str:
    shortest = min(len(before), len(after))
    start = _matching(lambda low, high: before[low:high] == after[low:high], shortest)
    tail = _matching(
        lambda low, high: before[-high : -low or None] == after[-high : -low or None], shortest - start
    )
    end = len(before) - tail
    # Spare lines let an insertion among lines that repeat keep its context wherever it is placed.
    for _ in range(context + 50):
        start = max(before.rfind(b"\n", 0, start), 0)
        end = before.find(b"\n", end) + 1 or len(before)
    start += bool(start)
    skipped = before.count(b"\n", 0, start)
    old, new = before[start:end], after[start : end + len(after) - len(before)]
    pieces = []
    for line in difflib.unified_diff(_lines(old), _lines(new), old_name, new_name, n=context):
        if line.startswith("@@"):
            pieces.append(_HUNK_START.sub(lambda number: str(int(number[0]) + skipped), line))
        else:
            pieces += [line] if line[-1] == "\n" else [line, "\n\\ No newline at end of file\n"]
    return "".join(pieces)


def _matching(is_same: Callable[[int, int], bool], limit: int) -> int:
    """How many bytes match, to within a block. Up to a block, none are counted."""
    length = 0
    while length + _BLOCK <= limit and is_same(length, length + _BLOCK):
        length += _BLOCK
    return length


def _lines(content: bytes) -> list[str]:
    *lines, last = content.decode("utf-8", "replace").split("\n")
    return [f"{line}\n" for line in lines] + [last] * bool(last)
