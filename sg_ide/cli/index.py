"""`index`, `status` and `watch`."""

import argparse
import os
from itertools import groupby

from sg_ide.cli.common import progress_bar, report, root_of, set_handler
from sg_ide.index.refresh import RefreshReport, refresh
from sg_ide.index.status import IndexStatus, index_status
from sg_ide.plurals import counted

_LISTED_PATHS = 5


def define_index(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="rebuild from nothing")
    set_handler(parser, _index)


def define_status(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="list every stale and skipped path")
    set_handler(parser, _status)


def define_watch(parser: argparse.ArgumentParser) -> None:
    set_handler(parser, _watch, reports=False)


def _index(args: argparse.Namespace) -> int:
    with progress_bar("Indexing") as progress:
        result = refresh(root_of(args), args.force, progress)
    report(args, result._asdict(), _refresh_line(result))
    return 0


def _refresh_line(result: RefreshReport) -> str:
    line = f"{counted(result.files, 'file')} and {counted(result.symbols, 'symbol')} are indexed"
    if result.parsed or result.removed:
        line += f" ({result.parsed:,} read, {result.removed:,} removed, {result.seconds:.1f} s)"
    return f"{line}." + (f" {result.skipped:,} skipped: `sg-ide status` says why." if result.skipped else "")


def _status(args: argparse.Namespace) -> int:
    root = root_of(args)
    status = index_status(root)
    data = {"root": root, **status._asdict(), "skipped": [skipped._asdict() for skipped in status.skipped]}
    report(args, data, "\n".join([root, *_status_lines(status, None if args.all else _LISTED_PATHS)]))
    return 0


def _status_lines(status: IndexStatus, limit: int | None) -> list[str]:
    if status.state in ("missing", "unreadable"):
        return [f"The index is {status.state}. `sg-ide index` builds it."]
    lines = [
        f"The index is {status.state}: {counted(status.files, 'file')}, {counted(status.symbols, 'symbol')}."
    ]
    if status.languages:
        lines.append(", ".join(f"{name} {count:,}" for name, count in status.languages.items()))
    lines += _listing("Changed since; the next prompt or search takes them in", status.stale, limit)
    by_reason = sorted(status.skipped, key=lambda skipped: skipped.reason)
    for reason, group in groupby(by_reason, key=lambda skipped: skipped.reason):
        lines += _listing(f"Skipped, {reason}", [skipped.path for skipped in group], limit)
    return lines


def _listing(title: str, paths: list[str], limit: int | None) -> list[str]:
    shown = paths[:limit]
    more = [f"and {len(paths) - len(shown):,} more (--all lists them)"] if len(shown) < len(paths) else []
    return [f"{title}:", *(f"  {path}" for path in (*shown, *more))] if paths else []


def _watch(args: argparse.Namespace) -> int:
    import watchfiles

    root = root_of(args)
    print(f"{_refresh_line(refresh(root))}\nWatching {root}; Ctrl-C stops.", flush=True)
    is_relevant = watchfiles.DefaultFilter(ignore_paths=[os.path.join(root, ".sg", "local")])
    is_caught_up = False
    # The first round takes in what changed before the watch began, so it must not wait for a change.
    for changes in watchfiles.watch(root, watch_filter=None, rust_timeout=1_000, yield_on_timeout=True):
        if is_caught_up and not any(is_relevant(*change) for change in changes):
            continue
        result, is_caught_up = refresh(root), True
        if result.parsed or result.removed:
            print(_refresh_line(result), flush=True)
    return 0
