"""Fit the forecast's two logistic regressions."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from sg_ide.context.predict import Signs, promise_signs

RIDGE = 3.0
NEWTON_STEPS = 30
# The recorded conversations start from a clean tree, so none can show what a person's own changes are worth.
SET_BY_HAND = {"uncommitted": 2.5}


class Example(NamedTuple):
    turn: Any
    """The harness's record of the turn, with `repo`, `known`, `opened` and `edited`."""
    turn_signs: Signs
    files: dict[str, Signs]


class Table:
    """The examples as matrices."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.repos = np.array([example.turn.repo for example in examples])
        self.turn_names = sorted({name for example in examples for name in example.turn_signs})
        file_names = sorted({name for e in examples for signs in e.files.values() for name in signs})
        self.names = file_names + self.turn_names
        self.turns = _matrix([example.turn_signs for example in examples], self.turn_names)
        self.turn_of = np.array([at for at, example in enumerate(examples) for _ in example.files])
        own = _matrix([signs for example in examples for signs in example.files.values()], file_names)
        self.files = np.hstack([own, self.turns[self.turn_of]])
        self.is_opened = np.array([path in e.turn.opened for e in examples for path in e.files])
        self.needs_file = np.array([bool(set(e.turn.opened) - set(e.turn.known)) for e in examples])
        self._ends = np.cumsum([len(example.files) for example in examples])[:-1]

    def fit(self, turns: np.ndarray, without: Collection[str] = ()) -> tuple[Signs, Signs]:
        """The file weights and the turn weights, from the turns that the mask marks."""
        rows = (turns & self.needs_file)[self.turn_of]
        by_file = _regression(self.files[rows], self.is_opened[rows], self.names, without)
        values, names = self._turn_values(by_file)
        return by_file, _regression(values[turns], self.needs_file[turns], names, without)

    def chances(self, by_file: Signs, by_turn: Signs) -> np.ndarray:
        values, names = self._turn_values(by_file)
        return _chances(self.files, self.names, by_file) * _chances(values, names, by_turn)[self.turn_of]

    def held_out_chances(self, folds: int, without: Collection[str] = ()) -> np.ndarray:
        repos, chances = sorted(set(self.repos)), np.zeros(len(self.files))
        for fold in range(folds):
            is_left_out = np.isin(self.repos, repos[fold::folds])
            rows = is_left_out[self.turn_of]
            chances[rows] = self.chances(*self.fit(~is_left_out, without))[rows]
        return chances

    def loss(self, chances: np.ndarray) -> float:
        return float(-np.log(np.where(self.is_opened, chances, 1 - chances)).sum())

    def _turn_values(self, by_file: Signs) -> tuple[np.ndarray, list[str]]:
        chances = np.split(_chances(self.files, self.names, by_file), self._ends)
        promises = [promise_signs(each.tolist()) for each in chances]
        names = list(promises[0])
        return np.hstack([self.turns, _matrix(promises, names)]), self.turn_names + names


def _regression(values: np.ndarray, is_true: np.ndarray, names: list[str], without: Collection[str]) -> Signs:
    free = [at for at, name in enumerate(names) if name not in without and name not in SET_BY_HAND]
    given = _logits(values, names, SET_BY_HAND)
    values, weights = values[:, free], np.zeros(len(free))
    ridge = np.diag([0.01 if names[at] == "base" else RIDGE for at in free])
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-(values @ weights.astype(np.float32) + given)))
        gradient = values.T @ (chances - is_true) + ridge @ weights
        step = np.linalg.solve((values.T * (chances * (1 - chances))) @ values + ridge, gradient)
        weights -= step
        if np.abs(step).max() < 0.01:
            break
    return {names[at]: round(float(weight), 2) for at, weight in zip(free, weights, strict=True)}


def _chances(values: np.ndarray, names: list[str], weights: Signs) -> np.ndarray:
    return 1 / (1 + np.exp(-_logits(values, names, SET_BY_HAND | weights)))


def _logits(values: np.ndarray, names: list[str], weights: Signs) -> np.ndarray:
    return values @ np.array([weights.get(name, 0.0) for name in names], dtype=np.float32)


def _matrix(rows: Sequence[Signs], names: list[str]) -> np.ndarray:
    return np.array([[row.get(name, 0.0) for name in names] for row in rows], dtype=np.float32)
