"""`bench`."""

import argparse

from sg_ide.cli.common import AnyReport, add_count, own_index_of, progress_bar, set_handler
from sg_ide.evaluation.commits import compare_on_commits
from sg_ide.reports.bench import bench_report


def define_bench(parser: argparse.ArgumentParser) -> None:
    add_count(parser, "--limit", 200, "commits")
    set_handler(parser, _bench)


def _bench(args: argparse.Namespace) -> AnyReport:
    with own_index_of(args) as index, progress_bar("Searching") as progress:
        return bench_report(compare_on_commits(index, args.limit, progress))
