"""Parse JSON with comments and trailing commas, keeping where everything is."""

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
# As floats, numbers of any length can be read. They are only compared, never written back.
_DECODER = json.JSONDecoder(parse_int=float)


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


def parse(text: str) -> Node | None:
    """The top-level value, or None for a text of only white space and comments."""
    parser = _Parser(text)
    parser.skip()
    if parser.offset == len(text):
        return None
    root = parser.value(0)
    parser.skip()
    if parser.offset < len(text):
        parser.fail("the end of the file")
    return root


def load_strict(text: str) -> dict[str, Any] | None:
    """The object in `text` if that is plain JSON, which is read much faster."""
    try:
        value = _DECODER.decode(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.offset = 0

    def fail(self, expected: str) -> NoReturn:
        found = repr(self.text[self.offset]) if self.offset < len(self.text) else "the end of the file"
        where = position(self.text, self.offset)
        raise MalformedError(f"is not valid JSON at {where}: expected {expected}, found {found}")

    def skip(self) -> Gap:
        gap = Gap(self.offset, False)
        while trivia := _TRIVIA.match(self.text, self.offset):
            self.offset = trivia.end()
            if trivia[1]:
                gap = Gap(self.offset, trivia[1].startswith("//"))
        return gap

    def value(self, depth: int) -> Node:
        start = self.offset
        if self.text[start : start + 1] in _CLOSERS:
            return self._container(depth + 1)
        value = self._token(_SCALAR, "a value")
        return Node(start, self.offset, value)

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
        members = {item.key: item.node.value for item in items}
        return Node(start, self.offset, members if closer == "}" else list(members.values()), items, gap)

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
