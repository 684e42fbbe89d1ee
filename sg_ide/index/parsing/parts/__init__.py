"""The named parts of an application that are not code: selectors, tables, services and the like."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

from sg_ide.index.facts import NO_OWNER, Definition, PartKind, part_name
from sg_ide.index.parsing.parts.cuts import Stretch
from sg_ide.index.parsing.parts.forms import FORMS, PartForm

MAX_PARTS = 5_000
"""A file with more is left to its windows."""
MAX_NAME = 200
MAX_SIGNATURE = 120

Placed = tuple[int, int, PartKind, str]
"""The first and last line, the kind and the name."""


def find_parts(path: str, text: str, definitions: list[Definition]) -> list[Definition]:
    """What goes after the file's own `definitions`, each part inside the innermost that holds it."""
    lowered = f"/{path.lower()}"
    forms = _forms_of(lowered.rpartition("/")[2].rpartition(".")[2])
    found = [
        (form.kind, stretch)
        for form in forms
        if not form.paths or re.search(form.paths, lowered)
        for stretch in form.cut(path, text)
    ]
    if not found or len(found) > MAX_PARTS:
        return []
    lines = text.split("\n")
    holders = [NO_OWNER] * (len(lines) + 1)
    every = list(definitions)
    for position, each in enumerate(definitions):
        holders[each.start_line : each.end_line + 1] = [position] * (each.end_line + 1 - each.start_line)
    for first, last, kind, name in _joined(_by_line(found, text), lines):
        parent = holders[first]
        # Two on one line are neighbours.
        while parent != NO_OWNER and (every[parent].end_line < last or _is_twin(every[parent], first, kind)):
            parent = every[parent].parent
        holders[first : last + 1] = [len(every)] * (last + 1 - first)
        signature = lines[first - 1].strip().rstrip(" {,")
        if len(signature) > MAX_SIGNATURE:  # Half of a token would no longer be recognised and masked.
            signature = signature[:MAX_SIGNATURE].rpartition(" ")[0] + "…"
        every.append(Definition(part_name(kind, name), name, kind, first, last, signature, "", parent))
    return every[len(definitions) :]


@cache
def _forms_of(extension: str) -> list[PartForm]:
    return [form for form in FORMS if extension in form.extensions.split()]


def _is_twin(other: Definition, first: int, kind: PartKind) -> bool:
    return other.kind == kind and other.start_line == other.end_line == first


def _by_line(found: list[tuple[PartKind, Stretch]], text: str) -> list[Placed]:
    starts = [0, *(newline.end() for newline in re.finditer("\n", text))]
    placed = {
        (bisect_right(starts, start), bisect_right(starts, end - 1), kind, name[:MAX_NAME])
        for kind, (name, start, end) in found
    }
    return sorted(placed, key=lambda each: (each[0], -each[1], each[3]))


def _joined(parts: list[Placed], lines: list[str]) -> Iterator[Placed]:
    """A run of statements about one table is one part."""
    held = parts[0]
    for part in parts[1:]:
        is_same_table = part[2:] == held[2:] and part[2] == "table"
        if is_same_table and all(line.strip()[:2] in ("", "--") for line in lines[held[1] : part[0] - 1]):
            held = held[0], max(held[1], part[1]), held[2], held[3]
        else:
            yield held
            held = part
    yield held
