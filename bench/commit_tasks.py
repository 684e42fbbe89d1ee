"""Make localization tasks from clones: a commit's subject, and the one source file that it edited.

Each is searched in an earlier tree, which has no branch and none of its tasks in its history.
"""

import argparse
import json
import re
import subprocess
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from tasks import COMMITS

from sg_ide.evaluation.commits import MIN_SUBJECT_WORDS
from sg_ide.index.exclusions import file_name_reason
from sg_ide.index.parsing.languages import language_of
from sg_ide.index.roles import role_of

TREES_PER_REPOSITORY = 4
MAX_COMMITS_AHEAD = 200
MIN_TASKS_PER_TREE, MAX_TASKS_PER_TREE = 5, 40

# Such a subject says why a commit was made, and nothing of the code.
_CHORE = re.compile(
    r"^(revert|merge|release|bump|wip)\b|\b(review|lint\w*|clippy|fmt|formatting|prettier|typos?|coderabbit\w*)\b",
    re.IGNORECASE,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=Path, help="the folder in which to check out the earlier trees")
    parser.add_argument("clones", type=Path, nargs="+", help="each named NAME or NAME/repo")
    args = parser.parse_args()
    for clone in args.clones:
        clone = clone.resolve(strict=True)
        package = clone.parent.name if clone.name == "repo" else clone.name
        for base, end in _spans(clone):
            tasks = list(_tasks(clone, base, end))[:MAX_TASKS_PER_TREE]
            if len(tasks) >= MIN_TASKS_PER_TREE:
                _check_out(clone, base, args.trees / f"{package}-{base[:10]}")
                for subject, path in tasks:
                    row = {"package": package, "version": base[:10], "query": subject, "files": [path]}
                    print(json.dumps({"set": COMMITS, **row}), flush=True)


def _spans(clone: Path) -> Iterator[tuple[str, str]]:
    """Equal parts of the main line, but for the first, in which most files are new."""
    line = _git(clone, "rev-list", "--first-parent", "--reverse", "HEAD").split()
    parts = TREES_PER_REPOSITORY + 1
    return pairwise(line[(len(line) - 1) * part // parts] for part in range(1, parts + 1))


def _tasks(clone: Path, base: str, end: str) -> Iterator[tuple[str, str]]:
    present = set(_git(clone, "ls-tree", "-r", "-z", "--name-only", base).split("\0"))
    # A picked or rebased commit may be in the tree already.
    seen = set(_git(clone, "log", "--format=%s", base).split("\n"))
    options = ("--reverse", "--no-merges", "--no-renames", "--name-status", "-z", "--format=%x01%s")
    for commit in _git(clone, "log", *options, f"{base}..{end}").split("\x01")[1 : MAX_COMMITS_AHEAD + 1]:
        subject, *fields = (field.strip("\n") for field in commit.rstrip("\0").split("\0"))
        changes = [
            (how, path) for how, path in zip(fields[::2], fields[1::2], strict=False) if _is_source(path)
        ]
        is_telling = len(subject.split()) >= MIN_SUBJECT_WORDS and not _CHORE.search(subject)
        if is_telling and subject not in seen and len(changes) == 1:
            how, path = changes[0]
            if how == "M" and path in present:
                seen.add(subject)
                yield subject, path


def _is_source(path: str) -> bool:
    *folders, name = path.split("/")
    language = language_of(name)
    is_hidden = any(folder.startswith(".") for folder in folders) or file_name_reason(name)
    return language is not None and not is_hidden and role_of(path, language) == "source"


def _check_out(clone: Path, commit: str, tree: Path) -> None:
    if tree.exists():
        return
    tree.mkdir(parents=True)
    _git(tree, "init", "--quiet", "--template=")
    objects = _git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (tree / ".git/objects/info/alternates").write_text(objects, encoding="utf-8")
    _git(tree, "checkout", "--quiet", "--detach", commit)


def _git(folder: Path, *arguments: str) -> str:
    output = subprocess.run(["git", "-C", folder, *arguments], stdout=subprocess.PIPE, check=True).stdout
    return output.decode(errors="replace")


if __name__ == "__main__":
    main()
