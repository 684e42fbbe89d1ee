"""`search`, `get`, `expand` and `overview`."""

import argparse

from sg_ide.cli.common import (
    AnyReport,
    add_count,
    engine_of,
    positive_int,
    set_handler,
    text_or_stdin,
    with_engine,
)
from sg_ide.reports.code import DEFAULT_EXPAND_TOKENS

_TARGET_HELP = "path::Symbol, a bare name, a file, or path:10-40"


def define_search(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="+", metavar="QUERY", help="words, names or a whole issue; - reads stdin"
    )
    add_count(parser, "--limit", 10, "results")
    parser.add_argument("--budget", type=positive_int, metavar="N", help="show code, in about N tokens")
    set_handler(parser, _search)


def define_get(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help=_TARGET_HELP)
    set_handler(parser, with_engine(lambda engine, args: engine.get(args.target)))


def define_expand(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help=_TARGET_HELP)
    add_count(parser, "--budget", DEFAULT_EXPAND_TOKENS, "stop after about N tokens")
    set_handler(parser, with_engine(lambda engine, args: engine.expand(args.target, budget=args.budget)))


def define_overview(parser: argparse.ArgumentParser) -> None:
    add_count(parser, "--limit", 20, "symbols")
    set_handler(parser, with_engine(lambda engine, args: engine.overview(limit=args.limit)))


def _search(args: argparse.Namespace) -> AnyReport:
    with engine_of(args) as engine:
        return engine.search(text_or_stdin(args.query), limit=args.limit, budget=args.budget)
