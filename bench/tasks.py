"""Read task files, and open the indexed tree of each task."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sg_ide.evaluation.metrics import LocalizationTask
from sg_ide.index.current import current_index
from sg_ide.index.store import Index

ISSUES, FIRST_LINES, ONE_LINERS, COMMITS = SETS = ("issues", "first lines", "one-liners", "commits")


class Case(NamedTuple):
    set: str
    package: str
    version: str
    task: LocalizationTask


def add_task_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("trees", type=Path, help="a folder that holds one PACKAGE-VERSION folder per release")
    parser.add_argument("tasks", type=Path, nargs="+", help="JSON lines: package, version, query, files")


def read_cases(paths: list[Path]) -> list[Case]:
    """A file of issue texts gives each task twice: whole, and as its first line."""
    cases = []
    for path in paths:
        rows = [json.loads(line) for line in path.read_text(encoding="utf-8-sig").split("\n") if line.strip()]
        has_bodies = any("\n" in row["query"].strip() for row in rows)
        for row in rows:
            task = LocalizationTask(row["query"], row["files"], row.get("symbols", ()))
            its_set = row.get("set", ISSUES if has_bodies else ONE_LINERS)
            cases.append(Case(its_set, row["package"], row["version"], task))
            if has_bodies:
                first_line = task._replace(query=task.query.strip().partition("\n")[0])
                cases.append(Case(FIRST_LINES, row["package"], row["version"], first_line))
    return cases


def by_tree(trees: Path, cases: list[Case]) -> Iterator[tuple[Index, list[Case]]]:
    grouped = defaultdict(list)
    for case in cases:
        grouped[f"{case.package}-{case.version}"].append(case)
    for name, own in sorted(grouped.items()):
        root = (trees / name).resolve(strict=True)
        (root / ".sg").mkdir(exist_ok=True)
        with current_index(str(root)) as index:
            yield index, own
