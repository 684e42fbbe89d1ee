"""Score the ranking on localization tasks, next to rank-bm25. docs/benchmarks.md explains the rows."""

import argparse
from collections import defaultdict
from collections.abc import Iterator

from fitting import SET_BY_HAND, SIGNAL_NAMES, Choice, collect_choices, fit_held_out
from tasks import COMMITS, ONE_LINERS, SETS, Case, add_task_arguments, by_tree, read_cases

from sg_ide.context.injection import build_injection
from sg_ide.evaluation.baseline import Baseline
from sg_ide.evaluation.metrics import RESULTS_READ, Marks, mark, shares
from sg_ide.index.parsing.languages import language_of
from sg_ide.index.store import Index
from sg_ide.retrieval.ranking import Weights
from sg_ide.retrieval.search import search
from sg_ide.retrieval.weights import WEIGHTS

METRICS = ("file@1", "file@5", "function@10", "injected")
BASELINE, SHIPPED, HELD_OUT = "rank-bm25", "sg-ide", "sg-ide, package held out"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_task_arguments(parser)
    parser.add_argument("--ablate", action="store_true", help="add a table of what each signal is worth")
    parser.add_argument("--quick", action="store_true", help="leave out the baseline and the hook")
    args = parser.parse_args()
    cases = read_cases(args.tasks)
    if len({case.package for case in cases}) < 2:
        parser.error("To hold a package out takes tasks from two or more.")
    choices = collect_choices(args.trees, cases)
    held_out = fit_held_out(cases, choices)
    marks: dict[tuple[str, str], list[tuple[Case, Marks]]] = defaultdict(list)
    for index, own in by_tree(args.trees, cases):
        for row, case, found in _run(index, own, held_out[own[0].package], args.quick):
            marks[case.set, row].append((case, found))
    for name in SETS:
        _print_table(name, {row: found for (its_set, row), found in marks.items() if its_set == name})
    if args.ablate:
        _print_ablation(cases, choices)


def _run(
    index: Index, cases: list[Case], held_out: Weights, is_quick: bool
) -> Iterator[tuple[str, Case, Marks]]:
    baseline = None if is_quick else Baseline(index, whole_files=cases[0].set in (ONE_LINERS, COMMITS))
    for case in cases:
        if baseline:
            yield BASELINE, case, mark(case.task, baseline.rank(case.task.query))
        injected = {} if is_quick else {"injected": _is_injected(index, case)}
        for row, weights in {SHIPPED: WEIGHTS, HELD_OUT: held_out}.items():
            hits = search(index, case.task.query, RESULTS_READ, weights=weights).hits
            found = mark(case.task, [(hit.symbol.path, hit.symbol.qualified) for hit in hits])
            yield row, case, found | (injected if row == SHIPPED else {})


def _is_injected(index: Index, case: Case) -> bool:
    context = build_injection(index.root, case.task.query).context
    named = sorted((context.find(path), path) for path in index.paths() if f"\n{path}:" in context)
    return any(path in case.task.files for _, path in named[:10])


def _print_ablation(cases: list[Case], choices: list[Choice]) -> None:
    """How often the signals alone choose the right file, or the right symbol in it. No search is run."""

    def shares_won(without: tuple[str, ...]) -> dict[str, float]:
        weights = fit_held_out(cases, choices, without)
        return shares(
            {f"{c.case.set}: {'file' if c.is_of_files else 'symbol'}": c.is_won(weights[c.case.package])}
            for c in choices
        )

    whole = dict(sorted(shares_won(()).items()))
    print(f"\n| Without | {' | '.join(whole)} |\n|---|{'--:|' * len(whole)}")
    for name in SIGNAL_NAMES:
        if name not in SET_BY_HAND:
            rest = shares_won((name,))
            print(f"| `{name}` | {' | '.join(f'{100 * (rest[key] - whole[key]):+.1f}' for key in whole)} |")


def _print_table(title: str, rows: dict[str, list[tuple[Case, Marks]]]) -> None:
    if not rows:
        return
    groups: dict[str, list[tuple[Case, Marks]]] = defaultdict(list)
    for row, results in rows.items():
        for case, found in results:
            group = language_of(case.task.files[0]) if case.set == COMMITS else case.package
            groups[f"{group}: {row}"].append((case, found))
    print(f"\n| {title} | tasks | {' | '.join(METRICS)} |\n|---|{'--:|' * (len(METRICS) + 1)}")
    for row, results in (rows | dict(sorted(groups.items()))).items():
        figures = shares(found for _, found in results)
        cells = (f"{figures[metric]:.3f}" if metric in figures else "" for metric in METRICS)
        print(f"| {row} | {len(results)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
