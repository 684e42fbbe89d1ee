"""Compare ten copies of a tree in one repository with one copy."""

import argparse
import tempfile
from pathlib import Path

from timing import SG_IDE, Project, median, queries_for

COPIES = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="an unpacked release, in a folder named PACKAGE-VERSION")
    parser.add_argument("tasks", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        projects = Project(Path(small), args.tree), Project(Path(large), args.tree, COPIES)
        one, ten = (project.run([SG_IDE, "index"]) for project in projects)
        prompts = [[each.prompt(query) for each in projects] for query in queries_for(args.tree, args.tasks)]
    rows = {
        "index, seconds": (one.seconds, ten.seconds),
        "index, peak MB": (one.megabytes, ten.megabytes),
        "hook, median ms": tuple(1000 * median(list(own)) for own in zip(*prompts, strict=True)),
    }
    print("| | one copy | ten copies | ratio |\n|---|--:|--:|--:|")
    for name, (first, second) in rows.items():
        print(f"| {name} | {first:.0f} | {second:.0f} | {second / first:.1f} |")


if __name__ == "__main__":
    main()
