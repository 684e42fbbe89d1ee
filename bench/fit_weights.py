"""Fit the ranking's weights on all the given tasks, and write sg_ide/retrieval/weights.py."""

import argparse
from pathlib import Path

from fitting import collect_choices, fit
from tasks import add_task_arguments, read_cases

from sg_ide.retrieval import weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_task_arguments(parser)
    args = parser.parse_args()
    fitted = fit(collect_choices(args.trees, read_cases(args.tasks)))
    rows = "".join(f'    "{name}": {weight},\n' for name, weight in fitted.items())
    header = '"""The weight of each ranking signal, as written by bench/fit_weights.py."""'
    Path(weights.__file__).write_text(f"{header}\n\nWEIGHTS = {{\n{rows}}}\n", encoding="utf-8")
    print(rows)


if __name__ == "__main__":
    main()
