"""Print what `constraint aggregate` proposes from each given AGENTS.md, numbered for labelling."""

import argparse
import shutil
import tempfile
from pathlib import Path

from sg_ide.memory.aggregate import aggregate_constraints


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    for file in parser.parse_args().files:
        with tempfile.TemporaryDirectory() as root:
            shutil.copy(file, Path(root, "AGENTS.md"))
            proposed = aggregate_constraints(root).proposed
        print(f"{file}: {len(proposed)} proposals")
        for number, rule in enumerate(proposed, 1):
            print(f"{number}. {rule.full_text}")


if __name__ == "__main__":
    main()
