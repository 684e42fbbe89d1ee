"""What a change to a symbol, a file or a whole diff can affect, as data and as text."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from sg_ide.errors import SgError
from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.store import Index, Symbol
from sg_ide.reports.code import Report, symbol_data
from sg_ide.reports.impact_text import impact_text
from sg_ide.retrieval.graph import IS_TEST, namesake_tests
from sg_ide.retrieval.reach import MAX_DEPTH, NAME, Reached, Step, reach
from sg_ide.retrieval.targets import one_symbol, resolve_target

DEFAULT_DEPTH = 3
DEFAULT_LIMIT = 40
MAX_SYMBOLS_MATCHED_BY_NAME = 20


class _Subject(NamedTuple):
    """Where the effect starts."""

    data: dict[str, Any]
    symbols: list[Symbol]
    importers: list[str]
    former_callers: list[Step]


def impact_report(
    index: Index,
    target: str | None = None,
    revision: str | None = None,
    *,
    depth: int = DEFAULT_DEPTH,
    strict: bool = False,
    limit: int = DEFAULT_LIMIT,
) -> Report:
    """With no target, the subject is the diff against `revision`, or else the work in progress.

    `limit` caps each list but not the totals.
    """
    if target is not None and revision is not None:
        raise SgError("Give a target or a revision to compare with, not both.")
    if not 1 <= depth <= MAX_DEPTH:
        raise SgError(f"The depth must be from 1 to {MAX_DEPTH}.")
    subject = _diff_subject(index, revision) if target is None else _target_subject(index, target)
    more = [*subject.former_callers, *(() if strict else _tests_by_name(index, subject.symbols))]
    reached = reach(index, subject.symbols, depth, strict=strict, more=more)
    callers, tests, test_files = _split(index, reached)
    lists: dict[str, list[Any]] = {
        "changes": subject.data.get("changes", []),
        "callers": callers,
        "tests": tests,
        "test_files": test_files,
        "importers": subject.importers,
    }
    data = {
        **subject.data,
        "depth": depth,
        "strict": strict,
        **{name: items[:limit] for name, items in lists.items()},
        "callers": _rows(index, callers[:limit]),
        "tests": _rows(index, tests[:limit]),
        "totals": {name: len(items) for name, items in lists.items()},
    }
    return Report(data, impact_text(data))


def _target_subject(index: Index, text: str) -> _Subject:
    target = resolve_target(index, text)
    if target.path is None:
        chosen = one_symbol(index, text)
        members = f"{chosen.qualified}." if chosen.kind in TYPE_KINDS else None
        symbols = [
            symbol
            for symbol in index.symbols_in(chosen.path)
            if symbol.qualified == chosen.qualified or (members and symbol.qualified.startswith(members))
        ]
        return _Subject({"target": chosen.target}, symbols, [], [])
    symbols = index.symbols_in(target.path)
    if target.lines is None:
        return _Subject({"target": target.path}, symbols, _importers(index, [target.path]), [])
    start, end = target.lines
    touched = [symbol for symbol in symbols if symbol.start_line <= end and start <= symbol.end_line]
    if not touched:
        raise SgError(f"Lines {start}-{end} of {target.path} are in no symbol.")
    holders = {symbol.parent_id for symbol in touched}
    innermost = [symbol for symbol in touched if symbol.id not in holders or symbol.start_line >= start]
    return _Subject({"target": f"{target.path}:{start}-{end}"}, innermost, [], [])


def _diff_subject(index: Index, revision: str | None) -> _Subject:
    # These load git, the parser and the linker, which a target does not need.
    from sg_ide.index.linking.former import former_uses
    from sg_ide.retrieval import changes

    found = changes.diff(index, revision)
    changed = [change for file in found.files for change in file.symbols]
    former = former_uses(index.db, {f.path: f.before for f in found.files if f.status != changes.ADDED})
    still_used = {edge.target for edge in former.edges}
    rows = [
        {
            "status": change.status,
            **(symbol_data(change.symbol) if change.symbol else _removed_data(change.path, change.qualified)),
        }
        for change in changed
    ]
    rows.sort(key=lambda row: row["target"] not in still_used)
    data = {
        "target": None,
        "base": found.base,
        "commit": found.commit,
        "files": [{"status": file.status, "path": file.path} for file in found.files],
        "unread_files": found.unread,
        "changes": rows,
    }
    # A file's importers matter where its top level changed, which includes what it re-exports.
    paths = [f.path for f in found.files if all(c.symbol and c.symbol.kind == "block" for c in f.symbols)]
    importers = list(dict.fromkeys([*sorted(former.importers), *_importers(index, paths)]))
    symbols = [change.symbol for change in changed if change.symbol]
    return _Subject(data, symbols, importers, list(map(Step._make, former.edges)))


def _removed_data(path: str, qualified: str) -> dict[str, Any]:
    return {"path": path, "symbol": qualified, "target": f"{path}::{qualified}"}


def _tests_by_name(index: Index, symbols: list[Symbol]) -> Iterable[Step]:
    for symbol in [each for each in symbols if each.role != "test"][:MAX_SYMBOLS_MATCHED_BY_NAME]:
        yield from (Step(test, symbol.id, NAME, NAME, line) for test, line in namesake_tests(index, symbol))


def _split(index: Index, reached: list[Reached]) -> tuple[list[Reached], list[Reached], list[str]]:
    """Callers, tests and the tests' files. Users of a removed symbol lead, then the nearest."""
    rows = index.db.execute(
        f"SELECT s.id, f.path, {IS_TEST} FROM json_each(?) j "
        "CROSS JOIN symbols s ON s.id = j.value CROSS JOIN files f ON f.id = s.file_id",
        (json.dumps([each.step.caller for each in reached]),),
    )
    facts = {symbol_id: (path, is_test) for symbol_id, path, is_test in rows}

    def order(each: Reached) -> tuple[object, ...]:
        step = each.step
        return (
            not step.is_broken,
            each.depth,
            each.is_guess,
            facts[step.caller][0],
            step.line,
            step.caller,
        )

    ordered = sorted(reached, key=order)
    tests = [each for each in ordered if facts[each.step.caller][1]]
    test_files = list(dict.fromkeys(facts[each.step.caller][0] for each in tests))
    return [each for each in ordered if not facts[each.step.caller][1]], tests, test_files


def _rows(index: Index, reached: list[Reached]) -> list[dict[str, Any]]:
    ids = {end for each in reached for end in each.step[:2] if isinstance(end, int)}
    symbols = {symbol.id: symbol for symbol in index.symbols(ids)}
    return [
        {
            **symbol_data(symbols[step.caller]),
            "depth": depth,
            "relation": step.kind,
            "grade": step.grade,
            "guess": is_guess,
            "line": step.line,
            "via": symbols[step.via].target if isinstance(step.via, int) else step.via,
            "via_removed": step.is_broken,
        }
        for step, depth, is_guess in reached
    ]


def _importers(index: Index, paths: list[str]) -> list[str]:
    rows = index.db.execute(
        """SELECT DISTINCT importer.path FROM json_each(?) j CROSS JOIN files f ON f.path = j.value
            CROSS JOIN imports i ON i.target = f.id CROSS JOIN files importer ON importer.id = i.source
        ORDER BY importer.role != 'source', importer.path""",
        (json.dumps(paths),),
    )
    return [path for (path,) in rows]
