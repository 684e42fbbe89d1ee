"""The answers to `index` and `status`."""

from collections.abc import Sequence
from typing import Literal, TypedDict, cast

from sg_ide.index.accounting import NOT_CHECKED_OUT, TrackedFiles
from sg_ide.index.refresh import RefreshReport
from sg_ide.index.scan import with_folders
from sg_ide.index.status import IGNORED_CLONE, IndexStatus, index_status, why_empty
from sg_ide.index.tree_diff import TOO_MANY_MEMBERS
from sg_ide.plurals import counted
from sg_ide.reports import Report
from sg_ide.workspace import open_folders

MAX_NAMED_MEMBERS = 8
_LEFT_OUT = (IGNORED_CLONE, TOO_MANY_MEMBERS)


class IndexData(TypedDict):
    files: int
    symbols: int
    parsed: int
    removed: int
    skipped: int
    seconds: float
    members: list[str]


class SkippedData(TypedDict):
    path: str
    reason: str


class ProblemData(TypedDict):
    cause: str
    fix: str


class LeftOutData(TypedDict):
    reason: str
    count: int
    paths: list[str]


class TrackedData(TypedDict):
    total: int
    indexed: int
    left_out: list[LeftOutData]


class GraphData(TypedDict):
    path: str
    edges: int
    matched: int


class MemberData(TypedDict):
    path: str
    files: int


class StatusData(TypedDict):
    root: str
    state: Literal["missing", "unreadable", "stale", "current"]
    files: int
    symbols: int
    languages: dict[str, int]
    stale: list[str]
    skipped: list[SkippedData]
    problems: list[ProblemData]
    tracked: TrackedData | None
    graphs: list[GraphData]
    members: list[MemberData]
    open_folders: list[str]


def index_report(result: RefreshReport) -> Report[IndexData]:
    line = f"{counted(result.files, 'file')} and {counted(result.symbols, 'symbol')} are indexed"
    line += f", with those of {named_members(result.members)}" if result.members else ""
    if result.parsed or result.removed:
        line += f" ({result.parsed:,} read, {result.removed:,} removed, {result.seconds:.1f} s)"
    skipped = f" {result.skipped:,} skipped: `sg-ide status` says why." if result.skipped else ""
    return Report(cast(IndexData, result._asdict()), f"{line}.{skipped}")


def index_notices(root: str) -> list[str]:
    """What a user who has just built the index would not expect it to lack."""
    status = index_status(root)
    if not status.files:
        return [
            f"The index is empty, so prompts get no code. {why_empty(root, status)}",
            *map(str, status.problems),
        ]
    left_out = {reason: [path for path, why in status.skipped if why == reason] for reason in _LEFT_OUT}
    left_out |= {NOT_CHECKED_OUT: status.tracked.left_out.get(NOT_CHECKED_OUT, [])} if status.tracked else {}
    notices = [f"Left out: {named_members(paths)} ({reason})." for reason, paths in left_out.items() if paths]
    return [*notices, *map(str, status.problems)]


def named_members(members: Sequence[str]) -> str:
    more = len(members) - MAX_NAMED_MEMBERS
    return ", ".join(members[:MAX_NAMED_MEMBERS]) + f" and {more} more" * (more > 0)


def status_report(root: str, limit: int | None) -> Report[StatusData]:
    status = index_status(root)
    data = {"root": root, **status._asdict(), "skipped": [skipped._asdict() for skipped in status.skipped]}
    data["graphs"] = [graph._asdict() for graph in status.graphs]
    data["members"] = [{"path": path, "files": files} for path, files in status.members]
    data["problems"] = [{"cause": problem.cause, "fix": problem.fix} for problem in status.problems]
    data["tracked"] = status.tracked and _tracked_data(status.tracked)
    lines = [root, *_status_lines(status, limit), *(f"Problem: {problem}" for problem in status.problems)]
    data["open_folders"] = others = [folder for folder in open_folders(root) if folder != root]
    lines += [f"Open beside it at its last prompt: {', '.join(others)}"] * bool(others)
    return Report(cast(StatusData, data), "\n".join(lines))


def _status_lines(status: IndexStatus, limit: int | None) -> list[str]:
    if status.state in ("missing", "unreadable"):
        return [f"The index is {status.state}. `sg-ide index` builds it."]
    lines = [
        f"The index is {status.state}: {counted(status.files, 'file')}, {counted(status.symbols, 'symbol')}."
    ]
    if status.languages:
        lines.append(", ".join(f"{name} {count:,}" for name, count in status.languages.items()))
    lines += [f"Repository {path}: {counted(files, 'file')}." for path, files in status.members]
    for path, edges, matched in status.graphs:
        lines.append(f"Graph {path}: {matched:,} of {counted(edges, 'edge')} matched our symbols.")
    lines += _listing("Changed since; the next prompt or search takes them in", status.stale, limit)
    by_reason: dict[str, list[str]] = {}
    for path, reason in status.skipped:
        by_reason.setdefault(reason, []).append(path)
    skipped = {path for path, _ in status.skipped}
    for reason, paths in status.tracked.left_out.items() if status.tracked else ():
        # A skipped folder stands for its files.
        by_reason.setdefault(reason, []).extend(p for p in paths if skipped.isdisjoint(with_folders([p])))
    for reason, paths in sorted(by_reason.items()):
        lines += _listing(f"Skipped, {reason}", sorted(paths), limit)
    own_files = status.files - sum(files for _, files in status.members)
    return lines + (_tracked_lines(status.tracked, own_files) if status.tracked else [])


def _tracked_data(tracked: TrackedFiles) -> TrackedData:
    left_out = [
        LeftOutData(reason=why, count=len(paths), paths=paths) for why, paths in tracked.left_out.items()
    ]
    return {"total": tracked.total, "indexed": tracked.indexed, "left_out": left_out}


def _tracked_lines(tracked: TrackedFiles, files: int) -> list[str]:
    counts = {"indexed": tracked.indexed} | {reason: len(paths) for reason, paths in tracked.left_out.items()}
    width, others = len(f"{tracked.total:,}"), files - tracked.indexed
    return [
        f"Git tracks {counted(tracked.total, 'file')}:",
        *(f"  {count:>{width},}  {reason}" for reason, count in counts.items()),
        *[f"The index also holds {counted(others, 'file')}, untracked or about to leave it."] * (others > 0),
    ]


def _listing(title: str, paths: list[str], limit: int | None) -> list[str]:
    shown = paths[:limit]
    more = [f"and {len(paths) - len(shown):,} more (--all lists them)"] if len(shown) < len(paths) else []
    return [f"{title}:", *(f"  {path}" for path in (*shown, *more))] if paths else []
