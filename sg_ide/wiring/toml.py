"""Edit TOML one statement at a time.

`tomlkit` writes the keys and values. It is not given the whole file, because it can move tables that are
out of order and takes the comments after a table away with it.
"""

import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

import tomlkit

from sg_ide.wiring.document import Document, Keys
from sg_ide.wiring.text import (
    MalformedError,
    cut_lines,
    cut_paragraph,
    insert_lines,
    insert_paragraph,
    line_end,
    line_start,
    newline_of,
    position,
    with_newline,
)

_STRING = r'''"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|\'\'\'.*?'{3,5}|"(?:[^"\\]|\\.)*+"|'[^']*\''''
_NAME = re.compile(rf"(?:{_STRING}|[^\"'=\]])+", re.DOTALL)
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[^\s\"'#,\[\]{{}}]+|.", re.DOTALL)
_TRIVIA = re.compile(r"(?:[\s,]|#[^\n]*)*+")
_OPENING_COMMENT = re.compile(r"(?:#[^\n]*\n)+(?=\r?\n)|(?:#:[^\n]*\n)*")


class _Statement(NamedTuple):
    """A table header, or a key with its value."""

    keys: Keys
    # The table that the key is written in; for a header, its own keys.
    table: Keys
    start: int
    value_start: int
    end: int
    inline: bool = False

    @property
    def is_header(self) -> bool:
        return self.keys == self.table


class TomlDocument(Document):
    def _load(self, text: str) -> dict[str, Any]:
        try:
            # As text, a `nan` equals itself.
            return tomllib.loads(text, parse_float=str)
        except (ValueError, RecursionError) as error:
            cause = str(error).replace("at end of document", f"at {position(text, len(text))}")
            raise MalformedError(f"is not valid TOML: {cause}") from error

    def _with(self, keys: Keys, value: Any) -> str:
        text, statements = self.text, list(_scan(self.text))
        pairs = [each for each in statements if not each.is_header]
        holder = next((each for each in reversed(pairs) if _starts_with(keys, each.keys)), None)
        if holder and holder.keys == keys:
            rendered = _replacement(text[holder.value_start : holder.end], value, newline_of(text))
            return text[: holder.value_start] + rendered + text[holder.end :]
        if holder:
            members = [each for each in pairs if each.inline and each.table == holder.keys]
            at, comma = (members[-1].end, ", ") if members else (holder.value_start + 1, "")
            return text[:at] + comma + _pair(keys[len(holder.keys) :], value) + text[at:]
        if isinstance(value, dict):
            lines = [f"[{_dotted(keys)}]", *(_pair((key,), item) for key, item in value.items())]
            return insert_paragraph(text, len(text), "\n".join(lines))
        parent = keys[:-1]
        for each in reversed(statements):
            if not each.inline and _starts_with(each.keys, parent) and _starts_with(parent, each.table):
                return insert_lines(text, line_end(text, each.end), _pair(keys[len(each.table) :], value))
        opening = _OPENING_COMMENT.match(text)
        return insert_lines(text, opening.end() if opening else 0, _pair(keys, value))

    def _without(self, keys: Keys) -> str:
        """Statements go one by one: another program may have put its own tables between ours."""
        text = self.text
        for each in reversed(list(_scan(text))):
            if not _starts_with(each.keys, keys) or (each.inline and _starts_with(each.table, keys)):
                continue
            if each.inline:
                text = _cut_member(text, each)
            else:
                cut = cut_paragraph if each.is_header else cut_lines
                text = cut(text, line_start(text, each.start), line_end(text, each.end))
        return text


def _starts_with(keys: Keys, prefix: Keys) -> bool:
    return keys[: len(prefix)] == prefix


def _cut_member(text: str, member: _Statement) -> str:
    before, after = text[: member.start], text[member.end :]
    if before.rstrip(" \t").endswith(","):
        return before.rstrip(" \t")[:-1] + after
    return before + re.sub(r"\A[ \t]*,[ \t]*", "", after)


def _scan(text: str) -> Iterator[_Statement]:
    """The statements of valid TOML in order, with the members of inline tables."""
    table: Keys = ()
    offset = _skip(text, 0)
    while offset < len(text):
        if text[offset] == "[":
            brackets = 2 if text.startswith("[[", offset) else 1
            table, name_end = _read_keys(text, offset + brackets)
            found = [_Statement(table, table, offset, name_end, name_end + brackets)]
        else:
            found = _read_pair(text, offset, table, inline=False)
        yield from found
        offset = _skip(text, found[0].end)


def _read_pair(text: str, start: int, table: Keys, *, inline: bool) -> list[_Statement]:
    names, equals = _read_keys(text, start)
    keys, value_start = table + names, _skip(text, equals + 1)
    found = [_Statement(keys, table, start, value_start, _value_end(text, value_start), inline)]
    if text[value_start] == "{":
        offset = _skip(text, value_start + 1)
        while text[offset] != "}":
            member = _read_pair(text, offset, keys, inline=True)
            found += member
            offset = _skip(text, member[0].end)
    return found


def _read_keys(text: str, start: int) -> tuple[Keys, int]:
    name = _NAME.match(text, start)
    assert name
    keys, nested = [], tomllib.loads(f"{name[0]} = 0")
    while nested:
        ((key, nested),) = nested.items()
        keys.append(key)
    return tuple(keys), name.end()


def _value_end(text: str, start: int) -> int:
    depth, end = 0, start
    for token in _TOKEN.finditer(text, start):
        if depth == 0 and token[0][0] in "\r\n#,}":
            break
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if not token[0].isspace():
            end = token.end()
    return end


def _skip(text: str, offset: int) -> int:
    trivia = _TRIVIA.match(text, offset)
    return trivia.end() if trivia else offset


def _replacement(old: str, value: Any, newline: str) -> str:
    """A list with comments or on several lines is changed item by item, which keeps that layout."""
    if not (isinstance(value, list) and old.startswith("[") and "\n" in old):
        return _render(value)
    array = tomlkit.array(with_newline(old, "\n"))
    for item in [item for item in array if item not in value]:
        array.remove(item)
    array.extend([item for item in value if item not in array])
    return with_newline(array.as_string(), newline) if array == value else _render(value)


def _pair(keys: Keys, value: Any) -> str:
    return f"{_dotted(keys)} = {_render(value)}"


def _dotted(keys: Keys) -> str:
    return ".".join(tomlkit.key(str(key)).as_string() for key in keys)


def _render(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_pair((key,), item) for key, item in value.items()) + " }"
    return str(tomlkit.item(value).as_string())
