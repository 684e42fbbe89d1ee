"""Rank one shelf: the chance that a file is the one, times the chance of each symbol within it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

from sg_ide.index.schema import file_id_of
from sg_ide.index.store import Symbol
from sg_ide.records import NamedTuple
from sg_ide.retrieval.evidence import Evidence
from sg_ide.retrieval.file_signals import FILE_SIGNALS
from sg_ide.retrieval.scores import Scores
from sg_ide.retrieval.symbol_signals import SYMBOL_SIGNALS

MIN_FILES_OPENED = 12
# At 1, a file whose chance is spread over many symbols sinks; at 0, every file leads with its whole chance.
SPREAD_PENALTY = 0.5
REASON_VALUE = 0.3
MAX_REASONS = 2

Weights = Mapping[str, float]


class Ranked(NamedTuple):
    symbol: Symbol
    log_chance: float
    reasons: tuple[str, ...]


def rank_shelf(evidence: Evidence, weights: Weights, limit: int) -> list[Ranked]:
    by_file = {signal: signal(evidence) for signal in FILE_SIGNALS}
    file_scores = _weigh(evidence.files, {s.__name__: values for s, values in by_file.items()}, weights)
    opened = sorted(file_scores, key=lambda file: -file_scores[file])[: max(limit // 2, MIN_FILES_OPENED)]

    symbols = evidence.symbols_of(set(opened))
    by_symbol = {signal: signal(evidence, symbols) for signal in SYMBOL_SIGNALS}
    named_values = {signal.__name__: values for signal, values in by_symbol.items()}
    scores = _weigh([symbol.id for symbol in symbols], named_values, weights)
    baselines = _baselines(scores)

    def log_chance(symbol: Symbol) -> float:
        file = file_id_of(symbol.id)
        return file_scores[file] + scores[symbol.id] - baselines[file]

    def reasons(symbol: Symbol) -> tuple[str, ...]:
        file = file_id_of(symbol.id)
        found = [(SYMBOL_SIGNALS[s], values.get(symbol.id, 0)) for s, values in by_symbol.items()]
        found += [(FILE_SIGNALS[s], values.get(file, 0)) for s, values in by_file.items()]
        telling = dict.fromkeys(reason for reason, value in found if reason and value >= REASON_VALUE)
        return tuple(telling)[:MAX_REASONS]

    symbols.sort(key=lambda symbol: (-round(log_chance(symbol), 9), symbol.path, symbol.start_line))
    return [Ranked(symbol, log_chance(symbol), reasons(symbol)) for symbol in symbols[:limit]]


def _weigh(candidates: Iterable[int], signals: Mapping[str, Scores], weights: Weights) -> Scores:
    totals = dict.fromkeys(candidates, 0.0)
    for name, values in signals.items():
        weight = weights.get(name, 0.0)
        for key in values.keys() & totals.keys():
            totals[key] += weight * values[key]
    return totals


def _baselines(symbol_scores: Scores) -> Scores:
    """What to take from a file's symbol scores to make them logarithms of a chance within the file."""
    by_file: dict[int, list[float]] = defaultdict(list)
    for symbol, score in symbol_scores.items():
        by_file[file_id_of(symbol)].append(score)
    return {
        file: max(own) + SPREAD_PENALTY * math.log(sum(math.exp(score - max(own)) for score in own))
        for file, own in by_file.items()
    }
