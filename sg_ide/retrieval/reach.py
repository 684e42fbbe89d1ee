"""Everything that leads to a set of symbols, by following edges backwards."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.linking.tables import AMBIGUOUS, INHERIT, STAGES, UNIQUE
from sg_ide.index.parsing.languages import LANGUAGES
from sg_ide.index.schema import POSITION_BITS
from sg_ide.index.store import Index, Symbol
from sg_ide.retrieval.graph import IS_TEST, possible_callers
from sg_ide.retrieval.unresolved import Place, unresolved_calls

OVERRIDE, NAME = "override", "name"
GRADES = (*STAGES, OVERRIDE, AMBIGUOUS, NAME)
"""From the most to the least certain."""
GUESSES = frozenset(GRADES[GRADES.index(UNIQUE) :])

MAX_DEPTH = 20
MAX_SYMBOLS_GUESSED_FOR = 200


class Step(NamedTuple):
    """One edge, seen from its source."""

    caller: int
    via: int | str
    """The id of what it refers to, or the target of a symbol that is gone."""
    kind: str
    grade: str
    line: int

    @property
    def is_broken(self) -> bool:
        return isinstance(self.via, str)


class Reached(NamedTuple):
    step: Step
    depth: int
    is_guess: bool
    """Whether any edge on the way to it is one."""


class BlastRadius(NamedTuple):
    """What reaches some symbols within two calls, by edges that are not guesses."""

    direct_callers: int
    direct_files: int
    callers: int
    files: int
    tests: int
    test_files: int
    guessed_callers: int
    unresolved: int


def blast_radius(index: Index, targets: list[Symbol]) -> tuple[BlastRadius, list[Place]]:
    """With the uses of their names that could not be resolved."""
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
    guessed = {step.caller for step in _steps_to(index, [s.id for s in starts]) if step.grade == UNIQUE}
    sizes = [size for files in (direct, callers, tests) for size in (len(files), len(set(files)))]
    places = unresolved_calls(index, targets)
    return BlastRadius._make([*sizes, len(guessed - reached.keys()), len(places)]), places


def reach(
    index: Index, starts: list[Symbol], depth: int, *, strict: bool = False, more: Iterable[Step] = ()
) -> list[Reached]:
    """Callers up to `depth` edges away. `more` are direct callers that the graph does not have.

    What is reached without a guess is listed that way, so `strict` only ever removes rows.
    """
    first = [*_steps_to(index, [symbol.id for symbol in starts]), *more]
    certain = _spread(index, starts, first, depth, strict=True)
    if strict:
        return list(certain.values())
    first += [step for symbol in starts[:MAX_SYMBOLS_GUESSED_FOR] for step in _guessed_steps(index, symbol)]
    guessed = _spread(index, starts, first, depth, strict=False)
    broken = {caller: each for caller, each in guessed.items() if each.step.is_broken}
    broken |= {caller: each for caller, each in certain.items() if each.step.is_broken}
    return list((guessed | certain | broken).values())


def _spread(
    index: Index, starts: list[Symbol], steps: list[Step], depth: int, *, strict: bool
) -> dict[int, Reached]:
    found: dict[int, Reached] = {}
    # A changed test still covers what it calls, and changed code can still use what was removed.
    seen = {start.id for start in starts if start.role != "test"} - {s.caller for s in steps if s.is_broken}
    for level in range(1, depth + 1):
        frontier = []
        for step in sorted(steps, key=_importance):
            if step.caller not in seen and not (strict and step.grade in GUESSES):
                seen.add(step.caller)
                found[step.caller] = Reached(step, level, is_guess=not strict)
                # Most calls by name alone mean something else, and their own callers would bury the rest.
                if step.grade not in (AMBIGUOUS, NAME):
                    frontier.append(step.caller)
        steps = _steps_to(index, frontier) if level < depth else []
    return found


def _importance(step: Step) -> tuple[bool, int, int, str]:
    return not step.is_broken, GRADES.index(step.grade), step.line, step.kind


def _steps_to(index: Index, ids: list[int]) -> list[Step]:
    rows = index.db.execute(
        "SELECT e.* FROM json_each(?) j CROSS JOIN edges e ON e.target = j.value", (json.dumps(ids),)
    )
    return list(map(Step._make, rows))


def _guessed_steps(index: Index, symbol: Symbol) -> Iterator[Step]:
    if symbol.kind in ("block", "section", "constant", "test"):
        return
    for link in possible_callers(index, symbol):
        yield Step(link.symbol.id, symbol.id, link.kind, AMBIGUOUS, link.line)
    # A call to a base type's method may run this one. Its namesakes are left out, as they call `super`.
    rows = index.db.execute(
        """SELECT e.source, e.kind, e.line FROM json_each(?) j CROSS JOIN edges e ON e.target = j.value
            CROSS JOIN symbols caller ON caller.id = e.source WHERE caller.name != ?""",
        (json.dumps(overridden_methods(index, symbol)), symbol.name),
    )
    yield from (Step(caller, symbol.id, kind, OVERRIDE, line) for caller, kind, line in rows)


def overridden_methods(index: Index, method: Symbol) -> list[int]:
    """The ids of its namesakes in the types that its own type extends."""
    holder = method.qualified.removesuffix(method.name).removesuffix(".")
    if method.kind != "method" or method.name == LANGUAGES[method.language].constructor:
        return []
    rows = index.db.execute(
        f"""WITH RECURSIVE lineage(id) AS (
            SELECT id FROM symbols WHERE name = :holder_name COLLATE NOCASE AND qualified = :holder
                AND id >> {POSITION_BITS} = :id >> {POSITION_BITS}
            UNION SELECT e.target FROM lineage l JOIN edges e ON e.source = l.id AND e.kind = '{INHERIT}'
        )
        SELECT m.id FROM lineage l CROSS JOIN symbols base ON base.id = l.id
            CROSS JOIN symbols m ON m.name = :name COLLATE NOCASE
                AND m.id BETWEEN base.file_id << {POSITION_BITS} AND (base.file_id + 1 << {POSITION_BITS}) - 1
        WHERE m.qualified = base.qualified || '.' || :name AND m.id != :id""",
        {
            "id": method.id,
            "name": method.name,
            "holder": holder,
            "holder_name": holder.rpartition(".")[2],
        },
    )
    return [base for (base,) in rows]
