"""A benchmark from a repository's own history: can a commit's subject find the file that it changed?"""

from collections.abc import Callable
from typing import TypedDict, cast

from sg_ide.errors import SgError
from sg_ide.evaluation.metrics import RESULTS_READ, LocalizationTask, mark, shares
from sg_ide.git import ask_git
from sg_ide.index.store import Index
from sg_ide.retrieval.file_signals import changed_for_such_words, changed_lately
from sg_ide.retrieval.inventory import all_files
from sg_ide.retrieval.search import search
from sg_ide.retrieval.weights import WEIGHTS

MAX_COMMITS_READ = 5_000
MIN_SUBJECT_WORDS = 3
# The history holds each task's own commit, which would give the answer away.
WITHOUT_HISTORY = WEIGHTS | {signal.__name__: 0.0 for signal in (changed_lately, changed_for_such_words)}


Shares = TypedDict("Shares", {"file@1": float, "file@5": float})


class Comparison(TypedDict):
    tasks: int
    ranking: Shares
    baseline: Shares


def compare_on_commits(index: Index, limit: int, progress: Callable[[int, int], None]) -> Comparison:
    from sg_ide.evaluation.baseline import Baseline

    tasks = commit_tasks(index)[:limit]
    if not tasks:
        raise SgError(
            "There is nothing to measure: no commit here has a subject of three words or more and changes "
            "exactly one source file.",
            "A shallow clone needs `git fetch --unshallow`.",
        )
    baseline = Baseline(index, whole_files=True)
    ours, theirs = [], []
    for done, task in enumerate(tasks, start=1):
        hits = search(index, task.query, RESULTS_READ, weights=WITHOUT_HISTORY).hits
        ours.append(mark(task, [(hit.symbol.path, hit.symbol.qualified) for hit in hits]))
        theirs.append(mark(task, baseline.rank(task.query)))
        progress(done, len(tasks))
    return Comparison(
        tasks=len(tasks), ranking=cast(Shares, shares(ours)), baseline=cast(Shares, shares(theirs))
    )


def commit_tasks(index: Index) -> list[LocalizationTask]:
    """The commits, newest first, that edited exactly one of today's source files."""
    options = ("--no-merges", "--no-renames", "--diff-filter=M", "--name-only", "-z", "--format=%x01%s")
    log = ask_git(index.root, "log", f"-{MAX_COMMITS_READ}", *options)
    if log is None:
        raise SgError("This needs a git repository with commits, and git on the PATH.")
    sources = {path for path, _, role, _ in all_files(index) if role == "source"}
    tasks = []
    for commit in log.decode("utf-8", "replace").split("\x01")[1:]:
        subject, *paths = commit.split("\0")
        changed = sources.intersection(path.lstrip("\n") for path in paths)
        if len(changed) == 1 and len(subject.split()) >= MIN_SUBJECT_WORDS:
            tasks.append(LocalizationTask(subject, list(changed)))
    return tasks
