"""`history`."""

import argparse
import os

from sg_ide.cli.common import positive_int, report, root_of, set_handler
from sg_ide.retrieval.git_log import history_report, repository_path


def define_history(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", nargs="?", default=".", metavar="PATH", help="a file or a folder")
    parser.add_argument("--limit", type=positive_int, default=10, metavar="N", help="rows (default: 10)")
    set_handler(parser, _history)


def _history(args: argparse.Namespace) -> int:
    root = root_of(args)
    path = repository_path(root, args.target, os.path.realpath(args.path))
    report(args, *history_report(root, path, args.limit))
    return 0
