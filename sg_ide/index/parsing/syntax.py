"""Running a grammar and its query over source, in bounded time."""

import re
import time

from tree_sitter import Node, Parser, QueryCursor, Range

from sg_ide.errors import SgError
from sg_ide.index.parsing.grammars import Grammar, load_language, load_query

Captures = dict[str, list[Node]]
Match = tuple[int, Captures]

MAX_DEPTH = 250
"""Syntax nested deeper than this is not searched."""
MAX_CPU_SECONDS = 10
_MAX_OPEN_MATCHES = 4096
_MAX_EMBEDDING = 3
_CHUNK = 1 << 14


def find_matches(grammar: Grammar, source: bytes) -> list[Match]:
    """Every match of the grammar's query."""
    if grammar.noise:
        source = re.sub(grammar.noise, lambda noise: re.sub(rb"[^\n]", b" ", noise[0]), source)
    search = _Search(grammar, source)
    return search.matches(search.parse(None), 0)


class _Search:
    def __init__(self, grammar: Grammar, source: bytes) -> None:
        self._language = load_language(grammar.name)
        self._query = load_query(grammar.name)
        self._source = source
        self._deadline = time.thread_time() + MAX_CPU_SECONDS

    def parse(self, part: Range | None) -> Node:
        parser = Parser(self._language, included_ranges=[part] if part else [])
        try:
            # Only a parse that reads through a callback can be stopped.
            return parser.parse(self._read, progress_callback=self._out_of_time).root_node
        except ValueError:
            raise _too_slow() from None

    def matches(self, root: Node, embedding: int) -> list[Match]:
        cursor = QueryCursor(self._query, match_limit=_MAX_OPEN_MATCHES)
        cursor.set_max_start_depth(MAX_DEPTH)
        found = cursor.matches(root, progress_callback=self._out_of_time)
        if self._out_of_time():
            raise _too_slow()
        embedded = {captures["embedded"][0]: None for _, captures in found if "embedded" in captures}
        for node in embedded if embedding < _MAX_EMBEDDING else ():
            found += self.matches(self.parse(_inside_brackets(node)), embedding + 1)
        return found

    def _read(self, offset: int, _point: object) -> bytes:
        return self._source[offset : offset + _CHUNK]

    def _out_of_time(self, *_progress: object) -> bool:
        return time.thread_time() > self._deadline


def _inside_brackets(node: Node) -> Range:
    opening, closing = node.child(0), node.child(node.child_count - 1)
    return Range(opening.end_point, closing.start_point, opening.end_byte, closing.start_byte)


def _too_slow() -> SgError:
    return SgError(f"parsing took over {MAX_CPU_SECONDS} s")
