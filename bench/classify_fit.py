"""Fit the classifier's weights to the development prompts.

python bench/classify_fit.py             rewrite sg_ide/context/classify/weights.txt
python bench/classify_fit.py --validate  cross-validate and list the misses; writes nothing
"""

import argparse
import json
import math
import random
from collections import Counter
from itertools import product
from pathlib import Path

from sg_ide.context import classify as package
from sg_ide.context.classify import KINDS, Observation, Weights, best_kind, observe

DEVELOPMENT = Path(__file__).parent / "prompts" / "development.jsonl"
WEIGHTS = Path(package.__file__).parent / "weights.txt"

EPOCHS = 20
RATE = 0.1
DECAY = 0.04
DROPOUT = 0.25  # hiding features at random makes each cue carry weight alone
MIN_PROMPTS = 2
MIN_WEIGHT = 0.2
FOLDS = 5

# What each cue means before any prompt is seen. Weights start here and are pulled back here,
# so a cue keeps its sense in combinations that the development prompts lack.
PRIOR = 1.5
PRIORS = {
    "debug": """
        failing-tests failure trouble main:fix head:fix main:probe cue:fails cue:broken cue:bug
        cue:expected shape:sentence cue:cause question/cause question/fails question/broken question/odd
        why>fails failure+question statement/not why>not question&trouble cue:fix condition/fails
        statement/odd why>doesnt why>odd why>acts background/expected
    """,
    "test": """
        main:test main:mock head:mock object:tests change.object:tests change/tests cue:tests cue:test
        write>test object:framework
    """,
    "review": """
        main:review head:review main:check cue:review cue:changes cue:flaws question/sound inspect/flaws
        change.object:review change.object:changes object:review opinion>changes
    """,
    "explain": """
        main:explain head:explain main:how main:what main:where main:howto main:find main:whether
        main:tell cue:overview question/works
    """,
    "decision": """
        cue:chose question/chose cue:rationale main:past main:whychose head:whychose cue:past why>we
        why>instead why>past why>tech
    """,
    "architecture": """
        main:design head:design main:migrate head:migrate main:plan main:advice head:advice
        question/plan reshape/into cue:structure reshape/structure reshape/parts reshape/wide
        reshape/tech change/structure cue:migrate cue:design
    """,
    "general": """
        always main:write main:edit main:resume main:run shape:wish statement/should shape:phrase
        shape:unread reshape/thing
    """,
    "chat": """
        always cue:social main:opinion
    """,
}

Example = tuple[Observation, str]


def fit(examples: list[Example]) -> Weights:
    """Multinomial logistic regression by seeded stochastic gradient descent."""
    counts = Counter(name for seen, _ in examples for name in seen.features)
    names = [name for name, count in counts.items() if count >= MIN_PROMPTS]
    priors = {name: _prior(name) for name in (*names, *" ".join(PRIORS.values()).split())}
    weights = {name: list(row) for name, row in priors.items()}
    chance = random.Random(0)
    for epoch in range(EPOCHS):
        for seen, kind in chance.sample(examples, len(examples)):
            names = [name for name in seen.features if name in weights and chance.random() > DROPOUT]
            if names and kind in seen.kinds:
                rate = RATE * (1 - epoch / EPOCHS)
                errors = _errors([weights[name] for name in names], seen, kind)
                for name, (at, error) in product(names, enumerate(errors)):
                    weights[name][at] += rate * (error - DECAY * (weights[name][at] - priors[name][at]))
    return {
        name: row for name, row in weights.items() if name == "always" or max(map(abs, row)) >= MIN_WEIGHT
    }


def _prior(name: str) -> list[float]:
    return [PRIOR * (name in PRIORS[kind].split()) for kind in KINDS]


def _errors(rows: list[list[float]], seen: Observation, kind: str) -> list[float]:
    odds = [math.exp(sum(column)) for column in zip(*rows, strict=True)][: len(seen.kinds)]
    return [(candidate == kind) - odd / sum(odds) for candidate, odd in zip(seen.kinds, odds, strict=True)]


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
    lines += [
        f"{name}\t{' '.join(str(round(10 * cell)) for cell in weights[name])}" for name in sorted(weights)
    ]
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
