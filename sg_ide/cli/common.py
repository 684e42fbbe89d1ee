"""Options and output that commands share."""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from sg_ide.index.current import current_index, index_seen_from
from sg_ide.index.store import Index
from sg_ide.repo import find_root
from sg_ide.reports import Report
from sg_ide.standpoint import Standpoint, standpoint_of_command
from sg_ide.workspace import root_for_command

if TYPE_CHECKING:
    from rich.progress import Progress

    from sg_ide.engine import Engine

AnyReport = Report[Mapping[str, object]]
Handler = Callable[[argparse.Namespace], int | AnyReport]
"""Gives a report, which is printed and means success, or else the exit code."""

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def set_handler(parser: argparse.ArgumentParser, handler: Handler, *, reports: bool = True) -> None:
    """Make `handler` run for `parser`, which gains `--path` and, if it reports, `--json`."""
    parser.add_argument(
        "--path", default=argparse.SUPPRESS, metavar="DIR", help="a folder in the repository (default: here)"
    )
    if reports:
        parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=handler, usage_error=parser.error)


def add_count(parser: argparse.ArgumentParser, flag: str, default: int, meaning: str, most: int = 0) -> None:
    """An option that takes a whole number from 1, up to `most` if that is given."""
    described = f"{meaning} (default: {default})"
    parser.add_argument(
        flag, type=partial(positive_int, most=most), default=default, metavar="N", help=described
    )


def root_of(args: argparse.Namespace) -> str:
    return find_root(args.path)


def workspace_of(args: argparse.Namespace) -> str:
    return root_for_command(root_of(args))


def index_of(args: argparse.Namespace) -> Index:
    return index_at(standpoint_of_command(args.path))


def index_at(standpoint: Standpoint) -> Index:
    """The workspace's index, built or refreshed first if need be."""
    with progress_bar("Indexing") as progress:
        return index_seen_from(standpoint, progress)


def own_index_of(args: argparse.Namespace) -> Index:
    """The same without what lies around the repository, for a command that describes it as a whole."""
    with progress_bar("Indexing") as progress:
        return current_index(root_of(args), progress)


@contextmanager
def engine_of(args: argparse.Namespace) -> Iterator["Engine"]:
    from sg_ide.engine import Engine

    with progress_bar("Indexing") as progress:
        yield Engine(args.path, progress=progress)


def with_engine(ask: Callable[["Engine", argparse.Namespace], AnyReport]) -> Handler:
    def handler(args: argparse.Namespace) -> AnyReport:
        with engine_of(args) as engine:
            return ask(engine, args)

    return handler


def with_index(
    ask: Callable[[Index, argparse.Namespace], AnyReport],
) -> Callable[[argparse.Namespace], AnyReport]:
    def handler(args: argparse.Namespace) -> AnyReport:
        standpoint = standpoint_of_command(args.path)
        with index_at(standpoint) as index, standpoint.in_refusals():
            return ask(index, args).seen_from(standpoint)

    return handler


def with_own_index(ask: Callable[[Index, argparse.Namespace], int | AnyReport]) -> Handler:
    def handler(args: argparse.Namespace) -> int | AnyReport:
        with own_index_of(args) as index:
            return ask(index, args)

    return handler


def report(args: argparse.Namespace, data: Mapping[str, object], text: str) -> None:
    """Print `data` under `--json`, and otherwise `text`."""
    if args.json:
        print(json.dumps(data, indent=2))
    elif text:
        print(printable(text))


def printable(text: str) -> str:
    """`text` without control characters, so that a repository's content cannot drive the terminal."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def positive_int(text: str, most: int = 0) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    if 0 < most < int(text):
        raise argparse.ArgumentTypeError(f"the limit is {most:,}")
    return int(text)


def text_or_stdin(words: list[str]) -> str:
    """The words of a free-text argument, or standard input for `-`."""
    return sys.stdin.read().lstrip("\ufeff") if words == ["-"] else " ".join(words)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A `(done, total)` callback that draws a bar on a terminal, from its first call on."""
    bars: list[Progress] = []

    def advance(done: int, total: int) -> None:
        if not sys.stderr.isatty():
            return
        if not bars:
            from rich import console, progress

            bars.append(progress.Progress(console=console.Console(stderr=True), transient=True))
            bars[0].add_task(label)
            bars[0].start()
        bars[0].update(bars[0].task_ids[0], completed=done, total=total)

    try:
        yield advance
    finally:
        for bar in bars:
            bar.stop()
