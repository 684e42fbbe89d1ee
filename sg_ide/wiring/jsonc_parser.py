"""Parse JSON with comments and trailing commas, keeping where everything is.

A container of plain JSON is read whole by the standard library, which is much faster. Its items are located
only when an edit leads into it, and after an edit it is not read again unless its text has changed.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from sg_ide.wiring.text import MalformedError, position

MAX_DEPTH = 100

_TRIVIA = re.compile(r"[ \t\r\n]+|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
_STRING = r'"(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"'
_KEY = re.compile(_STRING)
_SCALAR = re.compile(rf"{_STRING}|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?|true|false|null")
_CLOSERS = {"{": "}", "[": "]"}


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


# As floats, numbers of any length can be read. They are only compared, never written back.
_DECODER = json.JSONDecoder(parse_int=float, parse_constant=_refuse)


class Gap(NamedTuple):
    """Where the white space before a token starts, and whether a `//` comment ends there."""

    start: int
    after_line_comment: bool


_NO_GAP = Gap(0, False)


@dataclass(slots=True)
class JsonItem:
    """A member of an object or an element of an array."""

    key: str | int
    gap: Gap
    start: int
    node: "Node"
    comma: int | None = None


@dataclass(slots=True)
class Node:
    start: int
    end: int
    value: Any
    items: list[JsonItem] = field(default_factory=list)
    closing_gap: Gap = _NO_GAP
    # Whether `items` and `closing_gap` are filled in.
    is_open: bool = False


class ParsedText:
    """`root` is None for a text of only white space and comments."""

    def __init__(self, text: str, earlier: "ParsedText | None" = None) -> None:
        self.text = text
        self.offset = 0
        # Whether it is JSON without comments and trailing commas.
        self.is_plain = True
        self._containers: dict[int, Node] = {}
        self._earlier = earlier
        self.skip()
        self.root = self.value(0) if self.offset < len(text) else None
        self._earlier = None
        self.skip()
        if self.offset < len(text):
            self.fail("the end of the file")

    def opened(self, node: Node) -> Node:
        if not node.is_open and isinstance(node.value, dict | list):
            self.offset = node.start
            found = self._container(1)
            node.items, node.closing_gap, node.is_open = found.items, found.closing_gap, True
            # In place, so that the containers above share the new values and the old ones are freed.
            if isinstance(node.value, dict):
                node.value.update(found.value)
            else:
                node.value[:] = found.value
        return node

    def fail(self, expected: str) -> NoReturn:
        found = repr(self.text[self.offset]) if self.offset < len(self.text) else "the end of the file"
        where = position(self.text, self.offset)
        raise MalformedError(f"is not valid JSON at {where}: expected {expected}, found {found}")

    def skip(self) -> Gap:
        gap = Gap(self.offset, False)
        while trivia := _TRIVIA.match(self.text, self.offset):
            self.offset = trivia.end()
            if trivia[1]:
                self.is_plain = False
                gap = Gap(self.offset, trivia[1].startswith("//"))
        return gap

    def value(self, depth: int) -> Node:
        start = self.offset
        if self.text[start : start + 1] in _CLOSERS:
            node = (self._whole() if depth else None) or self._container(depth + 1)
            self._containers[start], self.offset = node, node.end
            return node
        value = self._token(_SCALAR, "a value")
        return Node(start, self.offset, value)

    def _whole(self) -> Node | None:
        """The container that starts here, unless it has to be read item by item."""
        start, earlier = self.offset, self._earlier
        if earlier:
            # It is before the edit, or else after it.
            for place in (start, start + len(earlier.text) - len(self.text)):
                old = earlier._containers.get(place)
                if old and old.is_open and place == start:
                    return None
                if old and not old.is_open and self.text.startswith(earlier.text[place : old.end], start):
                    return Node(start, start + old.end - place, old.value)
        try:
            value, end = _DECODER.raw_decode(self.text, start)
        except (ValueError, RecursionError):
            return None
        return Node(start, end, value)

    def _container(self, depth: int) -> Node:
        start, closer = self.offset, _CLOSERS[self.text[self.offset]]
        if depth > MAX_DEPTH:
            raise MalformedError(f"nests deeper than {MAX_DEPTH} levels at {position(self.text, start)}")
        self.offset += 1
        items: list[JsonItem] = []
        gap = self.skip()
        while not self._take(closer):
            if items and items[-1].comma is None:
                self.fail(f"',' or '{closer}'")
            item_start = self.offset
            key = self._key() if closer == "}" else len(items)
            items.append(JsonItem(key, gap, item_start, self.value(depth)))
            gap = self.skip()
            if self._take(","):
                items[-1].comma = self.offset - 1
                gap = self.skip()
        self.is_plain &= not items or items[-1].comma is None
        members = {item.key: item.node.value for item in items}
        value = members if closer == "}" else list(members.values())
        return Node(start, self.offset, value, items, gap, is_open=True)

    def _key(self) -> str:
        key: str = self._token(_KEY, "a name in double quotes")
        self.skip()
        if not self._take(":"):
            self.fail("':'")
        self.skip()
        return key

    def _token(self, pattern: re.Pattern[str], expected: str) -> Any:
        token = pattern.match(self.text, self.offset)
        if token is None:
            self.fail(expected)
        self.offset = token.end()
        return _DECODER.raw_decode(token[0])[0]

    def _take(self, character: str) -> bool:
        found = self.text.startswith(character, self.offset)
        self.offset += found
        return found
