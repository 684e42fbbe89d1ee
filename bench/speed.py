"""Time the index, the hook, route and impact against yardsticks taken in the same run."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from timing import SG_IDE, START_UP, Cost, Project, median, peak, percentile_95, queries_for

ROUNDS = 3
BARE_PARSE = """
import sqlite3
from tree_sitter_language_pack import get_parser
parsers = {name: get_parser(name) for name in ("python", "javascript", "typescript", "go", "c", "cpp")}
for path, language in sqlite3.connect(".sg/local/index.db").execute("SELECT path, language FROM files"):
    if language in parsers:
        parsers[language].parse(open(path, "rb").read())
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="an unpacked release, in a folder named PACKAGE-VERSION")
    parser.add_argument("tasks", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        _measure(Project(Path(scratch), args.tree), queries_for(args.tree, args.tasks))


def _measure(project: Project, queries: list[str]) -> None:
    builds, parses = [], []
    for _ in range(ROUNDS):
        for file in project.root.glob(".sg/local/index.db*"):
            file.unlink()
        builds.append(project.run([SG_IDE, "index"]))
        parses.append(project.run([sys.executable, "-c", BARE_PARSE]))

    names = ("start-up", "hook", "route", "impact", "index after one edit")
    costs: dict[str, list[Cost]] = {name: [] for name in names}
    for query in queries:
        best = json.loads(project.run([SG_IDE, "search", "-", "--json"], query).output)["results"][0]
        for _ in range(ROUNDS):
            costs["start-up"].append(project.run(START_UP))
            costs["hook"].append(project.prompt(query))
        costs["route"].append(project.run([SG_IDE, "route", "-"], query))
        costs["impact"].append(project.run([SG_IDE, "impact", f"{best['path']}:{best['start_line']}"]))
        with open(project.root / best["path"], "a", encoding="utf-8") as file:
            file.write("\n\ndef added_by_the_benchmark():\n    return 1\n")
        costs["index after one edit"].append(project.run([SG_IDE, "index"]))

    start_up = median(costs.pop("start-up"))
    print(f"Start-up takes {start_up * 1000:.0f} ms and a bare parse {median(parses):.1f} s.\n")
    print("| | median | p95 | peak MB |\n|---|--:|--:|--:|")
    print(f"| cold index, in bare parses | {median(builds) / median(parses):.1f} | | {peak(builds):.0f} |")
    for name, own in costs.items():
        ratios = f"{median(own) / start_up:.1f} | {percentile_95(own) / start_up:.1f}"
        print(f"| {name}, in start-ups | {ratios} | {peak(own):.0f} |")


if __name__ == "__main__":
    main()
