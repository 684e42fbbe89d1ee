"""The ways to find a named stretch of text. Each pattern has its name in the group `name`."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple


class Stretch(NamedTuple):
    name: str
    start: int
    end: int


Cut = Callable[[str, str], Iterable[Stretch]]
"""Takes a file's path and its text."""

_INDENT = r"[ \t]*"
_COMMENTED = r"[ \t]*(?:#|//|--|\*|/\*)"
_MAX_INDENT = 200


def matched(pattern: str, within: str = "", ignoring: str = "") -> Cut:
    """Each match, in the matches of `within` if that is given, and outside those of `ignoring`.

    A group `scope` goes before the name, as a Maven group does.
    """

    def cut(_path: str, text: str) -> Iterator[Stretch]:
        text = blanked(text, ignoring) if ignoring else text
        for start, end in (each.span() for each in re.finditer(within, text)) if within else [(0, len(text))]:
            for found in re.compile(pattern).finditer(text, start, end):
                scope = found.groupdict().get("scope")
                yield Stretch(f"{scope}:{found['name']}" if scope else found["name"], *found.span())

    return cut


def indented(pattern: str) -> Cut:
    """From each match that is in no comment, through the lines under it and the one that closes them."""

    def cut(_path: str, text: str) -> Iterator[Stretch]:
        end = 0
        for found in re.finditer(pattern, text):
            if found.start() < end:
                continue
            start = text.rfind("\n", 0, found.start()) + 1
            end = found.end()
            if not re.compile(_COMMENTED).match(text, start):
                end = _block_end(text, start, end)
                yield Stretch(found["name"], start, end)

    return cut


def keys_under(section: str, but: str = "") -> Cut:
    """The entries of a YAML mapping at the top level, or with no `section` of the whole file."""

    def cut(_path: str, text: str) -> Iterator[Stretch]:
        start, end = 0, len(text)
        if section:
            head = re.search(rf"""(?m)^["']?(?:{section})["']?[ \t]*:.*""", text)
            if head is None:
                return
            start, end = head.end(), _block_end(text, head.start(), head.end())
        indent = None if section else ""
        for key in re.compile(r"""(?m)^( *+)["']?(\.?\w[\w .:/-]{0,99}?)["']? ?:(?!\S)""").finditer(
            text, start, end
        ):
            indent = key[1] if indent is None else indent
            if key[1] == indent and key[2] not in but.split():
                yield Stretch(key[2], key.start(), _block_end(text, key.start(), key.end()))

    return cut


def paired(pattern: str, ignoring: str) -> Cut:
    """From a match with a name to its match with the group `close`. Any other match opens a nameless pair."""

    def cut(_path: str, text: str) -> Iterator[Stretch]:
        opened: list[re.Match[str]] = []
        for tag in re.finditer(pattern, blanked(text, ignoring)):
            if not tag["close"]:
                opened.append(tag)
            elif opened and (first := opened.pop())["name"]:
                yield Stretch(first["name"], first.start(), tag.end())

    return cut


def blanked(text: str, pattern: str) -> str:
    return re.sub(pattern, lambda found: " " * len(found[0]), text)


def _block_end(text: str, line_start: int, position: int) -> int:
    indent = re.compile(_INDENT).match(text, line_start, line_start + _MAX_INDENT)
    own = f"[ \\t]{{{len(indent[0]) if indent else 0}}}"
    # Blank lines and comments belong to it only if more of it follows.
    block = re.compile(
        rf".*(?:(?:\n[ \t]*+(?:#.*)?(?=\n))*+\n{own}(?:[ \t]|[)\]}}]|(?:<%-? ?)?end\b(?![:-])).*)*+"
    ).match(text, position)
    return block.end() if block else position
