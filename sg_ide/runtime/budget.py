"""Fit items into a budget, whole or not at all, and replace what was sent before with pointers."""

from collections.abc import Iterable, Sequence

from sg_ide.runtime.items import Item, rendered_size
from sg_ide.runtime.recall import Recall

# An excerpt is sent again when the new one shows this much more of the same code.
FULLER_EXCERPT = 1.6
MAX_LINE_POINTERS = 3

_LINE_SECTIONS = ("candidates", "callers", "tests")


def within(items: Iterable[Item], room: int) -> list[Item]:
    """The items that fit in `room` bytes, taken in order."""
    taken = []
    for item in items:
        if item.size <= room:
            taken.append(item)
            room -= item.size
    return taken


def fit(kept: Sequence[Item], offered: Sequence[Item], budget: int) -> list[Item]:
    """`kept`, and then as many of `offered` as leave the whole text within `budget` bytes."""
    items = [*kept, *within(offered, budget - rendered_size(kept))]
    # Headings and fences take room too.
    while len(items) > len(kept) and rendered_size(items) > budget:
        items.pop()
    return items


def without_repeats(items: Iterable[Item], recall: Recall) -> list[Item]:
    """The room that a pointer saves stays empty: filling it would send ever worse matches."""
    marked = [item._replace(is_pointer=_was_sent(item, recall)) for item in items]
    # A repeated signature is worth a pointer only where no code says what the prompt is about.
    has_code = any(item.section == "code" for item in marked)
    named = [item for item in marked if item.section == "candidates" and not has_code][:MAX_LINE_POINTERS]
    return [
        item._replace(label="") if item.section in _LINE_SECTIONS and item not in named else item
        for item in marked
    ]


def _was_sent(item: Item, recall: Recall) -> bool:
    if not item.version:
        return False
    if item.section in _LINE_SECTIONS:
        copies = [recall.sent(item.key), recall.sent(item.key.partition(" ")[2])]
        return any(copy and copy.version == item.version for copy in copies)
    copy = recall.sent(item.key)
    return bool(copy and copy.version == item.version and item.size <= copy.size * FULLER_EXCERPT)
