"""The symbols that differ from a commit. The hook imports this only for a review, as it loads the parser."""

import os
import time
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.index.analyze import parse_indexed
from sg_ide.index.exclusions import file_content_reason
from sg_ide.index.facts import Definition, ParsedFile
from sg_ide.index.file_types import typed_path
from sg_ide.index.parsing.languages import language_of
from sg_ide.index.revisions import (
    ChangedFile,
    WorkingTree,
    blob_text,
    branch_point,
    commit_named,
    commit_or_none,
    submodule_commit,
)
from sg_ide.index.roles import role_of
from sg_ide.index.store import Index, Symbol
from sg_ide.masking import mask_secrets
from sg_ide.members import below, holder_of, within
from sg_ide.multi_root import on_disk

ADDED, CHANGED, REMOVED = "added", "changed", "removed"

MAX_FILES = 500

_NOTHING = ParsedFile([], [], [])


class SymbolChange(NamedTuple):
    status: str
    path: str
    qualified: str
    symbol: Symbol | None
    """None if it was removed."""


class FileChange(NamedTuple):
    status: str
    path: str
    symbols: list[SymbolChange]
    before: ParsedFile


class Diff(NamedTuple):
    base: str
    """In words."""
    commit: str | None
    files: list[FileChange]
    unread: list[str]
    """Files that differ but were past the limit."""


def diff(
    index: Index,
    revision: str | None,
    here: str = "",
    max_files: int = MAX_FILES,
    deadline: float = float("inf"),
) -> Diff:
    """The code on disk against `revision`, or else HEAD or, if that is the same, the branch point.

    In a workspace that goes for each repository, or only for the member `here` and those inside it.
    """
    trees = _working_trees(index, here)

    def compared(base: str, commits: dict[str, str | None]) -> Diff:
        changed = [file for member in commits for file in trees[member].files_changed_since(commits[member])]
        commit = next(filter(None, commits.values()), None)
        return Diff(base, commit, *_compare_files(index, changed, max_files, deadline))

    if revision:
        return compared(*_commits_named(trees, revision))
    heads = {member: commit_or_none(tree.folder, "HEAD") for member, tree in trees.items()}
    found = compared("HEAD", heads)
    if found.files or found.unread:
        return found
    points = {member: branch_point(tree.folder) for member, tree in trees.items()}
    left = {member: point for member, point in points.items() if point and point[1] != heads[member]}
    branches = " or ".join(dict.fromkeys(branch for branch, _ in left.values()))
    starts: dict[str, str | None] = {member: start for member, (_, start) in left.items()}
    return compared(f"the merge base with {branches}", starts) if left else found


def _working_trees(index: Index, here: str) -> dict[str, WorkingTree]:
    members = [each for each in ("", *index.members) if not here or holder_of([here], each)]
    checkouts = [each for each in members if os.path.exists(on_disk(index.root, below(each, ".git")))]
    return {member: WorkingTree(index, member) for member in checkouts or members[:1]}


def _commits_named(trees: dict[str, WorkingTree], revision: str) -> tuple[str, dict[str, str | None]]:
    """In words, and by member. A submodule has the commit that the repository above it recorded then."""
    commits: dict[str, str | None] = {}
    lacking: dict[str, SgError] = {}
    for member, tree in trees.items():
        above = holder_of(commits, member.rpartition("/")[0])
        recorded = above in commits and partial(submodule_commit, trees[above].folder, within(above, member))
        try:
            if recorded and ((then := recorded(commits[above])) or recorded("HEAD")):
                commits[member] = then and commit_named(tree.folder, then)
            else:
                commits[member] = commit_named(tree.folder, revision)
        except SgError as error:
            lacking[member] = error
    if not commits or "" in lacking:
        raise next(iter(lacking.values()))
    return revision + f" (not in {', '.join(lacking)}, for lack of that commit)" * bool(lacking), commits


def _compare_files(
    index: Index, files: list[ChangedFile], max_files: int, deadline: float
) -> tuple[list[FileChange], list[str]]:
    files = sorted(files, key=lambda file: _reading_order(file.path))
    compared: list[FileChange] = []
    for position, file in enumerate(files):
        if len(compared) == max_files or (compared and time.monotonic() > deadline):
            return compared, [left.path for left in files[position:]]
        if change := _compare_file(index, file):
            compared.append(change)
    return compared, []


def _reading_order(path: str) -> tuple[bool, bool]:
    role = role_of(path, language_of(path) or "text")
    return role != "source", role != "test"


def _compare_file(index: Index, file: ChangedFile) -> FileChange | None:
    path = file.path
    old_text = blob_text(index.root, file.old_blob, path) if file.old_blob else None
    if old_text is not None and file_content_reason(old_text, path):
        old_text = None
    old_text = old_text and mask_secrets(old_text, typed_path(path, old_text))
    old_lines = [] if old_text is None else old_text.removesuffix("\n").split("\n")
    new_lines = [] if file.is_deleted else index.lines(path)
    if new_lines is None or old_lines == new_lines:
        return None
    try:
        before = parse_indexed(path, old_text) if old_text else _NOTHING
    except SgError:
        before = _NOTHING
    status = REMOVED if file.is_deleted else CHANGED if file.old_blob else ADDED
    symbols = _symbol_changes(path, before.definitions, old_lines, index.symbols_in(path), new_lines)
    return FileChange(status, path, list(symbols), before)


def _symbol_changes(
    path: str,
    definitions: list[Definition],
    old_lines: list[str],
    symbols: list[Symbol],
    new_lines: list[str],
) -> Iterator[SymbolChange]:
    """A symbol has changed if its own lines have, not if it has moved or a member has changed."""
    *old_texts, old_top_level = _own_lines(definitions, old_lines)
    old: dict[str, list[list[str]]] = {}
    for definition, text in zip(definitions, old_texts, strict=True):
        old.setdefault(definition.qualified, []).append(text)
    old_in_order = "\n".join(["", *old_top_level, ""])
    for symbol, text in zip(symbols, _own_lines(symbols, new_lines), strict=False):
        if symbol.kind == "block":
            if "\n".join(["", *text, ""]) not in old_in_order:
                yield SymbolChange(CHANGED if old_lines else ADDED, path, symbol.qualified, symbol)
        elif text not in old.get(symbol.qualified, ()):
            yield SymbolChange(CHANGED if symbol.qualified in old else ADDED, path, symbol.qualified, symbol)
    remaining = {symbol.qualified for symbol in symbols}
    yield from (
        SymbolChange(REMOVED, path, qualified, None) for qualified in old if qualified not in remaining
    )


def _own_lines(spans: Sequence[Definition | Symbol], lines: list[str]) -> list[list[str]]:
    """For each span, and last for the file, the lines with text that are in no span within it."""
    owners = [len(spans)] * len(lines)
    for position, span in enumerate(spans):
        end = min(span.end_line, len(lines))
        owners[span.start_line - 1 : end] = [position] * (end - span.start_line + 1)
    owned: list[list[str]] = [[] for _ in range(len(spans) + 1)]
    for owner, line in zip(owners, lines, strict=True):
        if line.strip():
            owned[owner].append(line.rstrip())
    # Where several start on one line, the last has taken it.
    for position, span in enumerate(spans):
        owned[position] = owned[position] or lines[span.start_line - 1 : span.start_line]
    return owned
