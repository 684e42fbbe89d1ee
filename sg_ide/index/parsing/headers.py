"""What stands above a definition and on its first lines: attributes, comments and the signature."""

import re
from typing import NamedTuple

from tree_sitter import Node

from sg_ide.index.parsing.languages import LanguageRow

MAX_SIGNATURE = 200
MAX_DOC = 600

_LINE_REST = re.compile(rb"[ \t\r]*(?:\n|//|# |\Z)")
_KEYWORDS = re.compile(rb"[\w \t]{0,80}")
_INDENT = re.compile(rb"[ \t]*")
# `<` and `>` also compare, so they count as brackets only where a formatter has broken a list over lines.
_SIGNATURE_MARK = re.compile(
    rb"(?P<body>(?:\)|=>) ?\{\n)|(?P<open>[<\[]\n)|(?P<close>\n[ \t]*[>\]])|\{(?=\s)|[()\n]"
)
_BROKEN_LIST = re.compile(rb"(?<=[<\[])\n\s*|,? {0,2}\n[ \t]*(?=[>\]])")
_STRING_OPENING = re.compile(r"""(?:@\w*doc\s+)?(?:~[sS]|[rRuU])?("{3}|'{3}|"|')""")
_COMMENT_MARKS = re.compile(r"(?m)^[ \t]*(?://[/!]*|/\*+!?|\*+(?!/)|#+|=begin|=end)|\*/|</?summary>")


class Header(NamedTuple):
    start_byte: int
    start_row: int
    doc: str


class Headers:
    """The comments and attributes of one file, found by the rows that they take up."""

    def __init__(self, language: LanguageRow, source: bytes) -> None:
        self._source = source
        # The last character may repeat, as in `---`.
        own_starts = b"|".join(re.escape(start.encode()) + b"+" for start in language.comment_starts)
        self._comment_opening = re.compile(own_starts or rb"#|/[/*]")
        self._own_marks = re.compile(rb"(?m)^[ \t]*(?:%b)" % own_starts) if own_starts else None
        self._own_end = language.comment_end.encode()
        self._comments: dict[int, Node] = {}
        self._attributes: dict[int, Node] = {}
        self._comment_ends: dict[int, int] = {}
        self._attribute_ends: dict[int, int] = {}

    def add_comment(self, node: Node) -> None:
        start = node.start_byte
        self._comment_ends[start] = node.end_byte
        if _INDENT.fullmatch(self._source, start - node.start_point[1], start):
            self._comments[last_row(node)] = node

    def add_attribute(self, node: Node) -> None:
        self._attribute_ends[node.start_byte] = node.end_byte
        if _LINE_REST.match(self._source, node.end_byte):
            self._attributes[last_row(node)] = node

    def header(self, node: Node) -> Header:
        """Where the definition starts, counting its attributes, and the comment above it."""
        row, column = node.start_point
        start_byte, start_row = node.start_byte, row
        comments: list[Node] = []
        # What is above a line belongs to the first definition on it, so each line is claimed once.
        while above := self._attributes.pop(row - 1, None) or self._comments.pop(row - 1, None):
            row = above.start_point[0]
            if above.start_byte in self._attribute_ends:
                start_byte, start_row = above.start_byte, row
            else:
                comments.append(above)
        if start_byte == node.start_byte:
            start_byte = self._first_attribute_on_line(start_byte, column)
        text = b"\n".join(self._source[each.start_byte : each.end_byte] for each in reversed(comments))
        if self._own_marks:
            text = self._own_marks.sub(b"#", text).removesuffix(self._own_end)
        return Header(start_byte, start_row, clean_doc(text) if text else "")

    def _first_attribute_on_line(self, start: int, column: int) -> int:
        first = self._after_indent(start - column) if column <= MAX_SIGNATURE else start
        end = self._attribute_ends.get(first)
        return first if end and _KEYWORDS.fullmatch(self._source, end, start) else start

    def signature(self, node: Node, name_end: int, first_line_only: bool) -> str:
        """The definition on one line, without its attributes and its body."""
        start = node.start_byte
        line_start = start - node.start_point[1]
        if _KEYWORDS.fullmatch(self._source, line_start, start):
            start = self._after_indent(line_start)  # `export const`, `type` and such are outside the node
        while (after := self._attribute_ends.get(start, name_end)) < name_end:
            start = after
            while self._source[start] in b" \t\r\n":
                start += 1
        body = node.child_by_field_name("body")
        end = body.start_byte if body and body.start_byte >= name_end else node.end_byte
        end = min(end, start + 4 * MAX_SIGNATURE)
        if first_line_only:
            line_end = self._source.find(b"\n", name_end, end)
            end = end if line_end < 0 else line_end
        else:
            end = self._signature_end(name_end, end)
        code = _BROKEN_LIST.sub(b"", self.without_comments(start, end))
        text = " ".join(code.decode(errors="ignore").split())
        text = text.replace("( ", "(").replace(", )", ")").replace(" )", ")")
        return _capped(text.removesuffix(" do").rstrip(" {:;=\\"), MAX_SIGNATURE)

    def without_comments(self, start: int, end: int) -> bytes:
        kept = b""
        for mark in self._comment_opening.finditer(self._source, start, end):
            if mark.start() in self._comment_ends:
                kept += self._source[start : mark.start()]
                start = self._comment_ends[mark.start()]
        return kept + self._source[start:end]

    def _signature_end(self, start: int, end: int) -> int:
        """The first line end or brace outside brackets, or the opening of a callback's body."""
        parentheses = lists = 0
        for mark in _SIGNATURE_MARK.finditer(self._source, start, end):
            if mark[0] in (b"(", b")"):
                parentheses += 1 if mark[0] == b"(" else -1
            elif mark["open"] or (mark["close"] and lists):
                lists += 1 if mark["open"] else -1
            elif mark["body"]:
                return mark.end()
            elif parentheses <= 0 and not lists:
                return mark.start()
        return end

    def _after_indent(self, line_start: int) -> int:
        indent = _INDENT.match(self._source, line_start)
        return indent.end() if indent else line_start


def last_row(node: Node) -> int:
    """The last row that holds any of the node's text."""
    row, column = node.end_point
    return row if column or not row else row - 1


def clean_doc(raw: bytes) -> str:
    """A comment or a docstring on one line, without its markers."""
    text = raw[: 4 * MAX_DOC].decode(errors="ignore")
    if opening := _STRING_OPENING.match(text):
        text = text[opening.end() :].removesuffix(opening[1])
    else:
        text = _COMMENT_MARKS.sub("", text)
    return _capped(" ".join(text.split()), MAX_DOC)


def _capped(text: str, limit: int) -> str:
    # Cut between words: half of a token would no longer be recognised and masked.
    return text if len(text) <= limit else text[:limit].rpartition(" ")[0] + "…"
