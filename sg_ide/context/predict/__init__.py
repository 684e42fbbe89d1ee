"""The chance that the agent opens each file that it does not have, in the turn that a prompt starts.

It is the chance that the turn needs any new file, times the chance of this file if it does. Each is a
logistic regression; `bench/predict.py` fits them.
"""

import math
from collections.abc import Mapping

from sg_ide.context.predict import weights as fitted
from sg_ide.context.predict.signals import FILE_SIGNS, turn_signs
from sg_ide.context.predict.situation import Situation, strongest_paths
from sg_ide.records import NamedTuple

CANDIDATES_PER_SIGN = 20
# A sign this weak does not count towards their agreement.
FAINT = 0.1
MAX_GUESSES = 12
MAX_REASONS = 3
# Of a sign's part in the logit.
REASON_WORTH = 0.3
# Where the host shows us neither answers nor reads, the agent may well have the file already.
UNOBSERVED = 0.5

Signs = dict[str, float]


class Guess(NamedTuple):
    path: str
    chance: float
    reasons: tuple[str, ...]


Forecast = tuple[float, list[Guess]]
"""The chance that the turn needs any new file, and the files, the likeliest first."""


def forecast(now: Situation) -> Forecast:
    files = candidates(now)
    turn = turn_signs(now, files)
    shared = _weighed(turn, fitted.FILE_WEIGHTS)
    if_needed = {
        path: _logistic(shared + _weighed(signs, fitted.FILE_WEIGHTS)) for path, signs in files.items()
    }
    is_needed = _logistic(_weighed(turn | promise_signs(list(if_needed.values())), fitted.TURN_WEIGHTS))
    if now.recall.prompts and not now.recall.is_observed:
        is_needed *= UNOBSERVED
    best = strongest_paths(if_needed, MAX_GUESSES)
    return is_needed, [
        Guess(path, is_needed * chance, _reasons(files[path])) for path, chance in best.items()
    ]


def candidates(now: Situation) -> dict[str, Signs]:
    """The indexed files that some sign speaks for and that the agent does not have."""
    values = {name: signal(now) for name, (signal, _) in FILE_SIGNS.items()}
    paths = {path for scores in values.values() for path in strongest_paths(scores, CANDIDATES_PER_SIGN)}
    files: dict[str, Signs] = {
        path: {
            "is_doc": role == "doc",
            "is_example": role == "example",
            "size": math.log(10 + min(lines, 2_000)) / 7,
        }
        for path, role, lines in now.index.roles_and_lengths(paths - now.recall.open_files.keys())
        if role != "generated" or path in now.by_path or path in now.by_symbol
    }
    for name, scores in values.items():
        for path in scores.keys() & files.keys():
            files[path][name] = scores[path]
    for signs in files.values():
        signs["agreement"] = math.log1p(sum(signs[name] > FAINT for name in signs.keys() & FILE_SIGNS.keys()))
    return files


def promise_signs(chances: list[float]) -> Signs:
    """A turn is likelier to need a new file where good candidates stand ready."""
    return {"best_file": math.log(max([0.002, *chances])), "all_files": math.log(0.01 + sum(chances))}


def _reasons(signs: Signs) -> tuple[str, ...]:
    worth: dict[str, float] = {}
    for name in signs.keys() & FILE_SIGNS.keys():
        reason = FILE_SIGNS[name][1]
        worth[reason] = worth.get(reason, 0) + signs[name] * fitted.FILE_WEIGHTS.get(name, 0)
    best = strongest_paths(worth, MAX_REASONS)
    return tuple(reason for place, reason in enumerate(best) if not place or best[reason] >= REASON_WORTH)


def _weighed(signs: Signs, weights: Mapping[str, float]) -> float:
    return sum(value * weights.get(name, 0) for name, value in signs.items())


def _logistic(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))
