"""What a change to a symbol, a file or a whole diff can affect."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, get_args

from sg_ide.errors import SgError
from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.store import Index, Symbol
from sg_ide.retrieval.covering import Reason, covering_files, importers
from sg_ide.retrieval.graph import IS_TEST, NAME, namesake_tests
from sg_ide.retrieval.reach import MAX_DEPTH, Reached, Step, reach, uses_of_removed
from sg_ide.retrieval.targets import one_symbol
from sg_ide.retrieval.usage import Usage, find_usage, start_search, target_or_field

if TYPE_CHECKING:
    from sg_ide.retrieval.changes import Diff, SymbolChange

DEFAULT_DEPTH = 3
DEFAULT_LIMIT = 40
MAX_SYMBOLS_MATCHED_BY_NAME = 20

_WEIGHTS = {"changed": 20, "name": 4, "call": 1, "import": 2, "history": 3, "package": 1}
_DIRECT_CALL_WEIGHT = 3


class ImpactStart(NamedTuple):
    """Where the effect starts: at a target, or at what a diff changed."""

    target: str | None
    symbols: list[Symbol]
    importers: Sequence[str] = ()
    former_callers: Sequence[Step] = ()
    diff: "Diff | None" = None
    changes: "Sequence[SymbolChange]" = ()


class Impact(NamedTuple):
    start: ImpactStart
    callers: list[Reached]
    """Users of a removed symbol lead, then the nearest."""
    tests: list[Reached]
    test_files: dict[str, list[Reason]]
    """The likeliest first."""
    usage: Usage


def find_impact(index: Index, target: str | None, revision: str | None, depth: int, strict: bool) -> Impact:
    """With no target, it starts at the diff against `revision`, or else at the work in progress."""
    if target is not None and revision is not None:
        raise SgError("Give a target or a revision to compare with, not both.")
    if not 1 <= depth <= MAX_DEPTH:
        raise SgError(f"The depth must be from 1 to {MAX_DEPTH}.")
    start = _diff_start(index, revision) if target is None else _target_start(index, target)
    more = [*start.former_callers, *(() if strict else _tests_by_name(index, start.symbols))]
    search = start_search(index)
    usage = find_usage(index, start.symbols, search)
    reached = reach(index, start.symbols, usage, search, depth, strict=strict, more=more)
    return _split(index, start, reached, usage._replace(unsearched=sorted(search.unsearched)), strict)


def _target_start(index: Index, text: str) -> ImpactStart:
    target = target_or_field(index, text)
    if target.symbols and target.symbols[0].kind == "field":
        return ImpactStart(target.symbols[0].target, target.symbols)
    if target.path is None:
        chosen = one_symbol(index, text)
        members = f"{chosen.qualified}." if chosen.kind in TYPE_KINDS else None
        symbols = [
            symbol
            for symbol in index.symbols_in(chosen.path)
            if symbol.qualified == chosen.qualified or (members and symbol.qualified.startswith(members))
        ]
        return ImpactStart(chosen.target, symbols or [chosen])
    symbols = index.symbols_in(target.path)
    if target.lines is None:
        return ImpactStart(target.path, symbols, importers(index, [target.path]))
    start, end = target.lines
    touched = [symbol for symbol in symbols if symbol.start_line <= end and start <= symbol.end_line]
    if not touched:
        raise SgError(f"Lines {start}-{end} of {target.path} are in no symbol.")
    holders = {symbol.parent_id for symbol in touched}
    innermost = [symbol for symbol in touched if symbol.id not in holders or symbol.start_line >= start]
    return ImpactStart(f"{target.path}:{start}-{end}", innermost)


def _diff_start(index: Index, revision: str | None) -> ImpactStart:
    # These load git and the comparison, which a target does not need.
    from sg_ide.index.linking.former import former_uses
    from sg_ide.retrieval import changes

    found = changes.diff(index, revision, index.asked_from)
    changed = [change for file in found.files for change in file.symbols]
    former = former_uses(index.db, {f.path: f.before for f in found.files if f.status != changes.ADDED})
    broken = [*map(Step._make, former.edges), *uses_of_removed(index, former)]
    still_used = {step.via for step in broken}
    # A file's importers matter where its top level changed, which includes what it re-exports.
    paths = [f.path for f in found.files if all(c.symbol and c.symbol.kind == "block" for c in f.symbols)]
    importing = list(dict.fromkeys([*sorted(former.importers), *importers(index, paths)]))
    symbols = [change.symbol for change in changed if change.symbol]
    changed.sort(key=lambda change: changed_target(change) not in still_used)
    return ImpactStart(None, symbols, importing, broken, found, changed)


def changed_target(change: "SymbolChange") -> str:
    return change.symbol.target if change.symbol else f"{change.path}::{change.qualified}"


def _tests_by_name(index: Index, symbols: list[Symbol]) -> Iterable[Step]:
    for symbol in [each for each in symbols if each.role != "test"][:MAX_SYMBOLS_MATCHED_BY_NAME]:
        yield from (Step(test, symbol.id, NAME, NAME, line) for test, line in namesake_tests(index, symbol))


def _split(index: Index, start: ImpactStart, reached: list[Reached], usage: Usage, strict: bool) -> Impact:
    rows = index.db.execute(
        f"SELECT s.id, f.path, {IS_TEST} FROM json_each(?) j "
        "CROSS JOIN symbols s ON s.id = j.value CROSS JOIN files f ON f.id = s.file_id",
        (json.dumps([each.step.caller for each in reached]),),
    )
    facts = {symbol_id: (path, is_test) for symbol_id, path, is_test in rows}

    def order(each: Reached) -> tuple[object, ...]:
        step, path = each.step, facts[each.step.caller][0]
        return not step.is_broken, each.depth, each.is_guess, path, step.line, step.caller

    ordered = sorted(reached, key=order)
    tests = [each for each in ordered if facts[each.step.caller][1]]
    test_files = _test_files(index, start, [(facts[each.step.caller][0], each) for each in tests], strict)
    callers = [each for each in ordered if not facts[each.step.caller][1]]
    return Impact(start, callers, tests, test_files, usage)


def _test_files(
    index: Index, start: ImpactStart, tests: list[tuple[str, Reached]], strict: bool
) -> dict[str, list[Reason]]:
    changed = [file.path for file in start.diff.files] if start.diff else []
    paths = changed or list(dict.fromkeys(symbol.path for symbol in start.symbols))
    signs: list[tuple[str, Reason]] = [
        (path, "name" if test.step.grade == NAME else "call") for path, test in tests
    ]
    signs += [(symbol.path, "changed") for symbol in start.symbols if changed and symbol.role == "test"]
    for path, reason in covering_files(index, paths, strict=strict):
        # To import a file, or to share its package, says little about one symbol in it.
        if changed or start.target in paths or not tests or reason not in ("import", "package"):
            signs.append((path, reason))
    found: dict[str, set[Reason]] = {}
    for path, reason in signs:
        found.setdefault(path, set()).add(reason)
    near = {path for path, test in tests if test.depth == 1 and not test.is_guess}

    def weight(path: str) -> int:
        return sum(_WEIGHTS[reason] for reason in found[path]) + _DIRECT_CALL_WEIGHT * (path in near)

    ranked = sorted(found, key=weight, reverse=True)
    return {path: [reason for reason in get_args(Reason) if reason in found[path]] for path in ranked}
