"""Keep files that are particular to this machine out of git, without touching a tracked .gitignore."""

import os
from collections.abc import Collection
from itertools import pairwise
from pathlib import Path

from sg_ide.git import ask_git
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.text import cut_lines, insert_lines, split_lines


def exclude_private_files(drafts: Drafts, paths: Collection[Path]) -> None:
    """List those of `paths` that we create, or created, in git's own exclude file, and no others."""
    answer = ask_git(str(drafts.root), "rev-parse", "--git-dir", "--git-common-dir")
    if answer is None:
        return
    own, common = (drafts.resolve(Path(line)) for line in os.fsdecode(answer).splitlines())
    path = common / "info" / "exclude"
    if drafts.resolve(path) != path:
        return
    # Worktrees share the file, so each labels its own lines.
    label = "# Added by sg-ide" if own == common else f"# Added by sg-ide in the worktree {own.name}"
    draft = drafts.open(path)
    draft.private, draft.record.was_empty = True, True
    listed = _labelled_lines(draft.text, label)
    wanted = {f"/{each.as_posix()}": each for each in paths}
    for pattern, (start, end) in reversed(listed.items()):
        if pattern not in wanted:
            draft.text = cut_lines(draft.text, start, end)
    for pattern, each in wanted.items():
        if pattern not in listed and not os.path.lexists(drafts.root / each):
            draft.text = insert_lines(draft.text, len(draft.text), f"{label}\n{pattern}")
    draft.holds.append("keeps untracked files out of git")


def _labelled_lines(text: str, label: str) -> dict[str, tuple[int, int]]:
    """Each pattern that follows `label`, with the span of the two lines."""
    found, offset = {}, 0
    for line, following in pairwise(split_lines(text)):
        if line.rstrip() == label:
            found[following.rstrip()] = (offset, offset + len(line) + len(following))
        offset += len(line)
    return found
