"""Print the classifier's accuracy on the labelled prompts, and its cost in a fresh process.

python bench/classify.py
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from sg_ide.context.classify import KINDS, classify

PROMPTS = Path(__file__).parent / "prompts"
RUNS = 15
TIMED = {
    "English": "why does the importer crash on empty files?",
    "Spanish": "el botón de guardar no hace nada",
    "200 KB paste": "what is going on here?\n" + "the worker picked up another job and finished it\n" * 4200,
}
# The hook has loaded these modules before it classifies.
TIMER = """
import functools, json, sqlite3, sys, time, typing
started = time.process_time()
import sg_ide.context
prompt = sys.stdin.buffer.read().decode()
before = time.process_time()
from sg_ide.context.classify import classify
classify(prompt)
print(time.process_time() - before, started)
"""


class Outcome(NamedTuple):
    kind: str
    guess: str
    language: str
    follow_up: bool
    guessed_follow_up: bool


def read_prompts(name: str) -> list[dict[str, str]]:
    return [json.loads(line) for line in (PROMPTS / f"{name}.jsonl").read_bytes().splitlines()]


def outcomes(name: str) -> list[Outcome]:
    pairs = [(row, classify(row["prompt"])) for row in read_prompts(name)]
    return [
        Outcome(row["kind"], found.kind, row["language"], bool(row["follow_up"]), found.follow_up)
        for row, found in pairs
    ]


def report(name: str) -> None:
    results = outcomes(name)
    groups = {"all": results, "not English": [result for result in results if result.language != "en"]}
    groups |= {kind: [result for result in results if result.kind == kind] for kind in KINDS}
    print(name)
    for label, group in groups.items():
        _print_share(label, [result.guess == result.kind for result in group])
    _print_share("work as chat", [result.guess == "chat" for result in results if result.kind != "chat"])
    _print_share("follow-ups found", [result.guessed_follow_up for result in results if result.follow_up])
    _print_share("false follow-ups", [result.guessed_follow_up for result in results if not result.follow_up])


def report_cost() -> None:
    print(f"import and one call, median CPU time of {RUNS} processes")
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        for label, prompt in TIMED.items():
            runs = [_time_once(prompt, environment) for _ in range(RUNS)]
            cost, start = map(statistics.median, zip(*runs, strict=True))
            print(f"  {label:18}{cost * 1000:.1f} ms, {cost / start:.2f} of starting Python")


def _time_once(prompt: str, environment: dict[str, str]) -> list[float]:
    output = subprocess.check_output([sys.executable, "-c", TIMER], input=prompt.encode(), env=environment)
    return [float(seconds) for seconds in output.split()]


def _print_share(label: str, flags: list[bool]) -> None:
    print(f"  {label:18}{sum(flags) / len(flags):6.1%}  {sum(flags)}/{len(flags)}")


if __name__ == "__main__":
    report("development")
    report("held_out")
    report_cost()
