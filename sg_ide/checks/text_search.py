"""The lines that match the patterns of `forbid-text`, in bounded time."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence

from sg_ide.errors import SgError

SECONDS_PER_PATTERN = 1.0
"""And as much again for each of these many characters."""
CHARS_PER_SECOND = 2_000_000
PROBE_REPEATS = 60

_WORKER = os.path.join(os.path.dirname(__file__), "pattern_worker.py")

TextSearch = tuple[str, Sequence[str]]
"""A pattern, and the texts to search for it."""


def matching_lines(searches: Sequence[TextSearch]) -> list[list[list[int]] | None]:
    """For each search the line numbers in each of its texts, or None if it took too long."""
    positions = {text: at for at, text in enumerate({text for _, texts in searches for text in texts})}
    if not positions:
        return [[] for _ in searches]
    seconds = SECONDS_PER_PATTERN + sum(map(len, positions)) / CHARS_PER_SECOND
    jobs = [(pattern, [positions[text] for text in texts]) for pattern, texts in searches]
    found: list[list[list[int]] | None] = []
    while len(found) < len(jobs):
        worker = subprocess.run(
            [sys.executable, "-I", "-S", "-W", "ignore", _WORKER],
            input=json.dumps([seconds, list(positions), jobs[len(found) :]]).encode(),
            capture_output=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        if worker.returncode and b"Timeout (" not in worker.stderr:
            cause = worker.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise SgError(f"The search for forbidden text failed: {cause}")
        found += map(json.loads, worker.stdout.split(b"\n")[:-1])
        found += [None] * (len(found) < len(jobs))
    return found


def refuse_runaway(pattern: str) -> None:
    """Refuse a pattern that a short line made of its own pieces is enough to stall."""
    literals = re.findall(r"(?:\\\W|[^\\()\[\]{}*+?|^$])+", re.sub(r"\\\w|\(\?\W?", "|", pattern))
    words = list(dict.fromkeys(re.sub(r"\\(.)", r"\1", literal) for literal in literals))[:12]
    units = dict.fromkeys([*"aA0 .", "a ", *words, *"".join(words)[:40]])
    lines = (start + unit * PROBE_REPEATS + "\0" for start in ("", *words[:2]) for unit in units)
    if matching_lines([(pattern, ["\n".join(lines)])]) == [None]:
        fix = "Look for a repeat inside a repeat, as in (a+)+, or for alternatives that overlap."
        raise SgError(f"`{pattern}` takes too long on some short lines.", fix)
