"""`bench`."""

import argparse

from sg_ide.cli.common import index_of, positive_int, progress_bar, report, set_handler
from sg_ide.evaluation.commits import BIAS, compare_on_commits
from sg_ide.plurals import counted


def define_bench(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=positive_int, default=200, metavar="N", help="commits (default: 200)")
    set_handler(parser, _bench)


def _bench(args: argparse.Namespace) -> int:
    with index_of(args) as index, progress_bar("Searching") as progress:
        comparison = compare_on_commits(index, args.limit, progress)
    rows = (("sg-ide", comparison.ranking), ("rank-bm25", comparison.baseline))
    commits = counted(comparison.tasks, "commit")
    lines = [
        f"How often a commit's subject finds the one source file it changed ({commits}):",
        "",
        f"{'':12}{'first':>8}{'top five':>10}",
        *(f"{name:12}{shares['file@1']:8.0%}{shares['file@5']:10.0%}" for name, shares in rows),
        "",
        BIAS,
    ]
    report(args, {**comparison._asdict(), "bias": BIAS}, "\n".join(lines))
    return 0
