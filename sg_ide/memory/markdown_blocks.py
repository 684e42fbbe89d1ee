"""Split a document into headings, bullets, prose, code and comments, quickly enough for the hook."""

import re
from collections.abc import Iterator
from typing import NamedTuple

BULLET = r"[ \t]*(?:(?:[-*+•–]|\d{1,3}[.)])\s+|[-•](?=[^\W\d]))(?:\[[ xX]\]\s+)?(?=\S)"


class MarkdownBlock(NamedTuple):
    kind: str
    """`heading`, `bullet`, `prose`, `code`, `comment` or `front matter`."""
    text: str
    """Without its marker. A bullet is one line, which includes its wrapped and nested lines."""
    start: int
    end: int
    """`split_lines(text)[start:end]` is the block as written."""


def split_lines(text: str) -> list[str]:
    """The lines with their ends. Unlike `str.splitlines`, only CR and LF end a line."""
    return [line.decode() for line in text.encode().splitlines(keepends=True)]


def blocks(text: str) -> Iterator[MarkdownBlock]:
    lines = [line.rstrip().lstrip("\ufeff") for line in split_lines(text)]
    never_closed: set[str] = set()
    number = 0
    while number < len(lines):
        block = _enclosed(lines, number, never_closed) or _plain(lines, number)
        if block.text:
            yield block
        number = block.end


def _enclosed(lines: list[str], start: int, never_closed: set[str]) -> MarkdownBlock | None:
    """A fence, a comment or front matter. One that is never closed is plain text: it must not hide rules."""
    line = lines[start].lstrip()
    if line.startswith("<!--"):
        kind, closer, first = "comment", "-->", start
    elif line.startswith(("```", "~~~")) and "`" not in line.lstrip("`"):
        kind, closer, first = "code", line[: len(line) - len(line.lstrip(line[0]))], start + 1
    elif start == 0 and line == "---" and lines[1:2] and lines[1].partition(":")[0].isidentifier():
        kind, closer, first = "front matter", "---", 1
    else:
        return None
    if closer not in never_closed:
        for number in range(first, len(lines)):
            if closer in lines[number] if kind == "comment" else _closes(lines[number].strip(), closer):
                return MarkdownBlock(kind, "\n".join(lines[start : number + 1]).strip(), start, number + 1)
        never_closed.add(closer)
    return None


def _closes(line: str, fence: str) -> bool:
    return line.startswith(fence) and not line.strip(fence[0])


def _plain(lines: list[str], start: int) -> MarkdownBlock:
    line = lines[start].strip()
    if not line.strip("-*_=# "):
        return MarkdownBlock("prose", "", start, start + 1)
    if line.startswith("#"):
        return MarkdownBlock("heading", line.strip("# "), start, start + 1)
    marker = re.match(BULLET, line)
    if not marker:
        return MarkdownBlock("prose", line, start, start + 1)
    parts = [line[marker.end() :]]
    end = start + 1
    while end < len(lines) and _continues(lines[start], parts[-1], lines[end]):
        nested = re.match(BULLET, lines[end])
        if nested and not parts[-1].endswith((":", ".", ";", ",")):
            parts[-1] += ";"
        parts.append(lines[end][nested.end() if nested else 0 :])
        end += 1
    return MarkdownBlock("bullet", " ".join(" ".join(parts).split()), start, end)


def _continues(first: str, previous: str, line: str) -> bool:
    if not line or line.lstrip().startswith(("```", "~~~", "<!--", "#")):
        return False
    if _indent(line) >= _indent(first) + 2:
        return True
    # A sentence wrapped without an indent.
    return line.lstrip()[0].islower() and not previous.endswith((".", "!", "?", ")"))


def _indent(line: str) -> int:
    expanded = line.expandtabs(4)
    return len(expanded) - len(expanded.lstrip())
