"""Find, write and remove the marked block in a Markdown file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sg_ide.editors.rules_text import BEGIN, END
from sg_ide.wiring.formatting import markdown_outline
from sg_ide.wiring.text import (
    cut_paragraph,
    insert_paragraph,
    newline_of,
    split_lines,
    with_newline,
    without_line_end,
)

_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)")
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n.*?\n---[ \t]*\r?\n", re.DOTALL)


class Span(NamedTuple):
    """Whole lines, from the begin marker to the end marker."""

    start: int
    end: int


def find_blocks(text: str) -> list[Span]:
    """A begin marker pairs with the next end marker only if no other begins between; strays are text."""
    blocks, start, offset = [], None, 0
    for line, fence in _lines_with_fence(text):
        marker = "" if fence else line.rstrip()
        if marker == BEGIN:
            start = offset
        elif marker == END and start is not None:
            blocks.append(Span(start, offset + len(line)))
            start = None
        offset += len(line)
    return blocks


def put_block(text: str, body: str, *, on_top: bool = False) -> str:
    """`text` with one block, where the first one was or else at the end."""
    # With the blank lines that a formatter would add.
    block = f"{BEGIN}\n\n{_contained(body)}\n\n{END}"
    spans = find_blocks(text)
    if not spans:
        # After a fence that was never closed, the block would be part of the code.
        at_top = on_top or _open_fence(text)
        return insert_paragraph(text, _top(text) if at_top else len(text), block)
    for span in reversed(spans[1:]):
        text = cut_paragraph(text, *span)
    start, end = spans[0]
    old = without_line_end(text[start:end])
    if with_newline(old, "\n") == block or _outline(old) == _outline(block):
        return text
    return text[:start] + with_newline(block, newline_of(text)) + text[start + len(old) :]


def remove_blocks(text: str) -> str:
    for span in reversed(find_blocks(text)):
        text = cut_paragraph(text, *span)
    return text


def _outline(block: str) -> list[str]:
    return markdown_outline("".join(split_lines(block)[1:-1]))


def _top(text: str) -> int:
    front_matter = _FRONT_MATTER.match(text)
    return front_matter.end() if front_matter and not _open_fence(front_matter[0]) else 0


def _contained(body: str) -> str:
    """`body` changed so that it can neither end the block early nor hide the end marker."""
    body = with_newline(body, "\n")
    quoted = "".join(
        f"`{line.rstrip()}`\n" if not fence and line.rstrip() in (BEGIN, END) else line
        for line, fence in _lines_with_fence(f"{body}\n")
    )
    return (quoted + _open_fence(body)).removesuffix("\n")


def _open_fence(text: str) -> str:
    *_, (_, fence) = _lines_with_fence(f"{text}\n")
    return fence


def _lines_with_fence(text: str) -> Iterator[tuple[str, str]]:
    """Each line, with the code fence that is open after it."""
    fence = ""
    for line in split_lines(text):
        found = _FENCE.match(line)
        if found and not fence:
            fence = found[1]
        elif found and found[1].startswith(fence) and not found[2].strip():
            fence = ""
        yield line, fence
