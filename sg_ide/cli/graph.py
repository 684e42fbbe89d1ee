"""`impact` and `graph`."""

import argparse
import os
import sys
from collections.abc import Callable

from sg_ide.atomic import write_atomically
from sg_ide.cli.common import (
    AnyReport,
    Handler,
    add_count,
    positive_int,
    report,
    set_handler,
    with_index,
    with_own_index,
)
from sg_ide.index.store import Index
from sg_ide.quoting import as_sentence
from sg_ide.reports import graph
from sg_ide.reports.routes import routes_report
from sg_ide.retrieval.impact import DEFAULT_DEPTH, DEFAULT_LIMIT

JSON_LIMIT = 1_000

_SYMBOL = ("SYMBOL", "path::Symbol, a bare name, or path:line")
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
    add_count(parser, "--depth", DEFAULT_DEPTH, "how many calls away to look")
    rows = f"rows in each list (default: {DEFAULT_LIMIT}, or {JSON_LIMIT} with --json)"
    parser.add_argument("--limit", type=positive_int, metavar="N", help=rows)
    set_handler(parser, with_index(_impact))


def define_graph(parser: argparse.ArgumentParser) -> None:
    queries = parser.add_subparsers(dest="query", metavar="QUERY", required=True)

    def add(name: str, summary: str, *target: str) -> argparse.ArgumentParser:
        query = queries.add_parser(name, help=summary, description=as_sentence(summary))
        if target:
            query.add_argument("target", metavar=target[0], help=target[1])
        set_handler(query, _HANDLERS[name] if name in _HANDLERS else with_index(_QUERIES[name]))
        return query

    callers = add("callers", "list what calls, creates or extends a symbol", *_SYMBOL)
    callees = add("callees", "list what a symbol calls, creates or extends", *_SYMBOL)
    references = add("references", "list every line that uses a symbol or a field", *_SYMBOL)
    routes = add("routes", "list the URLs that the code serves, and their handlers")
    routes.add_argument(
        "url", nargs="?", metavar="URL", help="only those for this URL, such as 'GET /carts/7'"
    )
    add("defs", "list every definition of a name", *_SYMBOL)
    add("symbols-in-file", "list a file's symbols", "FILE", "a path from the root, or its end")
    add("exists", "exit 0 if a symbol or file is indexed, and 1 if not", "TARGET", "a symbol or a file")
    add("stats", "count the edges by how they were resolved")
    export = add("export", "print the whole graph")
    export.add_argument(
        "--format", choices=("json", "graphml", "cypher"), help="default: by --out's ending, or json"
    )
    export.add_argument("--out", metavar="FILE", help="write to this file")
    for query in (callers, callees, references, export):
        query.add_argument("--strict", action="store_true", help=_STRICT_HELP)


def _impact(index: Index, args: argparse.Namespace) -> AnyReport:
    from sg_ide.reports.impact import impact_report

    limit = args.limit or (JSON_LIMIT if args.json else DEFAULT_LIMIT)
    return impact_report(index, args.target, args.diff, depth=args.depth, strict=args.strict, limit=limit)


def _exists(args: argparse.Namespace) -> int:
    answer = with_index(lambda index, _: graph.exists_report(index, args.target))(args)
    report(args, *answer)
    return 0 if answer.data["exists"] else 1


def _export(index: Index, args: argparse.Namespace) -> int | AnyReport:
    from sg_ide.reports.export import cypher, graphml, node_link_json

    form = args.format or os.path.splitext(args.out or "")[1][1:].lower()
    pieces = {"graphml": graphml, "cypher": cypher}.get(form, node_link_json)(index, strict=args.strict)
    if args.out is None:
        sys.stdout.writelines(pieces)
        return 0
    write_atomically(args.out, "".join(pieces).encode())
    return graph.written_report(args.out)


_QUERIES: dict[str, Callable[[Index, argparse.Namespace], AnyReport]] = {
    "callers": lambda index, args: graph.callers_report(index, args.target, args.strict),
    "callees": lambda index, args: graph.callees_report(index, args.target, args.strict),
    "references": lambda index, args: graph.references_report(index, args.target, args.strict),
    "routes": lambda index, args: routes_report(index, args.url),
    "defs": lambda index, args: graph.definitions_report(index, args.target),
    "symbols-in-file": lambda index, args: graph.file_symbols_report(index, args.target),
}
_HANDLERS: dict[str, Handler] = {
    "exists": _exists,
    "stats": with_own_index(lambda index, args: graph.graph_stats_report(index)),
    "export": with_own_index(_export),
}
