"""Fit the classifier's weights to the development prompts.

python bench/classify_fit.py             rewrite sg_ide/runtime/classify/weights.txt
python bench/classify_fit.py --validate  cross-validate and list the misses; writes nothing
"""

import argparse
import json
import math
import random
from collections import Counter
from pathlib import Path

from sg_ide.runtime import classify as package
from sg_ide.runtime.classify import KINDS, Observation, Weights, best_kind, observe

DEVELOPMENT = Path(__file__).parent / "prompts" / "development.jsonl"
WEIGHTS = Path(package.__file__).parent / "weights.txt"

EPOCHS = 30
RATE = 0.25
DECAY = 0.004
DROPOUT = 0.25  # hiding features at random makes each cue carry weight alone
MIN_PROMPTS = 2
MIN_WEIGHT = 0.15
FOLDS = 5

Example = tuple[Observation, str]


def fit(examples: list[Example]) -> Weights:
    """Multinomial logistic regression by seeded stochastic gradient descent."""
    counts = Counter(name for seen, _ in examples for name in seen.features)
    weights = {name: [0.0] * len(KINDS) for name, count in counts.items() if count >= MIN_PROMPTS}
    chance = random.Random(0)
    for epoch in range(EPOCHS):
        for seen, kind in chance.sample(examples, len(examples)):
            names = [name for name in seen.features if name in weights and chance.random() > DROPOUT]
            if names and kind in seen.kinds:
                _step([weights[name] for name in names], seen, kind, RATE * (1 - epoch / EPOCHS))
    return {name: row for name, row in weights.items() if name == "always" or max(map(abs, row)) >= MIN_WEIGHT}


def _step(rows: list[list[float]], seen: Observation, kind: str, rate: float) -> None:
    odds = [math.exp(sum(column)) for column in zip(*rows, strict=True)][: len(seen.kinds)]
    total = sum(odds)
    for at, candidate in enumerate(seen.kinds):
        error = (candidate == kind) - odds[at] / total
        for row in rows:
            row[at] += rate * (error - DECAY * row[at])


def validate(prompts: list[str], examples: list[Example]) -> None:
    misses = 0
    for fold in range(FOLDS):
        weights = fit([example for at, example in enumerate(examples) if at % FOLDS != fold])
        for prompt, (seen, kind) in zip(prompts[fold::FOLDS], examples[fold::FOLDS], strict=True):
            if (guess := best_kind(seen, weights)) != kind:
                misses += 1
                print(f"{kind} taken for {guess}: {prompt[:110]!r}")
    print(f"{1 - misses / len(examples):.1%} of {len(examples)} in {FOLDS}-fold cross-validation")


def render(weights: Weights) -> str:
    lines = [f"# Written by bench/classify_fit.py. A feature, then tenths for: {' '.join(KINDS)}"]
    lines += [f"{name}\t{' '.join(str(round(10 * cell)) for cell in weights[name])}" for name in sorted(weights)]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--validate", action="store_true")
    rows = [json.loads(line) for line in DEVELOPMENT.read_bytes().splitlines()]
    examples = [(observe(row["prompt"]), row["kind"]) for row in rows]
    if parser.parse_args().validate:
        validate([row["prompt"] for row in rows], examples)
    else:
        WEIGHTS.write_text(render(fit(examples)), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
