"""What a review pack is about: the work in progress, unless the task is plainly about other code."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from sg_ide.context.classify import observe
from sg_ide.errors import SgError
from sg_ide.index.store import Index
from sg_ide.navigation.pack import Item
from sg_ide.retrieval.search import Hit, Results
from sg_ide.runtime.code import overlap

MAX_CHANGED_SYMBOLS = 40
_ROLE_ORDER = ("source", "test", "example", "config", "doc")


class Review(NamedTuple):
    hits: Sequence[Hit] = ()
    """The changed symbols, those that match the task first."""
    changes: Sequence[Item] = ()
    broken: Sequence[Item] = ()
    """Callers of symbols that the change removes."""
    files: int = 0


def work_under_review(index: Index, task: str, results: Results) -> Review:
    if not os.path.exists(os.path.join(index.root, ".git")):
        return Review()
    # These load git, the parser and the linker, which no other profile needs.
    from sg_ide.index.linking.former import former_uses
    from sg_ide.retrieval import changes

    try:
        diff = changes.diff(index, None, changes.QUICK_FILES)
    except SgError:
        return Review()
    changed_paths = {file.path for file in diff.files}
    is_elsewhere = not results.weak and not any(hit.symbol.path in changed_paths for hit in results.hits[:3])
    if diff.commit is None or (is_elsewhere and "cue:changes" not in observe(task).features):
        return Review()
    scores = {hit.symbol.id: hit.score for hit in results.hits}
    found = [change for file in diff.files for change in file.symbols]
    hits = [
        Hit(c.symbol, scores.get(c.symbol.id, 0), (f"{c.status} since {diff.base}",))
        for c in found
        if c.symbol
    ]
    hits.sort(key=lambda hit: (_ROLE_ORDER.index(hit.symbol.role), hit.symbol.kind == "block", -hit.score))
    apart: list[Hit] = []
    for hit in hits[:MAX_CHANGED_SYMBOLS]:
        if not any(overlap(hit.symbol, other.symbol) for other in apart):
            apart.append(hit)
    listed = [
        Item("changes", f"{c.status}: {c.symbol.location if c.symbol else c.path} {c.qualified}", c.symbol)
        for c in found
    ]
    listed += [
        Item("changes", f"{file.status}: {file.path}", path=file.path)
        for file in diff.files
        if not file.symbols
    ]
    if diff.unread:
        listed.insert(
            0, Item("changes", f"{len(diff.unread):,} more files differ; see `sg-ide impact --diff`")
        )
    former = former_uses(index.db, {f.path: f.before for f in diff.files if f.status != changes.ADDED})
    broken = [
        Item(
            "callers", f"{user.path}:{edge.line} {user.qualified} still uses the removed {edge.target}", user
        )
        for edge in former.edges
        for user in index.symbols([edge.source])
    ]
    return Review(apart, listed, broken, len(diff.files) + len(diff.unread))
