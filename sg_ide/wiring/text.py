"""Insert and cut lines in a way that each undoes the other."""

import re

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_LINE_END = re.compile(r"\r\n|\r|\n")


class MalformedError(Exception):
    """Text that we cannot edit safely. The message completes "The file ..."."""


def position(text: str, offset: int) -> str:
    lines = _LINE_END.split(text[:offset])
    return f"line {len(lines)}, column {len(lines[-1]) + 1}"


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, a form feed or U+2028 ends none."""
    return _LINE.findall(text)


def newline_of(text: str) -> str:
    end = line_end(text, 0)
    return next((each for each in ("\r\n", "\r") if text.endswith(each, 0, end)), "\n")


def with_newline(text: str, newline: str) -> str:
    return _LINE_END.sub(newline, text)


def line_start(text: str, offset: int) -> int:
    return max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1


def line_end(text: str, offset: int) -> int:
    """The offset just past the end of the line that holds `offset`."""
    # A pattern would take too long over a large file on one line.
    end = text.find("\n", offset) + 1 or len(text)
    carriage = text.find("\r", offset, end)
    return end if carriage < 0 or text.startswith("\r\n", carriage) else carriage + 1


def is_unterminated(text: str) -> bool:
    return text[-1:] not in ("", "\r", "\n")


def without_line_end(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\r")


def insert_lines(text: str, offset: int, lines: str) -> str:
    """Add `lines` at the start of a line, or at the end, where a missing final newline stays missing."""
    # In a file of mixed line ends, any other than the one above could fuse with a neighbour into a CRLF.
    above = _LINE_END.findall(text, 0, offset)
    newline = above[-1] if above else newline_of(text)
    lines = with_newline(lines, newline)
    piece = newline + lines if is_unterminated(text[:offset]) else lines + newline
    return text[:offset] + piece + text[offset:]


def cut_lines(text: str, start: int, end: int) -> str:
    if is_unterminated(text[start:end]):
        return without_line_end(text[:start])
    return text[:start] + text[end:]


def insert_paragraph(text: str, offset: int, lines: str) -> str:
    """Like `insert_lines`, with a blank line between the old text and the new."""
    if text:
        lines = f"\n{lines}" if offset else f"{lines}\n"
    return insert_lines(text, offset, lines)


def cut_paragraph(text: str, start: int, end: int) -> str:
    before = without_line_end(text[:start])
    if start and not is_unterminated(before):
        start = len(before)
    elif not start and (blank := _LINE_END.match(text, end)):
        end = blank.end()
    return cut_lines(text, start, end)
