"""Sections of Markdown documents, and recorded decisions, as items."""

from collections.abc import Iterable
from itertools import pairwise

from sg_ide.index.matching import best_matches
from sg_ide.masking import mask_secrets
from sg_ide.memory.constraints import CONFIRMATION, list_constraints
from sg_ide.memory.decisions import DECISIONS_PATH, Decision
from sg_ide.memory.log import checksum
from sg_ide.memory.markdown import blocks, split_lines
from sg_ide.quoting import fence, single_line
from sg_ide.runtime.budget import within
from sg_ide.runtime.items import Item

MAX_MATCHES = 3
MAX_SECTIONS = 12
DECISION_CHARS = 700
_FRAME_BYTES = 250


def section_items(path: str, text: str, prompt: str, room: int, *, only_matching: bool) -> list[Item]:
    """The sections that match the prompt first. Where none does, the document from its start."""
    text = mask_secrets(text)
    lines = split_lines(text)
    parts = list(blocks(text))
    starts = sorted({0, *(block.start for block in parts if block.kind == "heading")})
    silent = {n for b in parts if b.kind in ("heading", "comment") for n in range(b.start, b.end)}
    spans = [
        (start, end)
        for start, end in pairwise([*starts, len(lines)])
        if any(lines[number].strip() and number not in silent for number in range(start, end))
    ]
    matches = best_matches(prompt, ["".join(lines[start:end]) for start, end in spans], MAX_MATCHES)
    rest = [] if matches and only_matching else [at for at in range(len(spans)) if at not in matches]
    items = [
        _section_item(path, lines, spans[at], room, "matches the prompt" if at in matches else "routed")
        for at in (matches + rest)[:MAX_SECTIONS]
    ]
    return within(filter(None, items), room)


def decision_items(root: str, decisions: Iterable[Decision], reason: str) -> list[Item]:
    """Without the confirmations of constraints that have since been removed."""
    standing = {CONFIRMATION + constraint.scoped_text for constraint in list_constraints(root)}
    items = []
    for decision in decisions:
        if decision.text in standing or not decision.text.startswith(CONFIRMATION):
            text = single_line(mask_secrets(decision.dated_text), DECISION_CHARS)
            version = checksum(text)
            label = f"{DECISIONS_PATH} {single_line(text, 50)}"
            items.append(Item("decisions", f"decision {version}", text, reason, "", version, label))
    return items


def _section_item(path: str, lines: list[str], span: tuple[int, int], room: int, reason: str) -> Item | None:
    start, end = span
    whole = "".join(lines[start:end]).rstrip()
    shown = whole.encode()[: max(0, room - _FRAME_BYTES)].decode(errors="ignore")
    if not shown:
        return None
    if shown != whole:
        shown = f"{shown.rpartition(' ')[0] or shown} …"
    title = single_line(lines[start].strip("# \r\n"), 60)
    location = f"{single_line(path, 150)}:{start + 1}-{start + len(split_lines(whole))}"
    text = f"{location}\n{fence(shown, 'markdown')}"
    version = checksum(whole)
    return Item("documents", f"{path} {title} {version}", text, reason, path, version, f"{location} {title}")
