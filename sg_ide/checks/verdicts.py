"""The violations that a change adds. The hook and `sg-ide check` both get them here."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from sg_ide.checks.additions import FileHits, Hit, added_lines, first_changed_line
from sg_ide.checks.file_edits import BINARY, TOO_LARGE, FileEdit
from sg_ide.checks.text_search import matching_lines
from sg_ide.errors import SgError
from sg_ide.index.exclusions import WIRED, file_content_reason
from sg_ide.index.parsing.languages import row_of
from sg_ide.index.source import MAX_FILE_BYTES
from sg_ide.memory import COPY_MARK, OUR_BLOCK
from sg_ide.memory.guards import ON_CODE, Guard
from sg_ide.repo import STATE_DIR

if TYPE_CHECKING:
    from sg_ide.checks.code_names import FileNames
    from sg_ide.index.linking.catalog import Catalog
    from sg_ide.index.store import Index

WAIVER = "sg-allow"
_WAIVER = rf"(?:#|//|/\*|--|;|%)[ \t*]*{WAIVER}(?:\((.{{1,200}}?)\))?:([^\n]*)"
_STRING = r"""("|')(?:\\.|(?!\1)[^\\])*+\1"""
_MAX_WAIVED_LINE_CHARS = 5_000
_HEADER_CHARS = 2_000


class Violation(NamedTuple):
    path: str
    line: int
    guard: Guard
    source: str
    """The line's text, which tells the violation again after it has moved. It is never shown."""
    waiver: str = ""
    """The reason, if a comment waives it."""


class Judge:
    def __init__(self, guards: Sequence[Guard], open_index: "Callable[[], Index | None]") -> None:
        self.problems: dict[str, None] = {}
        """What could not be checked, and so was let through."""
        self._guards = [guard for guard in guards if guard.kind in (*ON_CODE, "edit")]
        self._open_index = open_index
        self._names = lru_cache(maxsize=8)(self._read_names)
        self._catalog = lru_cache(self._open_catalog)

    def is_about(self, path: str) -> bool:
        return any(_applies(guard, path) for guard in self._guards)

    def added(self, comparisons: Sequence[Sequence[FileEdit]]) -> list[Violation]:
        """Those that are new in every comparison. A merge has one for each parent."""
        found = set(self._added(comparisons[0]))
        for edits in comparisons[1:] if found else ():
            found &= set(self._added(edits))
        return sorted(found)

    def _added(self, edits: Sequence[FileEdit]) -> Iterator[Violation]:
        by_path = {edit.path: edit for edit in edits}
        for guard, hits in self._hits(edits).items():
            for path, line in added_lines(edits, hits):
                yield _violation(by_path[path], line, guard)
        for guard in self._guards:
            for edit in edits if guard.kind == "edit" else ():
                if guard.covers(edit.path):
                    yield _violation(edit, first_changed_line(edit), guard)

    def _hits(self, edits: Sequence[FileEdit]) -> dict[Guard, dict[str, FileHits]]:
        hits: dict[Guard, dict[str, FileHits]] = {
            guard: {} for guard in self._guards if guard.kind in ON_CODE
        }
        searched: dict[Guard, list[FileEdit]] = {guard: [] for guard in hits if guard.kind == "text"}
        for edit in edits:
            for guard in (guard for guard in hits if _applies(guard, edit.path) and self._has_text(edit)):
                if guard.kind == "text":
                    searched[guard].append(edit)
                elif found := self._in_code(guard, edit):
                    hits[guard][edit.path] = found
        searches = [
            (
                guard.value,
                [
                    _without_wiring(edit.path, text or "")
                    for edit in files
                    for text in (edit.before, edit.after)
                ],
            )
            for guard, files in searched.items()
        ]
        for (guard, files), lines in zip(searched.items(), matching_lines(searches), strict=True):
            if lines is None:
                self.problems[
                    f"The pattern of constraint {guard.id} took too long, so it was not checked."
                ] = None
                continue
            for edit, before, after in zip(files, lines[::2], lines[1::2], strict=True):
                if before or after:
                    hits[guard][edit.path] = FileHits(list(map(Hit, before)), list(map(Hit, after)))
        return hits

    def _has_text(self, edit: FileEdit) -> bool:
        if edit.after is not None and TOO_LARGE in edit:
            self.problems[f"{edit.path} is larger than {MAX_FILE_BYTES:,} bytes, so it was not checked."] = (
                None
            )
        return not {BINARY, TOO_LARGE} & {edit.before, edit.after}

    def _in_code(self, guard: Guard, edit: FileEdit) -> FileHits | None:
        sides = []
        for text in (edit.before, edit.after):
            names = self._names(edit.path, text) if text else None
            if text and names is None:
                return None
            find = names and (names.calls_of if guard.kind == "call" else names.imports_of)
            sides.append(find(guard.value) if find else [])
        return FileHits(*sides) if any(sides) else None

    def _read_names(self, path: str, text: str) -> "FileNames | None":
        from sg_ide.checks.code_names import FileNames

        catalog = self._catalog()
        try:
            return FileNames(path, text, catalog)
        except SgError as error:
            self.problems[f"{path} was not checked: {error}."] = None
            return None

    def _open_catalog(self) -> "Catalog | None":
        from sg_ide.index.linking.catalog import Catalog

        index = self._open_index()
        return Catalog(index.db) if index else None


def _applies(guard: Guard, path: str) -> bool:
    if guard.kind in ("call", "import") and not row_of(path).family:
        return False
    # The rules' own files quote what they forbid.
    return (guard.kind == "edit" or STATE_DIR not in path.split("/")) and guard.covers(path)


def _without_wiring(path: str, text: str) -> str:
    """What `wire` has copied from those files quotes it too. The other lines keep their numbers."""
    if "sg-ide" not in text or row_of(path).family:
        return text
    if file_content_reason(text, path) == WIRED or ("/." in f"/{path}" and COPY_MARK in text[:_HEADER_CHARS]):
        return ""
    return re.sub(OUR_BLOCK, lambda block: "\n" * block[0].count("\n"), text)


def _violation(edit: FileEdit, line: int, guard: Guard) -> Violation:
    lines = _split(edit.after or "")
    above, own = ["", *lines[max(line - 2, 0) : line]][-2:]
    reason = _waiver(own, guard) or _waiver(above, guard, is_alone=True)
    return Violation(edit.path, line, guard, own.strip(), reason)


@lru_cache(maxsize=1)
def _split(text: str) -> list[str]:
    return text.split("\n")


def _waiver(line: str, guard: Guard, *, is_alone: bool = False) -> str:
    """The reason that a comment in `line` gives. A formatter may move it onto a line of its own, above."""
    if WAIVER not in line or len(line) > _MAX_WAIVED_LINE_CHARS:
        return ""
    for found in re.finditer(f"{_STRING}|{_WAIVER}", line):
        _, named, reason = found.groups()
        is_placed = not is_alone or line.lstrip()[0] in "#/-;%<{"
        if reason and is_placed and named in (None, guard.id, guard.value):
            return reason.strip(" \t*/->}") if any(map(str.isalnum, reason)) else ""
    return ""
