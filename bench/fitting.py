"""Fit the signals' weights: one softmax over a task's candidate files, one over the right file's symbols."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tasks import FIRST_LINES, ISSUES, ONE_LINERS, Case, by_tree

from sg_ide.index.store import Index
from sg_ide.retrieval.evidence import Evidence
from sg_ide.retrieval.file_signals import FILE_SIGNALS
from sg_ide.retrieval.query import parse_query
from sg_ide.retrieval.symbol_signals import SYMBOL_SIGNALS

RIDGE = 1.5
NEWTON_STEPS = 12
# One-liners are the only tasks outside Python, and a first line repeats its issue.
IMPORTANCE = {ISSUES: 1.0, FIRST_LINES: 0.5, ONE_LINERS: 1.5}
# No task has a conversation, is a bare name, or is fixed in a test or a file that we cannot parse.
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
    values: np.ndarray
    """A row per candidate and a column per signal."""
    is_right: np.ndarray


def collect_choices(trees: Path, cases: list[Case]) -> list[Choice]:
    return [
        choice for index, own in by_tree(trees, cases) for case in own for choice in _choices(index, case)
    ]


def fit(choices: list[Choice], without: Collection[str] = ()) -> dict[str, float]:
    free = np.array([name not in without and name not in SET_BY_HAND for name in SIGNAL_NAMES])
    weights = np.array([SET_BY_HAND.get(name, 0.0) * (name not in without) for name in SIGNAL_NAMES])
    for _ in range(NEWTON_STEPS):
        gradient, curvature = RIDGE * weights, RIDGE * np.eye(len(weights))
        for case, values, is_right in choices:
            scores = values @ weights
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            wanted = chances * is_right / (chances @ is_right)
            mean = chances @ values
            gradient += IMPORTANCE[case.set] * (mean - wanted @ values)
            curvature += IMPORTANCE[case.set] * ((values.T * chances) @ values - np.outer(mean, mean))
        step = np.linalg.solve(curvature[np.ix_(free, free)], gradient[free])
        # A full step from far away overshoots.
        weights[free] -= step / max(1.0, np.abs(step).max())
    return {name: round(float(weight), 2) for name, weight in zip(SIGNAL_NAMES, weights, strict=True)}


def _choices(index: Index, case: Case) -> list[Choice]:
    evidence = Evidence(index, "source", parse_query(case.task.query), ["source"])
    files = {file.id: file.path in case.task.files for file in evidence.files.values()}
    found = [_choice(case, files, {signal.__name__: signal(evidence) for signal in FILE_SIGNALS})]
    for file in filter(files.get, files):
        symbols = evidence.symbols_of({file})
        rights = {symbol.id: f"{symbol.path}::{symbol.qualified}" in case.task.symbols for symbol in symbols}
        found.append(_choice(case, rights, {s.__name__: s(evidence, symbols) for s in SYMBOL_SIGNALS}))
    return [choice for choice in found if choice.is_right.any()]


def _choice(case: Case, candidates: dict[int, bool], signals: dict[str, dict[int, float]]) -> Choice:
    values = [[signals.get(name, {}).get(key, 0.0) for name in SIGNAL_NAMES] for key in candidates]
    return Choice(case, np.array(values), np.array(list(candidates.values())))
