"""Localization tasks, and how a ranking is scored on them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

RESULTS_READ = 50

Marks = dict[str, bool]


class LocalizationTask(NamedTuple):
    query: str
    files: Sequence[str]
    symbols: Sequence[str] = ()
    """Each as `path::Class.method`."""


def mark(task: LocalizationTask, ranking: Sequence[tuple[str, str]]) -> Marks:
    """Score `(path, symbol)` results, best first.

    file@k holds when all n of the task's files are among the first max(k, n) distinct files, and
    function@10 when any of its symbols is among the first ten results.
    """
    files = list(dict.fromkeys(path for path, _ in ranking[:RESULTS_READ]))
    marks = {f"file@{k}": set(task.files) <= set(files[: max(k, len(task.files))]) for k in (1, 5)}
    if task.symbols:
        marks["function@10"] = any(f"{path}::{symbol}" in task.symbols for path, symbol in ranking[:10])
    return marks


def shares(all_marks: Iterable[Marks]) -> dict[str, float]:
    """For each metric, the share of the tasks it applies to on which it held."""
    outcomes: dict[str, list[bool]] = {}
    for marks in all_marks:
        for metric, held in marks.items():
            outcomes.setdefault(metric, []).append(held)
    return {metric: round(sum(held) / len(held), 3) for metric, held in outcomes.items()}
