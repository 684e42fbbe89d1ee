"""Edit JSON and JSONC in the file's own style. Removing what was inserted gives the same text back."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

from sg_ide.wiring.document import Document, Keys
from sg_ide.wiring.jsonc_parser import JsonItem, Node, ParsedText
from sg_ide.wiring.text import (
    MalformedError,
    cut_lines,
    insert_lines,
    line_end,
    line_start,
    newline_of,
    position,
)


class _Style(NamedTuple):
    newline: str
    indent: str
    space: str
    one_line: bool


# One command makes several plans from the same files.
_parse = lru_cache(maxsize=32)(ParsedText)


class JsonDocument(Document):
    """`hollow` maps each container that was empty before we wrote in it to the white space that it held."""

    def __init__(self, text: str) -> None:
        self.hollow: dict[str, str] = {}
        self._parsed = _parse(text)
        super().__init__(text)

    @property
    def is_plain(self) -> bool:
        """Whether the text has no comments and no trailing commas."""
        return self._root() is not None and self._parsed.is_plain

    def copies(self, keys: Keys) -> list[Any]:
        """Every value that the file gives for `keys`. Editors use the last."""
        return [item.node.value for item in self._node(keys[:-1]).items if item.key == keys[-1]]

    def remove_first_copy(self, keys: Keys) -> None:
        parent = self._node(keys[:-1])
        first = next(item for item in parent.items if item.key == keys[-1])
        self._accept(_cut_item(self.text, parent, first), lambda data: None)

    def prune(self, keys: Keys) -> None:
        while self.get(keys) in ({}, []) and self._root():
            node, inside = self._node(keys), self.hollow.pop(_pointer(keys), None)
            if inside is not None:
                restored = self.text[: node.closing_gap.start] + inside + self.text[node.end - 1 :]
                if not inside.strip(" \t\r\n") and (inside or not node.closing_gap.after_line_comment):
                    self._accept(restored, lambda data: None)
                return
            if node.closing_gap.start > node.start + 1:
                return  # It holds a comment.
            if not keys:
                self._remove_root(node)
                return
            if isinstance(keys[-1], str) and len(self.copies(keys)) > 1:
                return  # An earlier copy would come into force.
            self.remove(keys)
            keys = keys[:-1]

    def _load(self, text: str) -> dict[str, Any]:
        if text != self._parsed.text:
            self._parsed = ParsedText(text, self._parsed)
        root = self._parsed.root
        if root and not isinstance(root.value, dict):
            raise MalformedError(f"does not start with an object at {position(text, root.start)}")
        return root.value if root else {}

    def _with(self, keys: Keys, value: Any) -> str:
        text, node = self.text, self._root()
        style = _style_of(text, node)
        if node is None:
            return insert_lines(text, len(text), _render(_nested(keys, value), style, ""))
        for depth, key in enumerate(keys):
            item = _item(self._parsed.opened(node), key)
            if item is None:
                if not node.items:
                    self.hollow.setdefault(
                        _pointer(keys[:depth]), text[node.closing_gap.start : node.end - 1]
                    )
                return _add_item(text, node, key, _nested(keys[depth + 1 :], value), style)
            node = item.node
        indent = _indent_at(text, node.start) if _spans_lines(text[node.start : node.end]) else None
        return text[: node.start] + _render(value, style, indent) + text[node.end :]

    def _without(self, keys: Keys) -> str:
        parent = self._node(keys[:-1])
        item = _item(parent, keys[-1])
        assert item
        return _cut_item(self.text, parent, item)

    def _remove_root(self, root: Node) -> None:
        start, end = line_start(self.text, root.start), line_end(self.text, root.end)
        if not (self.text[start : root.start] + self.text[root.end : end]).strip():
            self._accept(cut_lines(self.text, start, end), lambda data: None)

    def _root(self) -> Node | None:
        self._load(self.text)
        return self._parsed.root

    def _node(self, keys: Keys) -> Node:
        node = self._root()
        for key in keys:
            item = node and _item(node, key)
            node = self._parsed.opened(item.node) if item else None
        assert node
        return node


def _item(node: Node, key: str | int) -> JsonItem | None:
    return next((item for item in reversed(node.items) if item.key == key), None)


def _pointer(keys: Keys) -> str:
    return "".join(f"/{key}" for key in keys)


def _nested(keys: Keys, value: Any) -> Any:
    for key in reversed(keys):
        value = [value] if isinstance(key, int) else {key: value}
    return value


def _add_item(text: str, parent: Node, key: str | int, value: Any, style: _Style) -> str:
    """Add after the last item and any comments that follow it, so that those stay where they are."""
    last = parent.items[-1] if parent.items else None
    at, closing = parent.closing_gap.start, ""
    indent = _own_line_indent(text, last) if last else None
    if indent is None and (parent.closing_gap.after_line_comment or not (last or style.one_line)):
        outer = _indent_at(text, parent.start)
        indent = outer + style.indent
        if not _spans_lines(text[at : parent.end]):
            at, closing = parent.end - 1, style.newline + outer
    name = f"{_scalar(key)}:{style.space}" if isinstance(key, str) else ""
    lead = style.newline + indent if indent is not None else style.space * bool(last)
    piece = lead + name + _render(value, style, indent) + closing
    if last is None:
        return text[:at] + piece + text[at:]
    if last.comma is not None:
        return f"{text[:at]}{piece},{text[at:]}"
    return f"{text[: last.node.end]},{text[last.node.end : at]}{piece}{text[at:]}"


def _cut_item(text: str, parent: Node, item: JsonItem) -> str:
    start, end = item.gap.start, item.node.end
    index = parent.items.index(item)
    if item.comma is not None:
        text = text[: item.comma] + text[item.comma + 1 :]
    rest = text[end : line_end(text, end)]
    following = rest.strip(" \t\r\n")[:1]
    # Whatever else is on the line keeps its place, and must not end up inside a comment above.
    if following and (item.gap.after_line_comment or following not in "]}"):
        start, end = item.start, end + len(rest) - len(rest.lstrip(" \t"))
    text = text[:start] + text[end:]
    comma = parent.items[index - 1].comma if index and item.comma is None else None
    return text if comma is None else text[:comma] + text[comma + 1 :]


def _style_of(text: str, root: Node | None) -> _Style:
    if root is None or not root.items:
        return _Style(newline_of(text), "  ", " ", one_line=False)
    first = root.items[0]
    indent = _own_line_indent(text, first)
    space = "" if text[first.node.start - 1] == ":" else " "
    one_line = line_end(text, root.start) >= root.end
    return _Style(newline_of(text), "  " if indent is None else indent, space, one_line)


def _render(value: Any, style: _Style, indent: str | None) -> str:
    """`value` as JSON that continues a line indented by `indent`, or that stays on one line for None."""
    if not value or not isinstance(value, dict | list):
        return _scalar(value)
    if isinstance(value, list) and not any(isinstance(item, dict) for item in value):
        indent = None
    inner = None if indent is None else indent + style.indent
    if isinstance(value, dict):
        brackets = "{}"
        parts = [f"{_scalar(key)}:{style.space}{_render(item, style, inner)}" for key, item in value.items()]
    else:
        brackets, parts = "[]", [_render(item, style, inner) for item in value]
    if inner is None:
        return brackets[0] + f",{style.space}".join(parts) + brackets[1]
    lines = ",".join(style.newline + inner + part for part in parts)
    return f"{brackets[0]}{lines}{style.newline}{indent}{brackets[1]}"


def _scalar(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _spans_lines(text: str) -> bool:
    return "\n" in text or "\r" in text


def _indent_at(text: str, offset: int) -> str:
    line = text[line_start(text, offset) : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _own_line_indent(text: str, item: JsonItem) -> str | None:
    """The indent of an item that starts its line, else None."""
    return _indent_at(text, item.start) if _spans_lines(text[item.gap.start : item.start]) else None
