"""`sg-ide check`: the hook's verdicts, over a diff."""

import os
from collections.abc import Callable
from functools import cache
from typing import Literal, NamedTuple

from sg_ide.checks.dangling import DanglingUse, dangling_uses
from sg_ide.checks.file_edits import Comparisons, GitFiles, checkouts_in, compare_in_each
from sg_ide.checks.verdicts import Judge, Violation
from sg_ide.git import ask_git
from sg_ide.index.parsing.languages import row_of
from sg_ide.index.revisions import commit_named, commit_or_none, merge_base
from sg_ide.index.store import Index
from sg_ide.layers import packages_in
from sg_ide.memory.binding import binding_constraints
from sg_ide.memory.guards import ON_CODE, Guard
from sg_ide.memory.in_force import guards_in_force, reports_removed_symbols

Extent = Literal["uncommitted", "staged", "diff", "all"]


class Review(NamedTuple):
    guards: list[Guard]
    """Those that were applied."""
    files: int
    found: list[Violation]
    """The waived ones too."""
    dangling: list[DanglingUse]
    problems: list[str]


def review(
    root: str, extent: Extent, revision: str, open_index: Callable[[], Index], *, allows_edits: bool = False
) -> Review:
    # Where all is looked at, nothing has been edited.
    kinds = ON_CODE if allows_edits or extent == "all" else (*ON_CODE, "edit")
    packages = packages_in(root)
    guards = [guard for guard in guards_in_force(root, packages) if guard.kind in kinds]
    index = cache(open_index)
    judge, wants_removed = Judge(guards, index), extent != "all" and reports_removed_symbols(root)
    checkouts = checkouts_in(root)
    # What a repository commits, or answers for in CI, ends where its submodules begin.
    if not checkouts or ("" in checkouts and extent != "uncommitted"):
        checkouts = {"": root}
    comparisons = compare_in_each(
        checkouts,
        lambda path: (wants_removed and bool(row_of(path).family)) or judge.is_about(path),
        lambda files, _member: _comparisons(files, extent, revision),
    )
    found = judge.added(comparisons)
    has_losses = wants_removed and any(edit.before and row_of(edit.path).family for edit in comparisons[0])
    dangling = dangling_uses(index(), comparisons) if has_losses else []
    checked = sum(judge.is_about(edit.path) for edit in comparisons[0])
    return Review(
        guards, checked, found, dangling, [*binding_constraints(root, packages)[1], *judge.problems]
    )


def _comparisons(files: GitFiles, extent: Extent, revision: str) -> Comparisons:
    if extent == "all":
        return [files.on_disk(None)]
    if extent == "diff":
        # What the other branch has gained or mended since is not this one's change.
        commit = commit_named(files.top, revision)
        return [files.on_disk(merge_base(files.top, commit) or commit)]
    parents = [commit_or_none(files.top, "HEAD"), *filter(None, [commit_or_none(files.top, "MERGE_HEAD")])]
    if extent == "staged":
        return [files.staged(parent, _index_being_committed(files.top)) for parent in parents]
    return [files.on_disk(parent) for parent in parents]


def _index_being_committed(top: str) -> str:
    """`git commit -a` and `git commit FILE` show their hooks an index of their own."""
    named = os.environ.get("GIT_INDEX_FILE")
    folder = os.fsdecode(ask_git(top, "rev-parse", "--absolute-git-dir") or b"").strip() if named else ""
    path = os.path.realpath(os.path.join(top, named or ""))
    return path if folder and os.path.dirname(path) == os.path.realpath(folder) else ""
