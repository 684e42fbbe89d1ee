"""`check`."""

import argparse
from contextlib import ExitStack

from sg_ide.checks.diff_review import Extent, review
from sg_ide.checks.file_edits import GitFiles
from sg_ide.cli.common import own_index_of, report, root_of, set_handler
from sg_ide.reports.check import check_data, check_text, github_text, sarif_text


def define_check(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With no option it takes the uncommitted work, new files included. A violation exits 1."
    extents = parser.add_mutually_exclusive_group()
    extents.add_argument("--diff", metavar="REV", help="all that has changed since this branch left REV")
    extents.add_argument("--staged", action="store_true", help="what is about to be committed")
    extents.add_argument("--all", action="store_true", help="every file, old violations included")
    parser.add_argument("--allow-edits", action="store_true", help="leave out the rules against editing")
    parser.add_argument(
        "--format", choices=("text", "github", "sarif"), default="text", help="(default: text)"
    )
    set_handler(parser, _check)


def _check(args: argparse.Namespace) -> int:
    root = root_of(args)
    extent: Extent = "all" if args.all else "staged" if args.staged else "uncommitted"
    with ExitStack() as stack:
        found = review(
            root,
            extent if args.diff is None else "diff",
            args.diff or "",
            lambda: stack.enter_context(own_index_of(args)),
            allows_edits=args.allow_edits,
        )
    data, for_ci = check_data(found), {"github": github_text, "sarif": sarif_text}.get(args.format)
    report(args, data, for_ci(found, GitFiles(root).prefix) if for_ci else check_text(found))
    return int(not data["ok"])
