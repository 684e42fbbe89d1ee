"""The answer to `impact`."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NotRequired, TypedDict, cast

from sg_ide.index.facts import Relation, SymbolKind
from sg_ide.index.file_types import noted
from sg_ide.index.linking.tables import Stage
from sg_ide.index.roles import Role
from sg_ide.index.store import Index, Symbol
from sg_ide.plurals import counted, heading, part_of
from sg_ide.reports import Report
from sg_ide.reports.symbols import PlaceData, SymbolData, place_data, symbol_data
from sg_ide.retrieval.covering import Reason
from sg_ide.retrieval.graph import GUESSES
from sg_ide.retrieval.impact import DEFAULT_DEPTH, DEFAULT_LIMIT, changed_target, find_impact
from sg_ide.retrieval.reach import Reached

if TYPE_CHECKING:
    from sg_ide.retrieval.changes import SymbolChange

ChangeStatus = Literal["added", "changed", "removed"]
Tie = Literal[Relation, "use", "request", "name"]
Grade = Literal[Stage, "override", "ambiguous", "name"]
ListName = Literal["changes", "callers", "tests", "test_files", "importers"]

_VERBS = {
    "call": "calls",
    "new": "creates",
    "inherit": "extends",
    "use": "uses",
    "request": "requests",
    "name": "is named after",
}
_GUESS_NOTE = "? marks a guess, or what is reached through one. Strict mode leaves these out."
_MEMBER_ONLY = "The workspace's other repositories were not compared."
_NOTHING_FOUND = "No callers or other references found. A name that is put together at run time is not seen."


class ChangedFileData(TypedDict):
    status: ChangeStatus
    path: str


class ChangeData(ChangedFileData):
    symbol: str
    target: str
    start_line: NotRequired[int]
    end_line: NotRequired[int]
    kind: NotRequired[SymbolKind]
    role: NotRequired[Role]
    signature: NotRequired[str]
    caveats: NotRequired[list[str]]


class ReachedData(SymbolData):
    depth: int
    relation: Tie
    grade: Grade
    guess: bool
    line: int
    via: str
    via_removed: bool


class CoveringData(TypedDict):
    path: str
    reasons: list[Reason]


class TotalsData(TypedDict):
    changes: int
    callers: int
    tests: int
    test_files: int
    importers: int
    unresolved: int


class ImpactData(TypedDict):
    target: str | None
    base: NotRequired[str]
    commit: NotRequired[str | None]
    files: NotRequired[list[ChangedFileData]]
    unread_files: NotRequired[list[str]]
    member_only: NotRequired[bool]
    changes: list[ChangeData]
    depth: int
    strict: bool
    callers: list[ReachedData]
    tests: list[ReachedData]
    test_files: list[str]
    test_file_reasons: list[CoveringData]
    importers: list[str]
    unresolved: list[PlaceData]
    unsearched_files: list[str]
    totals: TotalsData


def impact_report(
    index: Index,
    target: str | None = None,
    revision: str | None = None,
    *,
    depth: int = DEFAULT_DEPTH,
    strict: bool = False,
    limit: int = DEFAULT_LIMIT,
) -> Report[ImpactData]:
    """`limit` caps each list but not the totals."""
    start, callers, tests, test_files, usage = find_impact(index, target, revision, depth, strict)
    data: ImpactData = {
        "target": start.target,
        "depth": depth,
        "strict": strict,
        "changes": list(map(_change_data, start.changes[:limit])),
        "callers": _rows(index, start.symbols, callers[:limit]),
        "tests": _rows(index, start.symbols, tests[:limit]),
        "test_files": list(test_files)[:limit],
        "test_file_reasons": [
            {"path": path, "reasons": why} for path, why in list(test_files.items())[:limit]
        ],
        "unresolved": list(map(place_data, usage.unresolved[:limit])),
        "importers": list(start.importers[:limit]),
        "unsearched_files": usage.unsearched,
        "totals": {
            "changes": len(start.changes),
            "callers": len(callers),
            "tests": len(tests),
            "test_files": len(test_files),
            "importers": len(start.importers),
            "unresolved": len(usage.unresolved),
        },
    }
    if diff := start.diff:
        data["base"], data["commit"], data["unread_files"] = diff.base, diff.commit, diff.unread
        data["files"] = [{"status": cast(ChangeStatus, f.status), "path": f.path} for f in diff.files]
        if index.asked_from:
            data["member_only"] = True
    return Report(data, _text(data, usage.doubt))


def _change_data(change: "SymbolChange") -> ChangeData:
    status = cast(ChangeStatus, change.status)
    if change.symbol:
        return {"status": status, **symbol_data(change.symbol)}
    return {
        "status": status,
        "path": change.path,
        "symbol": change.qualified,
        "target": changed_target(change),
    }


def _rows(index: Index, starts: list[Symbol], reached: list[Reached]) -> list[ReachedData]:
    ids = {end for each in reached for end in each.step[:2] if isinstance(end, int)}
    symbols = {symbol.id: symbol for symbol in (*starts, *index.symbols(ids))}
    return [
        {
            **symbol_data(symbols[step.caller]),
            "depth": depth,
            "relation": cast(Tie, step.kind),
            "grade": cast(Grade, step.grade),
            "guess": is_guess,
            "line": step.line,
            "via": symbols[step.via].target if isinstance(step.via, int) else step.via,
            "via_removed": step.is_broken,
        }
        for step, depth, is_guess in reached
    ]


def _text(data: ImpactData, doubt: str) -> str:
    totals = data["totals"]
    uncompared = f" {_MEMBER_ONLY}" * data.get("member_only", False)
    if data["target"] is None and not data["files"]:
        return f"No indexed file differs from {data['base']}.{uncompared}"
    subject = data["target"] or f"the changes since {data['base']}"
    counts = f"{counted(totals['callers'], 'caller')} and {counted(totals['tests'], 'test')}"
    files = [f"{row['path']}  [{', '.join(row['reasons'])}]" for row in data["test_file_reasons"]]
    covered = f" {counted(totals['test_files'], 'test file')} may cover it." * bool(
        files and not totals["tests"]
    )
    sections = [
        [f"Impact of {subject}: {counts}, to depth {data['depth']}.{covered}{uncompared} {doubt}".rstrip()],
        list(_changes(data)),
        list(_callers(data)),
        _section(data, "tests", "Tests", [_row(row) for row in data["tests"]]),
        _section(data, "test_files", "Test files", files),
        _section(data, "importers", "Imported by", data["importers"]),
        [_GUESS_NOTE] if any(row["guess"] for row in data["callers"] + data["tests"]) else [],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _changes(data: ImpactData) -> Iterator[str]:
    lines = [f"{row['status']:<8} {row['target']}" for row in data["changes"]]
    if len(lines) == data["totals"]["changes"]:
        with_symbols = {row["path"] for row in data["changes"]}
        others = [file for file in data.get("files", ()) if file["path"] not in with_symbols]
        lines += [f"{file['status']:<8} {file['path']}" for file in others]
    yield from _section(data, "changes", "Changes", lines)
    if unread := data.get("unread_files"):
        yield f"  Not compared, as the diff is too large: {counted(len(unread), 'more file')}."


def _callers(data: ImpactData) -> Iterator[str]:
    for (is_broken, depth), rows in groupby(data["callers"], lambda row: (row["via_removed"], row["depth"])):
        yield "Still using a removed symbol:" if is_broken else f"Callers at depth {depth}:"
        yield from (f"  {_row(row)}" for row in rows)
    if len(data["callers"]) < data["totals"]["callers"]:
        yield f"  ({part_of(len(data['callers']), data['totals']['callers'])} callers)"
    if not (data["callers"] or data["unresolved"] or any(t["relation"] != "name" for t in data["tests"])):
        yield _NOTHING_FOUND


def _section(data: ImpactData, name: ListName, title: str, lines: list[str]) -> list[str]:
    above = heading(title, len(data[name]), data["totals"][name])
    return [above, *(f"  {line}" for line in lines)] if lines else []


def _row(row: ReachedData) -> str:
    via = row["via"].partition("::")[2] or row["via"]
    is_unsure = row["grade"] in GUESSES and row["relation"] in ("call", "use", "request")
    verb = f"may {row['relation']}" if is_unsure else _VERBS[row["relation"]]
    removed = "removed " if row["via_removed"] else ""
    grade = f"{row['grade']}{'?' if row['guess'] else ''}"
    line = f"{row['path']}:{row['line']}  {row['symbol']}  {verb} {removed}{via}  [{grade}]"
    return noted(line, row.get("caveats", []))
