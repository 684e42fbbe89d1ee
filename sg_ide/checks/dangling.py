"""Uses of something that a change has removed or renamed. Wherever there is doubt, nothing is said."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sg_ide.checks.file_edits import BINARY, TOO_LARGE, FileEdit
from sg_ide.errors import SgError
from sg_ide.index.facts import ParsedFile
from sg_ide.index.file_types import for_parser, read_indexed
from sg_ide.index.linking.former import broken_uses
from sg_ide.index.parsing.languages import row_of
from sg_ide.index.parsing.parse import parse_file
from sg_ide.index.source import read_source
from sg_ide.index.store import Index

# With one of these, a file can have names that it does not spell.
_OPEN_ENDED = r"__getattr__|method_missing|__call\b|\b(?:globals|setattr|define_method)\b"
_COMMENT_STARTS = ("#", "//", "/*", "*", "--")


class DanglingUse(NamedTuple):
    home: str
    """The file that had it."""
    name: str
    """Empty for the whole file."""
    path: str
    line: int

    @property
    def loss(self) -> str:
        return f"`{self.name}` is no longer in {self.home}" if self.name else f"{self.home} is gone"


def _may_have_lost_names(edit: FileEdit) -> bool:
    return bool(edit.before and row_of(edit.path).family) and not {BINARY, TOO_LARGE} & {*edit}


def dangling_uses(index: Index, comparisons: Sequence[Sequence[FileEdit]]) -> list[DanglingUse]:
    """Those that every comparison shows. `index` has the code as it is after the change."""
    return sorted(set.intersection(*(_dangling(index, edits) for edits in comparisons)))


def _dangling(index: Index, edits: Sequence[FileEdit]) -> set[DanglingUse]:
    edits = [edit for edit in filter(_may_have_lost_names, edits) if _is_indexed_as_it_is(index, edit)]
    before = {edit.path: parsed for edit in edits if (parsed := _parsed(edit.path, edit.before))}
    after = {edit.path: edit.after for edit in edits}
    found: set[DanglingUse] = set()
    for use in broken_uses(index.db, before):
        if use.path != use.home and _is_gone(use.home, use.name, after[use.home]) and index.lines(use.path):
            lines = [use.line] if use.line else _import_lines(index, use.path, use.imported)
            found.update(DanglingUse(use.home, use.name, use.path, line) for line in lines)
    return found


def _is_indexed_as_it_is(index: Index, edit: FileEdit) -> bool:
    if edit.after is None:
        return not index.has_file(edit.path) and not index.deny_rules.reason(edit.path)
    return index.lines(edit.path) is not None and read_source(index.root, edit.path) == edit.after


def _is_gone(path: str, name: str, text: str | None) -> bool:
    """The parser knows only the usual ways to define a name, so any mention that could be another counts."""
    if text is None:
        return True
    word, parsed = name.rpartition(".")[2], _parsed(path, text)
    if parsed is None or re.search(_OPEN_ENDED, text):
        return False
    if word == "default":
        return not re.search(
            r"\bexport\s+default\b|\bas\s+default\b|\{\s*default\b|\bexports\b|export\s*=", text
        )
    uses = {reference.line for reference in parsed.references if reference.name == word}
    mention = re.compile(rf"""(?<![\w$"'`/-]){re.escape(word)}(?![\w$])""")
    return not any(
        mention.search(line) and number not in uses and not line.lstrip().startswith(_COMMENT_STARTS)
        for number, line in enumerate(text.split("\n"), start=1)
    )


def _import_lines(index: Index, path: str, imported: tuple[str, str]) -> Iterator[int]:
    text = read_indexed(index.root, path) or ""
    parsed, lines = _parsed(path, text), text.split("\n")
    for each in parsed.imports if parsed else ():
        # An import that is tried has its own answer to a missing name.
        is_tried = lines[each.line - 2].strip().startswith("try")
        if (each.module, each.name) == imported and not is_tried:
            yield each.line


def _parsed(path: str, text: str | None) -> ParsedFile | None:
    try:
        return parse_file(*for_parser(path, text or ""))
    except SgError:
        return None
