"""`search`, `get`, `expand` and `overview`."""

import argparse

from sg_ide.cli.common import answer_with, positive_int, set_handler, text_or_stdin
from sg_ide.reports import code as reports

_TARGET_HELP = "path::Symbol, a bare name, a file, or path:10-40"


def define_search(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="+", metavar="QUERY", help="words, names or a whole issue; - reads stdin"
    )
    parser.add_argument("--limit", type=positive_int, default=10, metavar="N", help="results (default: 10)")
    parser.add_argument("--budget", type=positive_int, metavar="N", help="show code, in about N tokens")
    set_handler(parser, _search)


def define_get(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help=_TARGET_HELP)
    set_handler(parser, _get)


def define_expand(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help=_TARGET_HELP)
    parser.add_argument(
        "--budget",
        type=positive_int,
        default=reports.DEFAULT_EXPAND_TOKENS,
        metavar="N",
        help="stop after about N tokens (default: %(default)s)",
    )
    set_handler(parser, _expand)


def define_overview(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=positive_int, default=20, metavar="N", help="symbols (default: 20)")
    set_handler(parser, _overview)


def _search(args: argparse.Namespace) -> int:
    query = text_or_stdin(args.query)
    return answer_with(args, lambda engine: engine.search(query, limit=args.limit, budget=args.budget))


def _get(args: argparse.Namespace) -> int:
    return answer_with(args, lambda engine: engine.get(args.target))


def _expand(args: argparse.Namespace) -> int:
    return answer_with(args, lambda engine: engine.expand(args.target, budget=args.budget))


def _overview(args: argparse.Namespace) -> int:
    return answer_with(args, lambda engine: engine.overview(limit=args.limit))
