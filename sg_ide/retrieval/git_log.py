"""What git knows of a path: its churn, its owners and the files that change with it."""

import os
import posixpath
import time
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from sg_ide.errors import SgError
from sg_ide.git import ask_git
from sg_ide.index.deny.rules import DenyRules
from sg_ide.index.store import stored_deny_rules
from sg_ide.masking import mask_secrets
from sg_ide.members import below, holder_of, members_of, within
from sg_ide.multi_root import on_disk
from sg_ide.spelling import real_path

MAX_COMMITS = 500
SEARCHED_COMMITS = 20_000
# What a route pack can wait for.
QUICK_COMMITS = 60
QUICK_SEARCHED_COMMITS = 1_000
QUICK_SECONDS = 1.0
# A larger commit is a reformat, an import or a release, and says nothing of which files belong together.
MAX_FILES_IN_COMMIT = 30
MIN_TIMES_TOGETHER = 2
SUBJECT_CHARACTERS = 120

HistoryGap = Literal["no git", "unreadable", "shallow", "many commits", "long history"]
"""Why some or all of a history is missing."""

# Settings of the user's or the repository's would otherwise change the format or start programs.
_LOG = (
    *("-c", "log.follow=false", "-c", "mailmap.file=", "--literal-pathspecs", "log", "-z", "--root"),
    *("--no-merges", "--no-color", "--no-ext-diff", "--no-textconv", "--no-notes", "--encoding=UTF-8"),
    "--format=%x00%x01%H%x00%at%x00%aN%x00%s",
)


class Commit(NamedTuple):
    id: str
    date: str
    author: str
    subject: str
    fields: list[str]
    """What git lists after the header: paths, or line counts."""


class Partner(NamedTuple):
    path: str
    together: int
    of: int
    """The commits to the file that it changes with, large ones apart."""


class PathHistory(NamedTuple):
    commits: list[Commit]
    gap: HistoryGap | None
    lines_added: int
    lines_removed: int
    partners: list[Partner]


def quick_history(root: str, paths: Sequence[str]) -> list[Commit]:
    """The latest commits to any of `paths`, each with all its files. Empty if git cannot say so quickly."""
    members, commits = members_of(root), []
    for member in dict.fromkeys(holder_of(members, path) for path in paths):
        folder = on_disk(root, member)
        own = [within(member, path) for path in paths if holder_of(members, path) == member]
        if span := _span(folder, QUICK_SEARCHED_COMMITS, QUICK_SECONDS):
            options = ("--name-only", "--no-renames", "--full-diff", f"-{QUICK_COMMITS}", *span)
            for commit in _log(folder, *options, "--", *own, timeout=QUICK_SECONDS) or []:
                commits.append(commit._replace(fields=[below(member, path) for path in commit.fields]))
    return commits


def partners_of(commits: Sequence[Commit], own: Collection[str]) -> list[Partner]:
    """The files in the commits that touch one of `own`, the most frequent first."""
    small = [c for c in commits if len(c.fields) <= MAX_FILES_IN_COMMIT and any(f in own for f in c.fields)]
    counts = Counter(path for commit in small for path in commit.fields if path not in own)
    often = [
        Partner(path, count, len(small)) for path, count in counts.items() if count >= MIN_TIMES_TOGETHER
    ]
    return sorted(often, key=lambda partner: (-partner.together, partner.path))


def path_history(root: str, path: str) -> PathHistory:
    """`path` is a file, followed through renames, or a folder; it is relative to `root`."""
    rules = stored_deny_rules(root)
    if path != "." and (reason := rules.reason(path, is_folder=os.path.isdir(os.path.join(root, path)))):
        raise SgError(f"{path} is {reason}.")
    if member := holder_of(members_of(root), path):
        own = path_history(on_disk(root, member), within(member, path) or ".")
        partners = [each._replace(path=below(member, each.path)) for each in own.partners]
        return own._replace(partners=[each for each in partners if not rules.reason(each.path)])
    span = _span(root, SEARCHED_COMMITS)
    follow = ("--follow",) if not os.path.isdir(os.path.join(root, path)) else ()
    commits = _log(root, "--numstat", "-M", *follow, f"-{MAX_COMMITS}", *span, "--", path) if span else None
    gap: HistoryGap | None = "no git" if span is None else _gap(span, commits)
    if not (commits or gap or os.path.lexists(os.path.join(root, path))):
        raise SgError(f"{path} is neither on disk nor in git's history.")
    return _summary(root, _readable(commits or [], rules), gap, rules)


