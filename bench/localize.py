"""Score the ranking on localization tasks, next to rank-bm25. docs/benchmarks.md explains the rows."""

import argparse
from collections import defaultdict
from collections.abc import Iterator

from fitting import SET_BY_HAND, SIGNAL_NAMES, collect_choices, fit
from tasks import ONE_LINERS, SETS, Case, add_task_arguments, by_tree, read_cases

from sg_ide.context.injection import build_injection
from sg_ide.evaluation.baseline import Baseline
from sg_ide.evaluation.metrics import RESULTS_READ, Marks, mark, shares
from sg_ide.index.store import Index
from sg_ide.retrieval.ranking import Weights
from sg_ide.retrieval.search import search
from sg_ide.retrieval.weights import WEIGHTS

METRICS = ("file@1", "file@5", "function@10", "injected")
BASELINE, SHIPPED, HELD_OUT = "rank-bm25", "sg-ide", "sg-ide, package held out"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_task_arguments(parser)
    parser.add_argument("--ablate", action="store_true", help="add a held-out row without each signal")
    parser.add_argument("--quick", action="store_true", help="leave out the baseline and the hook")
    args = parser.parse_args()
    cases = read_cases(args.tasks)
    choices = collect_choices(args.trees, cases)
    variants = {HELD_OUT: ()} | {
        f"without {name}": (name,) for name in SIGNAL_NAMES if args.ablate and name not in SET_BY_HAND
    }
    weights = {
        package: {
            row: fit([choice for choice in choices if choice.case.package != package], without)
            for row, without in variants.items()
        }
        for package in {case.package for case in cases}
    }
    marks: dict[tuple[str, str], list[tuple[Case, Marks]]] = defaultdict(list)
    for index, own in by_tree(args.trees, cases):
        for row, case, found in _run(index, own, weights[own[0].package], args.quick):
            marks[case.set, row].append((case, found))
    for name in SETS:
        _print_table(name, {row: found for (its_set, row), found in marks.items() if its_set == name})


def _run(
    index: Index, cases: list[Case], variants: dict[str, Weights], is_quick: bool
) -> Iterator[tuple[str, Case, Marks]]:
    baseline = None if is_quick else Baseline(index, whole_files=cases[0].set == ONE_LINERS)
    for case in cases:
        if baseline:
            yield BASELINE, case, mark(case.task, baseline.rank(case.task.query))
        injected = {} if is_quick else {"injected": _is_injected(index, case)}
        for row, weights in {SHIPPED: WEIGHTS, **variants}.items():
            hits = search(index, case.task.query, RESULTS_READ, weights=weights).hits
            found = mark(case.task, [(hit.symbol.path, hit.symbol.qualified) for hit in hits])
            yield row, case, found | (injected if row == SHIPPED else {})


def _is_injected(index: Index, case: Case) -> bool:
    context = build_injection(index.root, case.task.query).context
    named = sorted((context.find(path), path) for path in index.paths() if f"\n{path}:" in context)
    return any(path in case.task.files for _, path in named[:10])


def _print_table(title: str, rows: dict[str, list[tuple[Case, Marks]]]) -> None:
    if not rows:
        return
    packages = sorted({case.package for case, _ in rows[SHIPPED]})
    per_package = {
        f"{package}: {row}": [(case, found) for case, found in rows[row] if case.package == package]
        for package in packages
        for row in (BASELINE, HELD_OUT)
        if row in rows
    }
    print(f"\n| {title} | tasks | {' | '.join(METRICS)} |\n|---|{'--:|' * (len(METRICS) + 1)}")
    for row, results in (rows | per_package).items():
        figures = shares(found for _, found in results)
        cells = (f"{figures[metric]:.3f}" if metric in figures else "" for metric in METRICS)
        print(f"| {row} | {len(results)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
