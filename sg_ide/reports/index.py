"""The answers to `index` and `status`."""

from itertools import groupby
from typing import Literal, TypedDict, cast

from sg_ide.index.refresh import RefreshReport
from sg_ide.index.status import IndexStatus, index_status
from sg_ide.plurals import counted
from sg_ide.reports import Report


class IndexData(TypedDict):
    files: int
    symbols: int
    parsed: int
    removed: int
    skipped: int
    seconds: float


class SkippedData(TypedDict):
    path: str
    reason: str


class ProblemData(TypedDict):
    cause: str
    fix: str


class GraphData(TypedDict):
    path: str
    edges: int
    matched: int


class StatusData(TypedDict):
    root: str
    state: Literal["missing", "unreadable", "stale", "current"]
    files: int
    symbols: int
    languages: dict[str, int]
    stale: list[str]
    skipped: list[SkippedData]
    problems: list[ProblemData]
    graphs: list[GraphData]


def index_report(result: RefreshReport) -> Report[IndexData]:
    line = f"{counted(result.files, 'file')} and {counted(result.symbols, 'symbol')} are indexed"
    if result.parsed or result.removed:
        line += f" ({result.parsed:,} read, {result.removed:,} removed, {result.seconds:.1f} s)"
    skipped = f" {result.skipped:,} skipped: `sg-ide status` says why." if result.skipped else ""
    return Report(cast(IndexData, result._asdict()), f"{line}.{skipped}")


def status_report(root: str, limit: int | None) -> Report[StatusData]:
    status = index_status(root)
    data = {"root": root, **status._asdict(), "skipped": [skipped._asdict() for skipped in status.skipped]}
    data["graphs"] = [graph._asdict() for graph in status.graphs]
    data["problems"] = [{"cause": problem.cause, "fix": problem.fix} for problem in status.problems]
    lines = [root, *_status_lines(status, limit), *(f"Problem: {problem}" for problem in status.problems)]
    return Report(cast(StatusData, data), "\n".join(lines))


def _status_lines(status: IndexStatus, limit: int | None) -> list[str]:
    if status.state in ("missing", "unreadable"):
        return [f"The index is {status.state}. `sg-ide index` builds it."]
    lines = [
        f"The index is {status.state}: {counted(status.files, 'file')}, {counted(status.symbols, 'symbol')}."
    ]
    if status.languages:
        lines.append(", ".join(f"{name} {count:,}" for name, count in status.languages.items()))
    for path, edges, matched in status.graphs:
        lines.append(f"Graph {path}: {matched:,} of {counted(edges, 'edge')} matched our symbols.")
    lines += _listing("Changed since; the next prompt or search takes them in", status.stale, limit)
    by_reason = sorted(status.skipped, key=lambda skipped: skipped.reason)
    for reason, group in groupby(by_reason, key=lambda skipped: skipped.reason):
        lines += _listing(f"Skipped, {reason}", [skipped.path for skipped in group], limit)
    return lines


def _listing(title: str, paths: list[str], limit: int | None) -> list[str]:
    shown = paths[:limit]
    more = [f"and {len(paths) - len(shown):,} more (--all lists them)"] if len(shown) < len(paths) else []
    return [f"{title}:", *(f"  {path}" for path in (*shown, *more))] if paths else []
