"""Load a grammar and its query and run them, in bounded time and in spite of syntax errors."""

import os
import re
import time
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from itertools import islice

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Range

from sg_ide.errors import SgError
from sg_ide.index.parsing.blocks import Blocks, Rows
from sg_ide.index.parsing.languages import LANGUAGES, QUERY_FOLDER, LanguageRow

Captures = dict[str, list[Node]]
Match = tuple[int, Captures]

MAX_DEPTH = 250
"""Syntax nested deeper than this is not searched."""
MAX_CPU_SECONDS = 5
MAX_UNCLOSED = 20_000
"""Each bracket left open costs the parser up to 5 KB."""
_MAX_OPEN_MATCHES = 4096
_MAX_EMBEDDING = 3
_MAX_REPARSE_BYTES = 256 * 1024
_MAX_REPARSE_DEPTH = 6
_MAX_REPARSE_PARSES = 1000
_CHUNK = 1024


def parse_tree(language: LanguageRow, source: bytes) -> Node:
    return _parsed(language, source)[1]


def _parsed(language: LanguageRow, source: bytes) -> tuple["_Search", Node]:
    if _unclosed_brackets(source) > MAX_UNCLOSED:
        raise SgError(f"nested too deeply (over {MAX_UNCLOSED} unclosed brackets)")
    if language.noise:
        source = re.sub(language.noise, lambda noise: b" " * len(noise[0]), source)
    if language.statement_end:
        source = re.sub(language.statement_end, _with_semicolon, source)
    search = _Search(language, source)
    root = search.parse([])
    if root.has_error and language.missing_semicolon:
        source, count = re.subn(language.missing_semicolon, _with_semicolon, source)
        if count:
            root = search.parse_instead(source)
    return search, root


def _with_semicolon(gap: re.Match[bytes]) -> bytes:
    return gap[0][:-1] + b";"


def find_matches(language: LanguageRow, source: bytes) -> list[Match]:
    """Every match of the grammar's query. Where two cover the same name, the earlier is more reliable."""
    load_query(language.name)  # Compiling it is no part of a file's time.
    search, root = _parsed(language, source)
    source = search.source
    matches = search.matches(root)
    if not root.has_error or len(source) > _MAX_REPARSE_BYTES:
        return matches
    blocks = Blocks(source)
    opening, rest = blocks.file()
    parts = list(islice(search.reparse(root, blocks, opening, rest, []), _MAX_REPARSE_PARSES))
    sound = [match for part in parts if not part.has_error for match in search.matches(part)]
    damaged = [match for part in parts if part.has_error for match in search.matches(part)] + matches
    # A damaged closure may reach too far, and would hide the constants after it.
    return sound + [
        match for match in damaged if not any(node.has_error for node in match[1].get("closure", ()))
    ]


class _Search:
    def __init__(self, language: LanguageRow, source: bytes) -> None:
        self._parser = Parser(load_language(language.name))
        self._language = language.name
        self.source = source
        self._cpu_deadline = time.thread_time() + MAX_CPU_SECONDS
        self._wall_deadline = time.monotonic() + MAX_CPU_SECONDS

    def parse(self, ranges: list[Range]) -> Node:
        """The tree of the ranges, or of the whole source if there are none."""
        self._parser.included_ranges = ranges
        try:
            # Only a parse that reads through a callback can be stopped.
            return self._parser.parse(self._read, progress_callback=self._out_of_time).root_node
        except ValueError:
            raise _too_slow() from None

    def parse_instead(self, source: bytes) -> Node:
        self.source = source
        return self.parse([])

    def matches(self, root: Node, embedding: int = 0) -> list[Match]:
        cursor = QueryCursor(load_query(self._language), match_limit=_MAX_OPEN_MATCHES)
        cursor.set_max_start_depth(MAX_DEPTH)
        found = cursor.matches(root, progress_callback=self._out_of_time)
        if self._out_of_time():
            raise _too_slow()
        embedded = {captures["embedded"][0]: None for _, captures in found if "embedded" in captures}
        for node in embedded if embedding < _MAX_EMBEDDING else ():
            found += self.matches(self.parse([_inside_brackets(node)]), embedding + 1)
        return found

    def reparse(
        self, root: Node, blocks: Blocks, heads: list[Rows], body: Rows, tails: list[Rows]
    ) -> Iterator[Node]:
        """A tree for each damaged block, parsed alone between the first and last lines of those around it.

        One unclosed bracket can swallow the rest of a file; this way it spoils only its own block.
        Where a damaged block ends is taken from a parse without its body or, if it has no closing
        line, from that of its last inner block.
        """
        for position, block in enumerate(reversed(blocks.split(body))):
            if position and _is_intact(root, *blocks.text_bytes(block)):
                continue
            part = self.parse(blocks.ranges([*heads, block, *tails]))
            if part.has_error and len(heads) < _MAX_REPARSE_DEPTH and (opened := blocks.open(block)):
                head, inside, tail = opened
                if tail[0] < tail[1]:
                    yield self.parse(blocks.ranges([*heads, head, tail, *tails]))
                yield from self.reparse(part, blocks, [*heads, head], inside, [tail, *tails])
            yield part

    def _read(self, offset: int, _point: object) -> bytes:
        return self.source[offset : offset + _CHUNK]

    def _out_of_time(self, *_progress: object) -> bool:
        # CPU time decides, so that a busy machine skips nothing. The wall clock is cheaper to ask first.
        return time.monotonic() > self._wall_deadline and time.thread_time() > self._cpu_deadline


def _unclosed_brackets(source: bytes) -> int:
    source = source.replace(b"<<", b"")
    return max(
        source.count(opening) - source.count(closing) for opening, closing in (b"()", b"[]", b"{}", b"<>")
    )


def _is_intact(root: Node, start: int, end: int) -> bool:
    """Whether the tree has these bytes as one sound node, or inside one token such as a string's content."""
    node = root.descendant_for_byte_range(start, end)
    if node is None or node.has_error:
        return False
    return not node.child_count or (node.end_byte <= end and not root.is_error)


def _inside_brackets(node: Node) -> Range:
    opening, closing = node.child(0), node.child(node.child_count - 1)
    return Range(opening.end_point, closing.start_point, opening.end_byte, closing.start_byte)


def _too_slow() -> SgError:
    return SgError(f"parsing took over {MAX_CPU_SECONDS} s")


@cache
def load_language(name: str) -> Language:
    name = LANGUAGES[name].grammar or name
    try:
        return Language(_load_binding(name))
    except ImportError:
        # The pack knows which grammars are in other packages, and how to load a mismatched DLL.
        from tree_sitter_language_pack import get_language

        return get_language(name)  # type: ignore[arg-type]


@cache
def load_query(name: str) -> Query:
    return Query(load_language(name), _query_source(name))


def _load_binding(name: str) -> object:
    """One grammar from the pack, without the pack's `__init__`, which is slower to import than it."""
    pack = find_spec("tree_sitter_language_pack")
    folders = (pack and pack.submodule_search_locations) or []
    spec = PathFinder.find_spec(name, [os.path.join(folder, "bindings") for folder in folders])
    if spec is None or spec.loader is None:
        raise ImportError(name)
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.language()


def _query_source(name: str) -> str:
    with open(os.path.join(QUERY_FOLDER, f"{name}.scm"), encoding="utf-8") as file:
        return re.sub(r"(?m)^; include: (\w+)$", lambda line: _query_source(line[1]), file.read())
