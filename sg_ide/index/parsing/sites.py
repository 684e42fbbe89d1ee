"""Query matches sorted out into the places where something is defined, declared or used."""

import re
from collections.abc import Mapping
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from tree_sitter import Node

from sg_ide.index.facts import CALLABLE_KINDS, TYPE_KINDS, Relation, SymbolKind
from sg_ide.index.parsing.spellings import MAX_SPELLING, unquoted
from sg_ide.index.parsing.syntax import Captures, Match, load_query

_KINDS: tuple[SymbolKind, ...] = (*CALLABLE_KINDS, *TYPE_KINDS, "constant")
DEFINITIONS = {f"definition.{kind}": kind for kind in _KINDS}
REFERENCES: dict[str, Relation] = {"new": "new", "inherit": "inherit", "use": "use"}
REFERENCES |= dict.fromkeys(("call", "method_call", "token", "word"), "call")

# Where several patterns match one name, the role in the earlier tier has it, then the earlier pattern.
_BINDING, _VARIABLE, _USE, _REST = range(4)
_TIERS = {
    **dict.fromkeys((*DEFINITIONS, "scope", "import"), _BINDING),
    **dict.fromkeys(("local", "field"), _VARIABLE),
    **dict.fromkeys(REFERENCES, _USE),
    **dict.fromkeys(("closure", "opaque", "comment", "attribute", "doc", "package", "default_export"), _REST),
}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_BINDING_CAPTURES = ("name", "import.alias", "import.name")


class CaptureSite(NamedTuple):
    role: str
    """The pattern's main capture."""
    node: Node
    captures: Captures
    settings: Mapping[str, str]
    """What the pattern sets with `#set!`."""

    @property
    def last_node(self) -> Node:
        return self.captures["end"][0] if "end" in self.captures else self.node

    def setting(self, key: str, source: bytes) -> str:
        """With the text of a capture in place of each `{capture}`."""
        return _PLACEHOLDER.sub(
            lambda found: unquoted(spelling(source, self.captures[found[1]][0])), self.settings.get(key, "")
        )


def find_sites(language: str, matches: list[Match]) -> list[CaptureSite]:
    """The sites that are left when each name has gone to one pattern, in no useful order."""
    settings = _pattern_settings(language)
    tiers: list[list[CaptureSite]] = [[], [], [], []]
    taken: set[int] = set()
    for pattern, captures in sorted(matches, key=itemgetter(0)):
        for role, nodes in captures.items():
            if role in _TIERS:
                tiers[_TIERS[role]].append(CaptureSite(role, nodes[0], captures, settings[pattern]))
            elif role == "ignore":
                taken.update(node.start_byte for node in nodes)
    sites = _first_bindings(tiers[_BINDING], taken)
    for site in tiers[_VARIABLE]:
        if site.node.start_byte not in taken or "type" in site.captures or "constructor" in site.captures:
            sites.append(site)
    taken.update(site.node.start_byte for site in tiers[_VARIABLE])
    for site in tiers[_USE]:
        start = site.node.start_byte
        if start not in taken:
            taken.add(start)
            sites.append(site)
    return sites + tiers[_REST]


def spelling(source: bytes, node: Node) -> str:
    """The text of a node that should be a name or a type; empty if it is too long for one."""
    start, end = node.byte_range
    return source[start:end].decode(errors="ignore") if end - start <= MAX_SPELLING else ""


def _first_bindings(sites: list[CaptureSite], taken: set[int]) -> list[CaptureSite]:
    """The definitions and imports whose name and node no earlier pattern has. Adds their names to `taken`."""
    kept = []
    bound: set[tuple[int, int]] = set()
    for site in sites:
        captures = site.captures
        names = [captures[key][0].start_byte for key in _BINDING_CAPTURES if key in captures]
        if _place(site.node) in bound or not taken.isdisjoint(names):
            continue
        kept.append(site)
        taken.update(names)
        # `a = function b() {}` defines only `a`, and `a = require("b")` imports once.
        bound.add(_place(site.node))
        bound.update(_place(captures[key][0]) for key in ("value", "import.module") if key in captures)
    return kept


def _place(node: Node) -> tuple[int, int]:
    """What identifies a node across several parses of one file."""
    return node.start_byte, node.kind_id


@cache
def _pattern_settings(language: str) -> list[dict[str, str]]:
    query = load_query(language)
    return [
        {key: value or "" for key, value in query.pattern_settings(pattern).items()}
        for pattern in range(query.pattern_count)
    ]
