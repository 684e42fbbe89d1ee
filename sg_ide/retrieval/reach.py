"""Everything that leads to a set of symbols, by following edges backwards."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.linking.tables import AMBIGUOUS, GUESSED_STAGES, IMPORT, INHERIT, USE
from sg_ide.index.parsing.languages import LANGUAGES
from sg_ide.index.schema import FILE_POSITION, POSITION_BITS
from sg_ide.index.store import Index, Symbol
from sg_ide.retrieval.graph import GRADES, GUESSES, IS_TEST, NAME, OVERRIDE, rows_with_name
from sg_ide.retrieval.usage import FULL_BUDGET, QUICK_BUDGET, LineOwners, Usage, find_usage, start_search

if TYPE_CHECKING:
    from sg_ide.index.linking.former import FormerUses
    from sg_ide.retrieval.references import ReferenceSearch

MAX_DEPTH = 20
MAX_SYMBOLS_GUESSED_FOR = 200
MAX_MENTIONS_FOLLOWED = 40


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
    references: int
    """The symbols that use them directly in some other way than the graph's calls."""
    unresolved: int


def blast_radius(index: Index, targets: list[Symbol]) -> tuple[BlastRadius, Usage]:
    starts = list(targets)
    for holder in (target for target in targets if target.kind in TYPE_KINDS):
        starts += [s for s in index.symbols_in(holder.path) if s.qualified.startswith(f"{holder.qualified}.")]
    first = _steps_to(index, [symbol.id for symbol in starts])
    found = _spread(lambda ids: _steps_to(index, ids), starts, first, 2, strict=True)
    reached = {caller: each.depth for caller, each in found.items()}
    rows = index.db.execute(
        f"SELECT s.id, f.id, {IS_TEST} FROM json_each(?) j "
        "CROSS JOIN symbols s ON s.id = j.value CROSS JOIN files f ON f.id = s.file_id",
        (json.dumps(list(reached)),),
    ).fetchall()
    callers = [file for _, file, is_test in rows if not is_test]
    direct = [file for caller, file, is_test in rows if not is_test and reached[caller] == 1]
    tests = [file for _, file, is_test in rows if is_test]
    guessed = {step.caller for step in first if step.grade in GUESSED_STAGES}
    sizes = [size for files in (direct, callers, tests) for size in (len(files), len(set(files)))]
    usage = find_usage(index, targets, start_search(index, QUICK_BUDGET))
    others = {use.user.id for use in usage.uses if use.user} - {step.caller for step in first}
    return BlastRadius._make(
        [*sizes, len(guessed - reached.keys()), len(others), len(usage.unresolved)]
    ), usage


def reach(
    index: Index,
    starts: list[Symbol],
    usage: Usage,
    search: "ReferenceSearch",
    depth: int,
    *,
    strict: bool,
    more: Iterable[Step],
) -> list[Reached]:
    """Users up to `depth` steps away. `usage` is the starts', and `more` are direct users that it lacks.

    What is reached without a guess is listed that way, so `strict` only ever removes rows.
    """
    owners, passed = LineOwners(index), dict[int, list[Step]]()

    def further(ids: list[int]) -> list[Step]:
        calls = _steps_to(index, ids)
        callers = {(step.caller, step.via) for step in calls}
        for symbol in index.symbols([each for each in ids if each not in passed][:MAX_SYMBOLS_GUESSED_FOR]):
            passed[symbol.id] = list(_other_uses(index, symbol, callers, search, owners))
        return calls + [step for each in ids for step in passed.get(each, ())]

    direct = [
        Step(user.id, target.id, relation, grade, line)
        for _, line, relation, grade, user, target in usage.uses + usage.unresolved
        # An override's namesakes are left out, as they call `super`.
        if user and not (grade == OVERRIDE and user.name == target.name)
    ]
    first = [*direct, *more]
    certain = _spread(further, starts, first, depth, strict=True)
    if strict:
        return list(certain.values())
    first += [step for symbol in starts[:MAX_SYMBOLS_GUESSED_FOR] for step in _steps_to_bases(index, symbol)]
    guessed = _spread(further, starts, first, depth, strict=False)
    broken = {caller: each for caller, each in guessed.items() if each.step.is_broken}
    broken |= {caller: each for caller, each in certain.items() if each.step.is_broken}
    return list((guessed | certain | broken).values())


def _spread(
    further: Callable[[list[int]], list[Step]],
    starts: list[Symbol],
    steps: list[Step],
    depth: int,
    *,
    strict: bool,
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
        steps = further(frontier) if level < depth else []
    return found


def _importance(step: Step) -> tuple[bool, int, bool, int, str]:
    return not step.is_broken, GRADES.index(step.grade), step.kind == USE, step.line, step.kind


def _steps_to(index: Index, ids: list[int]) -> list[Step]:
    rows = index.db.execute(
        "SELECT e.* FROM json_each(?) j CROSS JOIN edges e ON e.target = j.value", (json.dumps(ids),)
    )
    return list(map(Step._make, rows))


def _other_uses(
    index: Index,
    symbol: Symbol,
    callers: set[tuple[int, int | str]],
    search: "ReferenceSearch",
    owners: LineOwners,
) -> Iterator[Step]:
    """Beyond the first step, only a rare name is searched for, and only where no call explains it."""
    rows = None if symbol.role == "test" else rows_with_name(index, symbol.name, MAX_MENTIONS_FOLLOWED + 1)
    if rows is None or len(rows) > MAX_MENTIONS_FOLLOWED:
        return
    unexplained = [
        row for row in rows if row != symbol.id and (row, symbol.id) not in callers and ~row & FILE_POSITION
    ]
    paths = list(dict.fromkeys(each.path for each in index.symbols(unexplained)))
    for path, line, relation, grade in search.find(symbol, paths) if paths else ():
        if grade not in ("", AMBIGUOUS, OVERRIDE) and relation != IMPORT and (user := owners.at(path, line)):
            yield Step(user.id, symbol.id, relation, grade, line)


def uses_of_removed(index: Index, former: "FormerUses") -> Iterator[Step]:
    """The sure references to symbols that are gone."""
    from sg_ide.index.linking.catalog import Entity

    search, owners = start_search(index, FULL_BUDGET, former.catalog), LineOwners(index)
    for (home, name), target in former.lost.items():
        file = former.catalog.outline_of(Entity(home, name))
        kind = file.members[name].kind
        gone = Symbol(
            -1, home, name.rpartition(".")[2], name, kind, 0, 0, "", "", "", None, file.role, file.language
        )
        for path, line, relation, grade in search.find(gone, named=Entity(home, name, kind)):
            if grade and grade not in GUESSES and relation != IMPORT and (user := owners.at(path, line)):
                yield Step(user.id, target, relation, grade, line)


def _steps_to_bases(index: Index, symbol: Symbol) -> Iterator[Step]:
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
