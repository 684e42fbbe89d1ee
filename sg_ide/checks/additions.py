"""Of the places that break a rule, those which a change has added."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from sg_ide.checks.file_edits import FileEdit

CONTEXT_WIDTHS = (12, 6, 3)
RENAME_SHARE = 0.5
MAX_RENAME_CANDIDATES = 200


class Hit(NamedTuple):
    line: int
    identity: str = ""
    """Set where the same thing anywhere in the file is the same hit, as an import is."""


class FileHits(NamedTuple):
    before: list[Hit]
    after: list[Hit]


def added_lines(edits: Sequence[FileEdit], hits: Mapping[str, FileHits]) -> Iterator[tuple[str, int]]:
    """Each old hit excuses one new hit: its own line, wherever that has moved, or that line rewritten."""
    files = {edit.path: _Unpaired(edit, hits[edit.path]) for edit in edits if edit.path in hits}
    deleted = [file for file in files.values() if file.edit.after is None and file.old]
    for file in files.values():
        if file.edit.before is None and file.new:
            file.take_over_if_renamed(deleted[:MAX_RENAME_CANDIDATES])
        file.pair_within()
    moved = Counter(file.old_lines[hit.line - 1] for file in files.values() for hit in file.old)
    for path, file in files.items():
        for hit in file.new:
            moved[file.new_lines[hit.line - 1]] -= 1
            if moved[file.new_lines[hit.line - 1]] < 0:
                yield path, hit.line


def first_changed_line(edit: FileEdit) -> int:
    old, new = (edit.before or "").split("\n"), (edit.after or "").split("\n")
    pairs = enumerate(zip(old, new, strict=False), start=1)
    return next((number for number, (was, now) in pairs if was != now), min(len(old), len(new)))


class _Unpaired:
    """The hits in one file that have no partner on the other side yet."""

    def __init__(self, edit: FileEdit, hits: FileHits) -> None:
        self.edit, self.old, self.new = edit, hits.before, hits.after
        self.old_lines, self.new_lines = _lines(edit.before), _lines(edit.after)

    def take_over_if_renamed(self, deleted: Sequence["_Unpaired"]) -> None:
        lines = set(self.new_lines)
        for other in deleted:
            if other.old and len(lines.intersection(other.old_lines)) >= RENAME_SHARE * len(lines):
                self.old, self.old_lines, other.old = other.old, other.old_lines, []
                return

    def pair_within(self) -> None:
        lines = self.old_lines, self.new_lines
        # Of equal lines, the old one is that whose surroundings are the same. A diff can mistake that.
        for width in CONTEXT_WIDTHS:
            self._pair(partial(_in_context, lines, width))
        if not (self.old and self.new):
            return
        # Unchanged lines share a place, and so do all the lines of one hunk.
        places: tuple[list[Hashable], list[Hashable]] = [], []
        for tag, start, end, new_start, new_end in SequenceMatcher(
            None, self.old_lines, self.new_lines
        ).get_opcodes():
            for side, length in zip(places, (end - start, new_end - new_start), strict=True):
                side += range(start, end) if tag == "equal" else [(start, new_start)] * length
        self._pair(lambda side, hit: (places[side][hit.line - 1], lines[side][hit.line - 1], hit.identity))
        self._pair(lambda side, hit: hit.identity or lines[side][hit.line - 1])
        self._pair(lambda side, hit: hit.identity or places[side][hit.line - 1])

    def _pair(self, key: Callable[[int, Hit], Hashable]) -> None:
        waiting: dict[Hashable, list[Hit]] = {}
        for hit in self.old:
            waiting.setdefault(key(0, hit), []).append(hit)
        self.new = [
            hit for hit in self.new if not ((partners := waiting.get(key(1, hit))) and partners.pop())
        ]
        self.old = [hit for partners in waiting.values() for hit in partners]


def _in_context(lines: tuple[list[str], list[str]], width: int, side: int, hit: Hit) -> Hashable:
    at = hit.line - 1
    return hit.identity, *lines[side][max(at - width, 0) : at + width + 1], min(at, width)


def _lines(text: str | None) -> list[str]:
    return ["".join(line.split()) for line in (text or "").split("\n")]
