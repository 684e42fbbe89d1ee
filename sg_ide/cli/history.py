"""`history`."""

import argparse

from sg_ide.cli.common import AnyReport, add_count, root_of, set_handler
from sg_ide.reports.history import history_report
from sg_ide.retrieval.git_log import repository_path
from sg_ide.spelling import real_path


def define_history(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", nargs="?", default=".", metavar="PATH", help="a file or a folder")
    add_count(parser, "--limit", 10, "rows")
    set_handler(parser, _history)


def _history(args: argparse.Namespace) -> AnyReport:
    root = root_of(args)
    return history_report(root, repository_path(root, args.target, real_path(args.path)), args.limit)
