"""A pack's lists from the graph: how the targets are reached, what they use, and what they can break."""

import json
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import TypeVar

from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.linking.tables import INHERIT, UNIQUE
from sg_ide.index.store import Index, Symbol
from sg_ide.index.terms import terms_of
from sg_ide.navigation.pack import BlastRadius, Item
from sg_ide.quoting import single_line
from sg_ide.retrieval import graph
from sg_ide.retrieval.graph import IS_TEST, Link
from sg_ide.retrieval.reach import reach
from sg_ide.retrieval.search import Results

MAX_LINKS = 60
MAX_CHAIN_CALLERS = 4
LINE_CHARACTERS = 110

_Row = TypeVar("_Row")


class Surroundings:
    def __init__(self, index: Index, targets: list[Symbol], results: Results) -> None:
        self._index = index
        self._targets = targets
        self._target_ids = {target.id for target in targets}
        self._terms = set(results.terms)
        self._scores = {hit.symbol.id: hit.score for hit in results.hits}
        self._callers: dict[int, list[Link]] = {}

    def chains(self) -> Iterator[Item]:
        """For each target, a path to it from further out. A `?` marks a call that is a guess."""
        covered: set[int] = set()
        chains = [self._chain_to(target) for target in self._targets]
        for target, links in sorted(zip(self._targets, chains, strict=True), key=lambda pair: -len(pair[1])):
            if len(links) > 1 and target.id not in covered:
                covered |= {link.symbol.id for link in links}
                steps = [
                    f"{caller.qualified} ({caller.path}:{line}) →{'?' * (stage == UNIQUE)}"
                    for caller, _, stage, line in links
                ]
                yield Item("chains", " ".join([*steps, target.qualified]), target)

    def callers(self) -> Iterator[Item]:
        """With the line that makes the call, which shows how the target is used."""
        found = ([(target, link) for link in self._callers_of(target)] for target in self._targets)
        for target, link in interleaved(found):
            lines = self._index.lines(link.symbol.path)
            if lines and link.symbol.id not in self._target_ids:
                site = single_line("".join(lines[link.line - 1 : link.line]), LINE_CHARACTERS)
                guess = " (a guess, by name)" if link.stage == UNIQUE else ""
                about = "" if target.name in site else f" → {target.qualified}"
                text = f"{link.symbol.path}:{link.line} {link.symbol.qualified}{about}{guess}: {site}"
                yield Item("callers", text, link.symbol, reasons=(f"uses {target.qualified}",))

    def callees(self) -> Iterator[Item]:
        found = (sorted(graph.callees(self._index, t, MAX_LINKS), key=self._distance) for t in self._targets)
        for link in interleaved(found):
            if link.symbol.id not in self._target_ids and self._index.lines(link.symbol.path):
                guess = " (a guess, by name)" if link.stage == UNIQUE else ""
                yield Item("callees", signature_line(link.symbol) + guess, link.symbol)

    def overrides(self) -> Iterator[Item]:
        """The same method in base types and subtypes, which a change often has to follow."""
        for symbol, relation in interleaved(map(self._namesakes, self._targets)):
            if symbol.id not in self._target_ids and self._index.lines(symbol.path):
                yield Item("overrides", f"{symbol.location} {symbol.qualified} {relation}", symbol)

    def _namesakes(self, method: Symbol) -> list[tuple[Symbol, str]]:
        if method.kind != "method" or method.parent_id is None:
            return []
        found = []
        for near, far, relation in (
            ("source", "target", "is overridden by"),
            ("target", "source", "overrides"),
        ):
            rows = self._index.db.execute(
                f"""WITH RECURSIVE family(id) AS (
                    SELECT :holder UNION SELECT e.{far} FROM family JOIN edges e ON e.{near} = family.id
                        AND e.kind = '{INHERIT}' LIMIT 300
                )
                SELECT s.id FROM symbols s JOIN files f ON f.id = s.file_id
                WHERE s.name = :name COLLATE NOCASE AND s.parent_id IN family AND s.parent_id != :holder
                    AND NOT {IS_TEST} ORDER BY f.path, s.id LIMIT {MAX_LINKS}""",
                {"holder": method.parent_id, "name": method.name},
            )
            relatives = self._index.symbols(symbol_id for (symbol_id,) in rows)
            found += [(symbol, f"{relation} {method.qualified}") for symbol in relatives]
        return found

    def _chain_to(self, target: Symbol) -> list[Link]:
        chain: list[Link] = []
        seen = {target.id}
        while len(chain) < MAX_CHAIN_CALLERS:
            options = [
                link
                for link in self._callers_of(chain[0].symbol if chain else target)
                if link.symbol.id not in seen and link.kind != INHERIT and link.symbol.role == target.role
            ]
            if not options or not self._index.lines(options[0].symbol.path):
                break
            chain.insert(0, options[0])
            seen.add(options[0].symbol.id)
        return chain

    def _callers_of(self, symbol: Symbol) -> list[Link]:
        if symbol.id not in self._callers:
            links = [
                link for link in graph.callers(self._index, symbol, MAX_LINKS) if link.symbol.role != "test"
            ]
            self._callers[symbol.id] = sorted(links, key=self._distance)
        return self._callers[symbol.id]

    def _distance(self, link: Link) -> tuple[bool, bool, float, int]:
        """Certain edges first, and among them what the task is most about."""
        symbol = link.symbol
        shared = self._terms.intersection(terms_of(f"{symbol.qualified} {symbol.path}"))
        return symbol.role != "source", link.stage == UNIQUE, -self._scores.get(symbol.id, 0), -len(shared)


def blast_radius(index: Index, targets: list[Symbol]) -> BlastRadius:
    starts = list(targets)
    for holder in (target for target in targets if target.kind in TYPE_KINDS):
        starts += [s for s in index.symbols_in(holder.path) if s.qualified.startswith(f"{holder.qualified}.")]
    reached = {each.step.caller: each.depth for each in reach(index, starts, 2, strict=True)}
    rows = index.db.execute(
        f"SELECT s.id, f.id, {IS_TEST} FROM json_each(?) j "
        "CROSS JOIN symbols s ON s.id = j.value CROSS JOIN files f ON f.id = s.file_id",
        (json.dumps(list(reached)),),
    ).fetchall()
    callers = [file for _, file, is_test in rows if not is_test]
    direct = [file for caller, file, is_test in rows if not is_test and reached[caller] == 1]
    tests = [file for _, file, is_test in rows if is_test]
    guessed = index.db.execute(
        f"""SELECT DISTINCT e.source FROM json_each(?) j CROSS JOIN edges e ON e.target = j.value
        WHERE e.stage = '{UNIQUE}'""",
        (json.dumps([start.id for start in starts]),),
    )
    sizes = [size for files in (direct, callers, tests) for size in (len(files), len(set(files)))]
    return BlastRadius._make([*sizes, sum(source not in reached for (source,) in guessed)])


def signature_line(symbol: Symbol) -> str:
    signature = single_line(symbol.signature, LINE_CHARACTERS)
    owner = symbol.qualified.removesuffix(symbol.name).rstrip(".")
    return f"{symbol.location} {signature}" + (f" [{owner}]" if owner not in signature else "")


def interleaved(lists: Iterable[Iterable[_Row]]) -> Iterator[_Row]:
    """The first of each list, then the second of each, so that one target cannot fill a section."""
    return (row for rows in zip_longest(*lists) for row in rows if row is not None)
