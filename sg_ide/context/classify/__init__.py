"""What kind of work a prompt asks for: prose -> cues -> clause grammar -> features -> weights."""

from typing import Literal, get_args

from sg_ide.context.classify.conversation import is_follow_up, may_be_chat
from sg_ide.context.classify.features import Features, find_features
from sg_ide.context.classify.grammar import read_clause
from sg_ide.context.classify.prose import read_prose
from sg_ide.context.classify.vocabulary import is_english, read_data
from sg_ide.records import NamedTuple

PromptKind = Literal["debug", "test", "review", "explain", "decision", "architecture", "general", "chat"]
KINDS: tuple[PromptKind, ...] = get_args(PromptKind)

_MAX_EVIDENCE = 3

KindWeights = dict[str, list[float]]


class Classification(NamedTuple):
    kind: PromptKind
    evidence: tuple[str, ...]
    follow_up: bool


class Observation(NamedTuple):
    features: Features
    kinds: tuple[PromptKind, ...]  # those that the rules allow
    follow_up: bool


def classify(prompt: str) -> Classification:
    seen = observe(prompt)
    weights = _weights_of(seen.features)
    kind = best_kind(seen, weights)
    return Classification(kind, _evidence(seen.features, weights, kind), seen.follow_up and kind != "chat")


def observe(prompt: str) -> Observation:
    prose = read_prose(prompt)
    english = is_english([word for clause in prose.clauses for word in clause.words])
    readings = [read_clause(clause, english) for clause in prose.clauses]
    kinds = KINDS if may_be_chat(prose, readings) else KINDS[:-1]
    return Observation(find_features(prose, readings, english), kinds, is_follow_up(prose, readings))


def best_kind(seen: Observation, weights: KindWeights) -> PromptKind:
    rows = [weights[name] for name in seen.features if name in weights]
    scores = dict(zip(KINDS, map(sum, zip(*rows, strict=True)), strict=True))
    return max(seen.kinds, key=scores.__getitem__)


def _weights_of(features: Features) -> KindWeights:
    # A process classifies one prompt, so finding its few rows is cheaper than parsing them all.
    table = read_data("weights.txt")
    weights = {}
    for name in features:
        if (start := table.find(f"\n{name}\t") + 1) > 0:
            row = table[start + len(name) : table.index("\n", start)]
            weights[name] = [float(cell) for cell in row.split()]
    return weights


def _evidence(features: Features, weights: KindWeights, kind: PromptKind) -> tuple[str, ...]:
    support: dict[str, float] = {}
    for name, row in weights.items():
        support[features[name]] = support.get(features[name], 0) + row[KINDS.index(kind)]
    cues = sorted((cue for cue in support if cue and support[cue] > 0), key=lambda cue: -support[cue])
    strong = [cue for cue in cues[:_MAX_EVIDENCE] if support[cue] * 4 >= support[cues[0]]]
    return tuple(strong) or ("no cue for another kind",)
