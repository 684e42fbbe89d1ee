"""`search`, `get`, `expand` and `overview`."""

import argparse

from sg_ide.cli.common import index_of, positive_int, report, set_handler, text_or_stdin
from sg_ide.errors import SgError
from sg_ide.retrieval import reports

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
    if not query.strip():
        raise SgError("The query is empty.")
    with index_of(args) as index:
        report(args, *reports.search_report(index, query, args.limit, args.budget))
    return 0


def _get(args: argparse.Namespace) -> int:
    with index_of(args) as index:
        report(args, *reports.get_report(index, args.target))
    return 0


def _expand(args: argparse.Namespace) -> int:
    with index_of(args) as index:
        report(args, *reports.expand_report(index, args.target, args.budget))
    return 0


def _overview(args: argparse.Namespace) -> int:
    with index_of(args) as index:
        report(args, *reports.overview_report(index, args.limit))
    return 0
