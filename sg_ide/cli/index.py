"""`index`, `status` and `watch`."""

import argparse
import os

from sg_ide.cli.common import AnyReport, progress_bar, root_of, set_handler
from sg_ide.errors import SgError
from sg_ide.index.problems import graph_problems
from sg_ide.index.refresh import refresh
from sg_ide.index.store import open_index
from sg_ide.layers import note_packages
from sg_ide.reports.index import index_report, status_report

_LISTED_PATHS = 5


def define_index(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="rebuild from nothing")
    set_handler(parser, _index)


def define_status(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="list every stale and skipped path")
    set_handler(parser, lambda args: status_report(root_of(args), None if args.all else _LISTED_PATHS))


def define_watch(parser: argparse.ArgumentParser) -> None:
    set_handler(parser, _watch, reports=False)


def _index(args: argparse.Namespace) -> AnyReport:
    with progress_bar("Indexing") as progress:
        note_packages(root_of(args))
        result = refresh(root_of(args), args.force, progress, verify=True)
    if index := open_index(root_of(args)):
        with index:
            if problems := graph_problems(index):
                raise SgError(" ".join(problem.cause for problem in problems), problems[0].fix)
    return index_report(result)


def _watch(args: argparse.Namespace) -> int:
    import watchfiles

    root = root_of(args)
    print(f"{index_report(refresh(root)).text}\nWatching {root}; Ctrl-C stops.", flush=True)
    is_relevant = watchfiles.DefaultFilter(ignore_paths=[os.path.join(root, ".sg", "local")])
    is_caught_up = False
    # The first round takes in what changed before the watch began, so it must not wait for a change.
    for changes in watchfiles.watch(root, watch_filter=None, rust_timeout=1_000, yield_on_timeout=True):
        if is_caught_up and not any(is_relevant(*change) for change in changes):
            continue
        result, is_caught_up = refresh(root), True
        if result.parsed or result.removed:
            print(index_report(result).text, flush=True)
    return 0
