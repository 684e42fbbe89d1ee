"""Check what the agent has changed in its turn, after an edit and at the end, and say each thing once."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

from sg_ide.checks.file_edits import Comparisons, FileEdit, GitFiles, checkouts_in, compare_in_each
from sg_ide.checks.notices import dangling_text, edit_text, turn_text
from sg_ide.checks.turns import Copies, Turn, head_log
from sg_ide.checks.verdicts import Judge, Violation
from sg_ide.editors.events import Event
from sg_ide.editors.standing import standpoint_of
from sg_ide.errors import SgError
from sg_ide.index.freshness import index_for_prompt
from sg_ide.index.parsing.languages import row_of
from sg_ide.index.revisions import commit_or_none
from sg_ide.index.source import read_source
from sg_ide.index.store import Index
from sg_ide.layers import packages_in
from sg_ide.members import holder_of, within
from sg_ide.memory.guards import Guard
from sg_ide.memory.in_force import guards_in_force, reports_removed_symbols
from sg_ide.repo import path_inside
from sg_ide.standpoint import Standpoint

if TYPE_CHECKING:
    from sg_ide.checks.dangling import DanglingUse

# What the check itself keeps, when the index takes long to catch up.
_OWN_SECONDS = 0.5
_OWN_COMMITS = ("commit:", "commit (initial)", "commit (amend)")

IndexOpener = Callable[[], Index | None]


def after_edit(root: str, event: Event, guards: Sequence[Guard], deadline: float) -> str:
    edited = {path for name in event.files if (path := path_inside(root, event.folders[0], name))}
    turn = Turn(root, event.conversation)
    with _judging(root, guards, deadline) as (judge, _):
        # Most edits leave a file with no violation at all, which spares asking git.
        as_if_new = [FileEdit(path, None, read_source(root, path)) for path in edited if judge.is_about(path)]
        found = judge.added([as_if_new]) and judge.added(
            _comparisons(checkouts_in(root) or {"": root}, turn, judge.is_about)
        )
    by_key = _by_key([each for each in found if each.path in edited], f"edit {turn.started()[0]}")
    if not by_key:
        return ""
    standpoint = standpoint_of(root, event)
    return edit_text(sorted(_placed(by_key[key], standpoint) for key in turn.not_yet_told(by_key)))


def at_end(root: str, event: Event, deadline: float) -> str:
    """Why the agent must go on, at most once in a turn. The host's own flag is not relied on alone."""
    if not (checkouts := checkouts_in(root)):
        return ""
    turn, wants_removed = Turn(root, event.conversation), reports_removed_symbols(root)
    with _judging(root, guards_in_force(root, packages_in(root)), deadline) as (judge, index):
        comparisons = _comparisons(
            checkouts,
            turn,
            lambda path: (wants_removed and bool(row_of(path).family)) or judge.is_about(path),
        )
        if not comparisons[0]:
            return ""
        if not event.payload.get("stop_hook_active"):
            dangling = _dangling(index, comparisons) if wants_removed else []
            if objection := _objection(turn, judge.added(comparisons), dangling, standpoint_of(root, event)):
                return objection
        if current := index():
            turn.end((e.path, e.after) for e in comparisons[0] if e.after is None or current.has_file(e.path))
    return ""


@contextmanager
def _judging(root: str, guards: Sequence[Guard], deadline: float) -> Iterator[tuple[Judge, IndexOpener]]:
    """The index is opened only if it is needed. What could not be checked is noted for `doctor`."""
    with ExitStack() as stack:

        @cache
        def index() -> Index | None:
            current = index_for_prompt(root, deadline - _OWN_SECONDS)
            return current and stack.enter_context(current)

        judge = Judge(guards, index)
        yield judge, index
    if judge.problems:
        from sg_ide.failures import CHECK_LOG, note_failure

        note_failure(root, SgError(" ".join(judge.problems)), CHECK_LOG)


def _objection(
    turn: Turn, found: Sequence[Violation], dangling: "Sequence[DanglingUse]", standpoint: Standpoint
) -> str:
    started = turn.started()[0]
    violations = _by_key(found, f"stop {started}")
    # Of a file's uses, the first is named.
    uses = {f"{use.home} {use.name} {use.path}": use for use in reversed(dangling)}
    new = turn.not_yet_told([*violations, *uses], once=f"sent back {started}" if started else "")
    parts = (
        turn_text([_placed(each, standpoint) for key, each in violations.items() if key in new]),
        dangling_text(
            sorted(
                each._replace(home=standpoint.path(each.home), path=standpoint.path(each.path))
                for key, each in uses.items()
                if key in new
            )
        ),
    )
    return "\n\n".join(filter(None, parts))


def _placed(violation: Violation, standpoint: Standpoint) -> Violation:
    guard = violation.guard._replace(globs=standpoint.globs(violation.guard.globs))
    return violation._replace(path=standpoint.path(violation.path), guard=guard)


def _comparisons(checkouts: dict[str, str], turn: Turn, is_wanted: Callable[[str], bool]) -> Comparisons:
    (since, log_lengths), copies = turn.started(), turn.copies()

    def compare(files: GitFiles, member: str) -> Comparisons:
        own = {
            within(member, path): text
            for path, text in copies.items()
            if holder_of(checkouts, path) == member
        }
        return _since_start(files, since, log_lengths.get(member), own)

    return compare_in_each(checkouts, is_wanted, compare)


def _since_start(files: GitFiles, since: int, log_length: int | None, copies: Copies) -> Comparisons:
    """Against the turn's start, and against whatever a checkout, a pull or a merge has brought in since."""
    moves = list(_head_moves(files.top, log_length))
    edits = files.on_disk(commit_or_none(files.top, moves[0][0] if moves else "HEAD"), since, copies)
    if not edits:
        return [edits]
    brought = [new for _, new, action in moves if not action.startswith(_OWN_COMMITS)]
    others = filter(None, (*brought[-1:], commit_or_none(files.top, "MERGE_HEAD")))
    return [edits, *(files.on_disk(commit, since) for commit in others)]


def _head_moves(root: str, log_length: int | None) -> Iterator[tuple[str, str, str]]:
    """Each move since the turn began: from which commit, to which, and by what."""
    log = head_log(root)
    if log_length is not None and os.path.isfile(log):
        with open(log, "rb") as file:
            file.seek(log_length)
            for line in file:
                commits, _, action = line.decode(errors="replace").partition("\t")
                old, new = [*commits.split(), "", ""][:2]
                # After git has trimmed the log, the length may fall inside a line.
                if len(old) == len(new) >= 40:
                    yield old, new, action


def _dangling(index: IndexOpener, comparisons: Comparisons) -> "list[DanglingUse]":
    if not any(edit.before for edit in comparisons[0]):
        return []
    from sg_ide.checks.dangling import dangling_uses

    current = index()
    return dangling_uses(current, comparisons) if current else []


def _by_key(violations: Sequence[Violation], occasion: str) -> dict[str, Violation]:
    """Those that are not waived. A key stays the same when its line moves."""
    by_key, counts = {}, Counter[str]()
    for each in violations:
        if not each.waiver:
            key = f"{occasion} {each.guard.id} {each.path} {each.source}"
            counts[key] += 1
            by_key[f"{key} {counts[key]}"] = each
    return by_key
