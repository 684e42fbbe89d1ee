"""A file's blocks, judged by indentation alone. They are what is left to go by after a syntax error."""

import re
from itertools import accumulate, pairwise

from tree_sitter import Range

Rows = tuple[int, int]
"""The first row, and the one after the last."""

_MAX_HEAD_ROWS = 12
_BLOCK_COMMENT = re.compile(rb"(?ms)^[ \t]*/\*.*?(?:\*/|\Z)")
_CLOSING = re.compile(rb"\s*(?:[)\]}]|end\b)")
_CONTINUING = re.compile(rb"\s*(?:$|[)\]{}>#]|//|\w+:\s*$|(?:end|else|elif|except|rescue|ensure|where)\b)")


class Blocks:
    def __init__(self, source: bytes) -> None:
        source = _BLOCK_COMMENT.sub(lambda comment: re.sub(rb"[^\n]", b" ", comment[0]), source)
        self._lines = source.split(b"\n")
        self._offsets = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._size = len(source)

    def file(self) -> tuple[list[Rows], Rows]:
        """What every part of the file needs before it (PHP's opening tag), and the rest."""
        opening = 1 if self._lines[0].startswith(b"<?") else 0
        return [(0, 1)] * opening, (opening, len(self._lines))

    def split(self, rows: Rows) -> list[Rows]:
        """The blocks in the rows: each a line, with the deeper lines and the closing lines after it."""
        starts, margin = [], self._size
        for row in range(*rows):
            line = self._lines[row]
            indent = len(line) - len(line.lstrip())
            if indent <= margin and not _CONTINUING.match(line):
                starts.append(row)
                margin = indent
        return [(start, self._trimmed(start, end)) for start, end in pairwise([*starts, rows[1]])]

    def open(self, block: Rows) -> tuple[Rows, Rows, Rows] | None:
        """The block's head, body and closing line, or None if it has no body."""
        start, end = block
        last = self._lines[end - 1].lstrip()
        body_end = end - 1 if _CLOSING.match(last) else end
        for row in range(start, min(body_end - 1, start + _MAX_HEAD_ROWS)):
            line = self._lines[row].rstrip()
            if line.endswith(b"{") if last.startswith(b"}") else not line.endswith((b",", b"(")):
                return (start, row + 1), (row + 1, body_end), (body_end, end)
        return None

    def text_bytes(self, rows: Rows) -> tuple[int, int]:
        """From the first character that is not white space to the last."""
        first, last = self._lines[rows[0]], self._lines[rows[1] - 1]
        start = self._offsets[rows[0]] + len(first) - len(first.lstrip())
        return start, self._offsets[rows[1] - 1] + len(last.rstrip())

    def ranges(self, stretches: list[Rows]) -> list[Range]:
        return [
            Range((start, 0), (end, 0), self._offsets[start], self._offsets[end])
            for start, end in stretches
            if start < end
        ]

    def _trimmed(self, start: int, end: int) -> int:
        """The end without the blank lines and comments that lead up to the next block."""
        while end - 1 > start and self._lines[end - 1].lstrip()[:1] in (b"", b"#", b"/"):
            end -= 1
        return end
