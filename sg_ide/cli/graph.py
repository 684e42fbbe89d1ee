"""`impact` and `graph`."""

import argparse
import sys
from collections.abc import Callable

from sg_ide.atomic import write_atomically
from sg_ide.cli.common import Handler, index_of, positive_int, report, set_handler
from sg_ide.index.store import Index
from sg_ide.reports import graph_queries as graph_reports
from sg_ide.reports.code import Report
from sg_ide.retrieval import impact

JSON_LIMIT = 1_000

_SYMBOL_HELP = "path::Symbol, a bare name, or path:line"
_STRICT_HELP = "leave out guesses"


def define_impact(parser: argparse.ArgumentParser) -> None:
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument(
        "target", nargs="?", metavar="TARGET", help="path::Symbol, a name, a file or path:10-40"
    )
    subject.add_argument(
        "--diff",
        nargs="?",
        const="",
        metavar="REV",
        help="compare the code on disk with REV (default: uncommitted work, or else this branch)",
    )
    parser.add_argument("--strict", action="store_true", help=_STRICT_HELP)
    parser.add_argument(
        "--depth",
        type=positive_int,
        default=impact.DEFAULT_DEPTH,
        metavar="N",
        help="how many calls away to look (default: %(default)s)",
    )
    parser.add_argument(
        "--limit",
        type=positive_int,
        metavar="N",
        help=f"rows in each list (default: {impact.DEFAULT_LIMIT}, or {JSON_LIMIT} with --json)",
    )
    set_handler(parser, _impact)


def define_graph(parser: argparse.ArgumentParser) -> None:
    queries = parser.add_subparsers(dest="query", metavar="QUERY", required=True)

    def add(name: str, summary: str, handler: Handler, *target: str) -> argparse.ArgumentParser:
        query = queries.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if target:
            query.add_argument("target", metavar=target[0], help=target[1])
        set_handler(query, handler)
        return query

    symbol = ("SYMBOL", _SYMBOL_HELP)
    callers = add("callers", "list what calls, creates or extends a symbol", _callers, *symbol)
    callees = add("callees", "list what a symbol calls, creates or extends", _callees, *symbol)
    add("defs", "list every definition of a name", _printing(graph_reports.definitions_report), *symbol)
    file = ("FILE", "a path from the root, or its end")
    add("symbols-in-file", "list a file's symbols", _printing(graph_reports.file_symbols_report), *file)
    add(
        "exists",
        "exit 0 if a symbol or file is indexed, and 1 if not",
        _exists,
        "TARGET",
        "a symbol or a file",
    )
    add("stats", "count the edges by how they were resolved", _stats)
    export = add("export", "print the whole graph", _export)
    export.add_argument("--format", choices=("json", "graphml"), help="default: by --out's ending, or json")
    export.add_argument("--out", metavar="FILE", help="write to this file")
    for query in (callers, callees, export):
        query.add_argument("--strict", action="store_true", help=_STRICT_HELP)


def _impact(args: argparse.Namespace) -> int:
    limit = args.limit or (JSON_LIMIT if args.json else impact.DEFAULT_LIMIT)
    options = {"depth": args.depth, "strict": args.strict, "limit": limit}
    return _print(args, lambda index: impact.impact_report(index, args.target, args.diff, **options))


def _callers(args: argparse.Namespace) -> int:
    return _print(args, lambda index: graph_reports.callers_report(index, args.target, strict=args.strict))


def _callees(args: argparse.Namespace) -> int:
    return _print(args, lambda index: graph_reports.callees_report(index, args.target, strict=args.strict))


def _stats(args: argparse.Namespace) -> int:
    return _print(args, graph_reports.stats_report)


def _exists(args: argparse.Namespace) -> int:
    with index_of(args) as index:
        answer = graph_reports.exists_report(index, args.target)
    report(args, *answer)
    return 0 if answer.data["exists"] else 1


def _export(args: argparse.Namespace) -> int:
    from sg_ide.retrieval.graph_export import graphml, node_link_json

    is_graphml = args.format == "graphml" if args.format else (args.out or "").lower().endswith(".graphml")
    with index_of(args) as index:
        pieces = (graphml if is_graphml else node_link_json)(index, strict=args.strict)
        if args.out is None:
            sys.stdout.writelines(pieces)
        else:
            write_atomically(args.out, "".join(pieces).encode())
            report(args, {"written": args.out}, f"Wrote {args.out}.")
    return 0


def _printing(query: Callable[[Index, str], Report]) -> Handler:
    return lambda args: _print(args, lambda index: query(index, args.target))


def _print(args: argparse.Namespace, query: Callable[[Index], Report]) -> int:
    with index_of(args) as index:
        report(args, *query(index))
    return 0