def repository_path(root: str, text: str, folder: str) -> str:
    """`text` as a path from the root. It is tried from `folder` first, as a shell would complete it."""
    text = text.replace("\\", "/")
    nearby = os.path.join(folder, text)
    full = os.path.abspath(
        nearby if os.path.lexists(nearby) and _is_under(root, folder) else os.path.join(root, text)
    )
    full = full if os.path.isfile(full) and _is_under(root, full) else real_path(full)
    if not _is_under(root, full):
        raise SgError(f"{text} is outside the repository.")
    return posixpath.normpath(os.path.relpath(full, root).replace(os.sep, "/"))


def _is_under(root: str, path: str) -> bool:
    return f"{path}{os.sep}".startswith(f"{root}{os.sep}")


def _span(root: str, searched: int, timeout: float = 60) -> tuple[str, ...] | None:
    """Options that keep a log within about the latest `searched` commits. None if there is no history."""
    is_shallow = ask_git(root, "rev-parse", "--is-shallow-repository", timeout=timeout)
    oldest = is_shallow and ask_git(
        root, "rev-list", "-1", f"--skip={searched}", "HEAD", "--", timeout=timeout
    )
    if oldest is None:
        return None
    # Where a shallow clone is cut off, every file seems to be added by one commit.
    whole = ("--min-parents=1",) if is_shallow and is_shallow.strip() == b"true" else ()
    return (*whole, f"{oldest.decode().strip()}..HEAD" if oldest else "HEAD")


def _gap(span: tuple[str, ...], commits: list[Commit] | None) -> HistoryGap | None:
    if commits is None:
        return "unreadable"
    if len(span) > 1:
        return "shallow"
    return "many commits" if len(commits) == MAX_COMMITS else None if span == ("HEAD",) else "long history"


def _log(root: str, *options: str, timeout: float = 60) -> list[Commit] | None:
    output = ask_git(root, *_LOG, *options, timeout=timeout)
    if output is None:
        return None
    commits = []
    for record in output.decode(errors="replace").split("\0\x01")[1:]:
        commit_id, seconds, author, subject, *fields = [*record.split("\0"), "", "", ""]
        if seconds.isdecimal() and len(seconds) < 12:
            date = time.strftime("%Y-%m-%d", time.gmtime(int(seconds)))
            subject = mask_secrets(subject[:2_000])[:SUBJECT_CHARACTERS]
            commits.append(
                Commit(commit_id, date, author, subject, [f.lstrip("\n") for f in fields if f.strip()])
            )
    return commits


def _readable(commits: list[Commit], rules: DenyRules) -> list[Commit]:
    """Without withheld files, and without the commits that touch nothing else."""
    kept = []
    for commit in commits:
        fields, readable = iter(commit.fields), []
        for field in fields:
            # After a rename the path is empty and both names follow.
            change = [field, next(fields, ""), next(fields, "")] if field.endswith("\t") else [field]
            if not any(rules.reason(path) for path in change[1:] or field.split("\t", 2)[-1:]):
                readable += change
        if readable or not commit.fields:
            kept.append(commit._replace(fields=readable))
    return kept


def _summary(root: str, commits: list[Commit], gap: HistoryGap | None, rules: DenyRules) -> PathHistory:
    added = removed = 0
    own: set[str] = set()
    for field in (field for commit in commits for field in commit.fields):
        # `added<TAB>removed<TAB>path`; after a rename the path is empty and both names follow.
        *counts, path = field.split("\t", 2)
        own.add(path)
        if len(counts) == 2 and all(count.isdecimal() for count in counts):
            added, removed = added + int(counts[0]), removed + int(counts[1])
    ids = [commit.id for commit in commits]
    whole = _log(root, "--name-only", "--no-renames", "--no-walk", *ids, "--") if ids else None
    present = [p for p in partners_of(whole or [], own) if os.path.lexists(os.path.join(root, p.path))]
    partners = [partner for partner in present if not rules.reason(partner.path)]
    return PathHistory(commits, gap, added, removed, partners)
