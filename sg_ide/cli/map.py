"""`map`."""

import argparse

from sg_ide.cli.common import own_index_of, report, set_handler


def define_map(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 if the map is stale")
    set_handler(parser, _map)


def _map(args: argparse.Namespace) -> int:
    from sg_ide.reports.map import map_report

    with own_index_of(args) as index:
        answer = map_report(index, args.check)
    report(args, *answer)
    return int(answer.data["stale"])
