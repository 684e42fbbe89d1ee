"""Fit the signals' weights: one softmax over a task's candidate files, one over the right file's symbols."""

from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tasks import COMMITS, FIRST_LINES, ISSUES, ONE_LINERS, Case, by_tree

from sg_ide.index.store import Index
from sg_ide.retrieval.evidence import Evidence
from sg_ide.retrieval.file_signals import FILE_SIGNALS
from sg_ide.retrieval.query import parse_query
from sg_ide.retrieval.symbol_signals import SYMBOL_SIGNALS

RIDGE = 1.5
MAX_NEWTON_STEPS = 30
SETTLED = 0.01
FOLDS = 5
# A first line repeats its issue, and commits are many and often vague.
IMPORTANCE = {ISSUES: 2.0, FIRST_LINES: 0.5, ONE_LINERS: 1.0, COMMITS: 0.5}
# No task has a conversation, is a bare name, or is fixed in a test, and few in a file that we cannot parse.
SET_BY_HAND = {
    "focus": 1.5,
    "defines_sole_subject": 4.0,
    "sole_subject": 4.0,
    "unparsed": -1.5,
    "is_test": -3.0,
}

SIGNAL_NAMES = [signal.__name__ for signal in (*FILE_SIGNALS, *SYMBOL_SIGNALS)]


class Choice(NamedTuple):
    case: Case
    is_of_files: bool
    values: np.ndarray
    """A row per candidate and a column per signal."""
    is_right: np.ndarray

    def is_won(self, weights: Mapping[str, float]) -> bool:
        return bool(self.is_right[np.argmax(self.values @ [weights[name] for name in SIGNAL_NAMES])])


def collect_choices(trees: Path, cases: list[Case]) -> list[Choice]:
    return [
        choice for index, own in by_tree(trees, cases) for case in own for choice in _choices(index, case)
    ]


def fit(choices: list[Choice], without: Collection[str] = ()) -> dict[str, float]:
    free = np.array([name not in without and name not in SET_BY_HAND for name in SIGNAL_NAMES])
    weights = np.array([SET_BY_HAND.get(name, 0.0) * (name not in without) for name in SIGNAL_NAMES])
    values = np.vstack([choice.values for choice in choices])
    is_right = np.concatenate([choice.is_right for choice in choices])
    sizes = [len(choice.is_right) for choice in choices]
    starts = np.cumsum([0, *sizes[:-1]])
    importance = np.array([IMPORTANCE[choice.case.set] for choice in choices])
    of_rows = np.repeat(importance, sizes)
    for _ in range(MAX_NEWTON_STEPS):
        odds = np.exp(values @ weights)
        chances, wanted = (v / np.repeat(np.add.reduceat(v, starts), sizes) for v in (odds, odds * is_right))
        weighed = values * (chances * of_rows)[:, None]
        means = np.add.reduceat(weighed, starts)
        gradient = RIDGE * weights + ((chances - wanted) * of_rows) @ values
        curvature = RIDGE * np.eye(len(weights)) + weighed.T @ values - (means.T / importance) @ means
        step = np.linalg.solve(curvature[np.ix_(free, free)], gradient[free])
        # A full step from far away overshoots.
        weights[free] -= step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < SETTLED:
            break
    return {name: round(float(weight), 2) for name, weight in zip(SIGNAL_NAMES, weights, strict=True)}


def fit_held_out(
    cases: list[Case], choices: list[Choice], without: Collection[str] = ()
) -> dict[str, dict[str, float]]:
    """For each package, weights that saw neither it nor the other packages of its fold."""
    folds: list[Counter[str]] = [Counter() for _ in range(FOLDS)]
    for package, count in Counter(sorted(case.package for case in cases)).most_common():
        min(folds, key=Counter.total)[package] = count
    fitted = [fit([c for c in choices if c.case.package not in fold], without) for fold in folds]
    return {package: weights for fold, weights in zip(folds, fitted, strict=True) for package in fold}


def _choices(index: Index, case: Case) -> list[Choice]:
    evidence = Evidence(index, "source", parse_query(case.task.query), ["source"])
    files = {file.id: file.path in case.task.files for file in evidence.files.values()}
    found = [_choice(case, True, files, {signal.__name__: signal(evidence) for signal in FILE_SIGNALS})]
    for file in filter(files.get, files) if case.task.symbols else ():
        symbols = evidence.symbols_of({file})
        rights = {symbol.id: f"{symbol.path}::{symbol.qualified}" in case.task.symbols for symbol in symbols}
        found.append(_choice(case, False, rights, {s.__name__: s(evidence, symbols) for s in SYMBOL_SIGNALS}))
    return [choice for choice in found if choice.is_right.any()]


def _choice(
    case: Case, is_of_files: bool, candidates: dict[int, bool], signals: dict[str, dict[int, float]]
) -> Choice:
    columns = [signals.get(name, {}) for name in SIGNAL_NAMES]
    values = [[column.get(key, 0.0) for column in columns] for key in candidates]
    return Choice(case, is_of_files, np.array(values), np.array(list(candidates.values())))
