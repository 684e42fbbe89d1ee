"""Refit the forecast on recorded conversations, and score each repository with weights from the others."""

import argparse
import tempfile
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from conversations import load_harness, read_records, turns_of
from forecast_fit import SET_BY_HAND, Example, Table

from sg_ide.context import gather
from sg_ide.context.predict import Forecast, Signs, candidates, weights
from sg_ide.context.predict.signals import turn_signs
from sg_ide.context.predict.situation import Situation

ABLATION_FOLDS = 4
BANDS = (0.02, 0.05, 0.15, 0.3, 0.5, 0.7, 1.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harness", type=Path, help="the replay script that plays and scores conversations")
    parser.add_argument("conversations", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--ablate", action="store_true", help="show the held-out loss without each signal")
    parser.add_argument("--work", type=Path, help="keep the checkouts and indexes in this folder")
    args = parser.parse_args()
    harness, records = load_harness(args.harness), read_records(args.conversations)
    with tempfile.TemporaryDirectory() as scratch:
        work = args.work or Path(scratch)
        table = Table(list(collect(turns_of(harness, records, args.clones, work))))
        write_weights(*table.fit(np.ones(len(table.repos), dtype=bool)))
        turns = []
        for repo, own in groupby(records, lambda record: record["repo"]):
            by_file, weights.TURN_WEIGHTS = table.fit(table.repos != repo)
            weights.FILE_WEIGHTS = by_file | SET_BY_HAND
            turns += turns_of(harness, list(own), args.clones, work)
    for title, chosen in (
        ("all turns", turns),
        ("after the first prompt", [t for t in turns if t.number > 1]),
    ):
        print(title, harness.score(list(map(vars, chosen))))
    print_calibration(table)
    if args.ablate:
        print_ablation(table)


def collect(turns: Iterator[Any]) -> Iterator[Example]:
    """Our own guesses are no evidence, so the weights in use do not change what is collected."""
    seen: list[tuple[Signs, dict[str, Signs]]] = []

    def note_signs(now: Situation) -> Forecast:
        files = candidates(now)
        seen.append((turn_signs(now, files), files))
        return 0.0, []

    with patch.object(gather, "forecast", note_signs):
        for turn in turns:
            yield from (Example(turn, *signs) for signs in seen[-1:])
            seen.clear()


def write_weights(by_file: Signs, by_turn: Signs) -> None:
    lines = ['"""The forecast\'s weights, as written by bench/predict.py."""', ""]
    for name, table in (("FILE_WEIGHTS", by_file | SET_BY_HAND), ("TURN_WEIGHTS", by_turn)):
        lines += [f"{name} = {{", *(f'    "{sign}": {weight},' for sign, weight in table.items()), "}"]
    Path(weights.__file__).write_text("\n".join([*lines, ""]), encoding="utf-8")


def print_calibration(table: Table) -> None:
    chances = table.held_out_chances(len(set(table.repos)))
    print("\n| Chance | Files | Mean chance | Opened |\n|---|--:|--:|--:|")
    for low, high in pairwise(BANDS):
        rows = (chances > low) & (chances <= high)
        cells = f"{rows.sum():,} | {chances[rows].mean():.2f} | {table.is_opened[rows].mean():.2f}"
        print(f"| {low:.2f} to {high:.2f} | {cells} |")


def print_ablation(table: Table) -> None:
    whole = table.loss(table.held_out_chances(ABLATION_FOLDS))
    names = [name for name in table.names if name != "base" and name not in SET_BY_HAND]
    losses = {name: table.loss(table.held_out_chances(ABLATION_FOLDS, [name])) - whole for name in names}
    print(f"\nThe held-out log loss is {whole:,.0f}. Without one signal it rises by:")
    print(", ".join(f"`{name}` {losses[name]:.0f}" for name in sorted(losses, key=losses.get, reverse=True)))


if __name__ == "__main__":
    main()
