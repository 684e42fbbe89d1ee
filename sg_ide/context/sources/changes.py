"""What git knows: the work in progress, the latest commits, and the files that change together."""

import os
import posixpath
import time
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from sg_ide.context.classify import observe
from sg_ide.context.fit import interleaved
from sg_ide.context.pieces import Piece
from sg_ide.context.sources.code import body_piece, line_piece
from sg_ide.context.task import Task
from sg_ide.index.file_types import noted
from sg_ide.index.store import Symbol
from sg_ide.members import repositories_in
from sg_ide.plurals import counted
from sg_ide.retrieval.git_log import Commit, partners_of, quick_history
from sg_ide.retrieval.results import Hit

if TYPE_CHECKING:
    from sg_ide.retrieval.changes import Diff

MAX_FILES = 30
BRIEF_SECONDS = 0.6
BRIEF_CHANGES = 15
# An agent that has every changed file open needs only a reminder.
OWN_CHANGES = 3
BRIEF_BODIES = 3
MAX_CHANGED_SYMBOLS = 40
MAX_HISTORY_FILES = 3
MIN_SHARE_TOGETHER = 0.2


class Review(NamedTuple):
    hits: list[Hit]
    """The changed symbols that do not overlap, those that match the task first."""
    changes: list[Piece]
    broken: list[Piece]
    """Callers of symbols that the change removes."""
    files: int


def work_under_review(task: Task) -> Review | None:
    """The work in progress, unless the task is plainly about other code."""
    if not any(os.path.exists(os.path.join(each, ".git")) for each in repositories_in(task.root).values()):
        return None
    # This loads the parser, which no other source needs.
    from sg_ide.retrieval.changes import diff

    is_brief, results = task.profile.is_brief, task.results
    if is_brief:
        # The agent may have edited any member, wherever its last command has left it.
        found = diff(task.index, None, "", MAX_FILES, time.monotonic() + BRIEF_SECONDS)
    else:
        found = diff(task.index, None, task.index.asked_from, MAX_FILES)
    paths = {file.path for file in found.files}
    is_elsewhere = not results.weak and not any(hit.symbol.path in paths for hit in results.hits[:3])
    if not found.commit or (is_elsewhere and "cue:changes" not in observe(task.text).features):
        return None
    rank = {hit.symbol.target: position for position, hit in enumerate(results.hits)}
    changed = sorted(
        (c for file in found.files for c in file.symbols if c.symbol is None or task.index.lines(c.path)),
        key=lambda c: (
            (0, rank.get(c.symbol.target, len(rank)), c.symbol.role != "source") if c.symbol else (1,)
        ),
    )
    hits: list[Hit] = []
    listed = []
    for status, path, qualified, symbol in changed:
        place = noted(f"{symbol.location} {qualified}", symbol.caveats) if symbol else f"{path} {qualified}"
        reasons = (f"{status} since {found.base}",)
        listed.append(
            Piece(
                "changes",
                f"{status}: {place}",
                reasons,
                path,
                f"change {place}",
                "",
                f"{place} ({status})",
                symbol,
            )
        )
        if symbol and len(hits) < MAX_CHANGED_SYMBOLS and not any(symbol.overlaps(h.symbol) for h in hits):
            hits.append(Hit(symbol, 1.0, reasons))
    if is_brief:
        return Review(hits, listed, [], len(paths))
    listed += [Piece("changes", f"{f.status}: {f.path}", path=f.path) for f in found.files if not f.symbols]
    if found.unread:
        listed.insert(
            0, Piece("changes", f"{len(found.unread):,} more files differ; see `sg-ide impact --diff`")
        )
    hits.sort(key=lambda hit: (hit.symbol.role != "source", hit.symbol.kind == "block"))
    return Review(hits, listed, list(_broken_callers(task, found)), len(paths) + len(found.unread))


def changes(task: Task, room: int) -> Iterator[Piece]:
    review = task.review = work_under_review(task) if task.profile.is_brief else task.review
    if review is None or not task.profile.is_brief:
        yield from review.changes if review else ()
        return
    shown: list[Symbol] = []
    is_own_work = bool(review.changes) and all(piece.path in task.open_paths for piece in review.changes)
    listed = review.changes[: OWN_CHANGES if is_own_work else BRIEF_CHANGES]
    room -= sum(piece.size for piece in listed)
    for piece in listed:
        yield piece._replace(line=piece.label)
        if piece.symbol and piece.symbol in [hit.symbol for hit in review.hits[:BRIEF_BODIES]]:
            shown.append(piece.symbol)
            line = line_piece("code", piece.symbol, piece.reasons)
            share = room if len(shown) == len(review.hits[:BRIEF_BODIES]) else room * 2 // 3
            if body := body_piece(task.index, line, task.results.terms, share):
                room -= body.size
                yield body
    if (more := len(review.changes) - len(listed)) > 0:
        yield Piece("changes", f"and {more} more", ("too many to list",), key="more changes")
    task.targets = [] if is_own_work else shown or task.targets


def together(task: Task, _room: int) -> Iterator[Piece]:
    found = ([(partner, path) for partner in partners_of(_commits(task), [path])] for path in task.paths)
    for partner, path in interleaved(found):
        is_new = partner.path not in task.paths and task.index.has_file(partner.path)
        if is_new and partner.together >= MIN_SHARE_TOGETHER * partner.of:
            line = f"{partner.path}, in {partner.together} of {counted(partner.of, 'commit')} to {path}"
            yield Piece("together", line, path=partner.path)


def commits(task: Task, _room: int) -> Iterator[Piece]:
    for commit in _commits(task):
        if names := [posixpath.basename(path) for path in task.paths if path in commit.fields]:
            yield Piece("commits", f"{commit.id[:8]} {commit.date} {commit.subject} ({', '.join(names)})")


def _broken_callers(task: Task, found: "Diff") -> Iterator[Piece]:
    from sg_ide.index.linking.former import former_uses

    for edge in former_uses(
        task.index.db, {f.path: f.before for f in found.files if f.status != "added"}
    ).edges:
        for user in task.index.symbols([edge.source]):
            line = f"{user.path}:{edge.line} {user.qualified} still uses the removed {edge.target}"
            yield line_piece("callers", user)._replace(line=line)


@lru_cache(maxsize=1)
def _commits(task: Task) -> list[Commit]:
    return quick_history(task.root, task.paths[:MAX_HISTORY_FILES])
