"""Ask git for the facts that `git_facts` keeps."""

import heapq
import os
import sqlite3

from sg_ide.errors import SgError
from sg_ide.git import ask_git
from sg_ide.index.git_facts import head_stamps, lacks_git_facts, uncommitted_paths
from sg_ide.index.revisions import WorkingTree, commit_or_none
from sg_ide.index.schema import store
from sg_ide.index.store import Index, open_index
from sg_ide.index.terms import terms_of
from sg_ide.masking import mask_secrets
from sg_ide.members import below, outermost
from sg_ide.multi_root import on_disk

COMMITS = 150
MAX_FILES_IN_COMMIT = 40
MAX_STORED_PATHS = 200
TIMEOUT_SECONDS = 10.0


def refresh_git_facts(root: str, db: sqlite3.Connection) -> None:
    """The members' facts are those of their own indexes."""
    if not lacks_git_facts(db):
        return
    index = Index(root, db)
    listed = ask_git(root, "rev-parse", "--git-path", "HEAD", "--git-path", "logs/HEAD")
    if listed is None and not (index.members or index.git_facts):
        return
    head = head_stamps([os.path.join(root, path) for path in os.fsdecode(listed or b"").splitlines()])
    commits, uncommitted = _commits(root), _uncommitted(index)
    for member in outermost(index.members):
        if own := open_index(on_disk(root, member)):
            with own:
                head |= own.git_facts.get("head", {})
                uncommitted += [below(member, path) for path in uncommitted_paths(own.db, own.git_facts)]
                theirs = [
                    (seconds, terms, [below(member, path) for path in paths])
                    for seconds, (terms, paths) in zip(
                        own.git_facts.get("times", ()), own.commits, strict=True
                    )
                ]
            commits = list(heapq.merge(commits, theirs, key=lambda commit: -commit[0]))[:COMMITS]
    facts = {
        "head": head,
        "members": index.members,
        "times": [commit[0] for commit in commits],
        "commits": [commit[1:] for commit in commits],
        "uncommitted": uncommitted,
        "newest": db.execute("SELECT ifnull(max(stamp), 0) FROM entries").fetchone()[0],
    }
    store(db, {"git": facts})


def _commits(root: str) -> list[tuple[int, str, list[str]]]:
    """A first commit or a sweeping one says nothing of where the work is."""
    options = ("-z", "--min-parents=1", "--no-merges", "--no-renames", "--name-only", "--format=%x01%ct %s")
    log = ask_git(root, "log", *options, f"-{COMMITS}", "HEAD", "--", timeout=TIMEOUT_SECONDS) or b""
    commits = []
    for record in log.decode(errors="replace").split("\x01")[1:]:
        header, *paths = (field.strip("\n") for field in record.rstrip("\0").split("\0"))
        seconds, _, subject = header.partition(" ")
        terms = " ".join(dict.fromkeys(terms_of(mask_secrets(subject[:300]))))
        time = int(seconds[:20]) if seconds.isdecimal() else 0
        commits.append((time, terms, paths if len(paths) <= MAX_FILES_IN_COMMIT else []))
    return commits


def _uncommitted(index: Index) -> list[str]:
    """Before the first commit every file is uncommitted, which singles out none."""
    commit = commit_or_none(index.root, "HEAD")
    try:
        changed = WorkingTree(index).files_changed_since(commit) if commit else []
    except SgError:
        # A partial clone may lack the tree. `impact --diff` says so, and here it costs one signal.
        return []
    return [file.path for file in changed if not file.is_deleted][:MAX_STORED_PATHS]
