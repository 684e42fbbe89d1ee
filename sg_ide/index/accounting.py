"""What became of each file that git tracks."""

import os
from collections.abc import Collection, Mapping
from typing import NamedTuple

from sg_ide.index import exclusions
from sg_ide.index.discover import FILE, IGNORED, MEMBER, RULES, TreeEntry
from sg_ide.index.ignore import tracked_files
from sg_ide.repo import STATE_DIR

EXCLUDED = "under `exclude` in the policy"
PENDING = "new; the next prompt or search reads it"
GONE = "not on disk"
NOT_CHECKED_OUT = "a submodule that is not checked out"


class TrackedFiles(NamedTuple):
    """`indexed` and the files of `left_out` add up to `total`."""

    total: int
    indexed: int
    left_out: dict[str, list[str]]
    """By reason, the commonest first."""


def account_for(root: str, indexed: Collection[str], entries: Mapping[str, TreeEntry]) -> TrackedFiles | None:
    """None where git does not answer."""
    paths = tracked_files(root)
    if paths is None:
        return None
    left_out: dict[str, list[str]] = {}
    for path in paths:
        if path not in indexed:
            left_out.setdefault(_reason(root, path, entries), []).append(exclusions.printable_name(path))
    ordered = dict(sorted(left_out.items(), key=lambda pair: (-len(pair[1]), pair[0])))
    return TrackedFiles(len(paths), sum(path in indexed for path in paths), ordered)


def _reason(root: str, path: str, entries: Mapping[str, TreeEntry]) -> str:
    names = exclusions.printable_name(path).split("/")
    for depth, name in enumerate(names, start=1):
        entry = entries.get("/".join(names[:depth]))
        if name in exclusions.UNREPORTED_FOLDERS:
            return "sg-ide's own" if name == STATE_DIR else "a tool's own folder"
        if entry and entry.skip_reason:
            return entry.skip_reason
        # Git ignores nothing that it tracks.
        if entry and entry.kind in IGNORED.values():
            return EXCLUDED
    if entry:
        reasons = {FILE: PENDING, RULES: "git's ignore rules", MEMBER: "a submodule, whose files are indexed"}
        return reasons.get(entry.kind, NOT_CHECKED_OUT)
    if not os.path.lexists(os.path.join(root, path)):
        return GONE
    return exclusions.type_reason(names[-1]) or "not a plain file, or spelled otherwise on disk"
