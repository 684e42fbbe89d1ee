"""Whether `impact --diff` names the test files that real commits changed, given only their other files."""

import argparse
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sg_ide import Engine
from sg_ide.index.parsing.languages import row_of
from sg_ide.index.roles import role_of

MAX_FILES_IN_COMMIT = 12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--commits", type=int, default=25, help="the latest that qualify, in each repository")
    args = parser.parse_args()
    print("| | commits | in the first 5 | listed | median files listed |\n|---|--:|--:|--:|--:|")
    for repository in args.repositories:
        with tempfile.TemporaryDirectory() as clone:
            _git(clone, "clone", "-q", "--shared", str(repository.resolve()), ".")
            answers = [
                _ask(clone, *task) for _, task in zip(range(args.commits), _tasks(clone), strict=False)
            ]
        first = statistics.mean(not tests.isdisjoint(listed[:5]) for listed, tests in answers)
        anywhere = statistics.mean(not tests.isdisjoint(listed) for listed, tests in answers)
        length = statistics.median(len(listed) for listed, _ in answers)
        print(
            f"| {repository.name} | {len(answers)} | {first:.2f} | {anywhere:.2f} | {length:.0f} |",
            flush=True,
        )


def _tasks(clone: str) -> Iterator[tuple[str, list[str], set[str]]]:
    """Commits that edit both source files and test files that were there before."""
    log = _git(clone, "log", "--no-merges", "--diff-filter=M", "--name-only", "--format=%x01%H", "-2000")
    for record in log.split("\x01")[1:]:
        commit, *paths = filter(None, record.splitlines())
        roles = {path: role_of(path, row_of(path).name) for path in paths if row_of(path).family}
        sources = [path for path, role in roles.items() if role == "source"]
        tests = {path for path, role in roles.items() if role == "test"}
        if sources and tests and len(paths) <= MAX_FILES_IN_COMMIT:
            yield commit, sources, tests


def _ask(clone: str, commit: str, sources: list[str], tests: set[str]) -> tuple[list[str], set[str]]:
    _git(clone, "checkout", "-q", "--force", "--detach", f"{commit}^")
    _git(clone, "checkout", "-q", commit, "--", *sources)
    return Engine(clone).impact(diff="HEAD").data["test_files"], tests


def _git(folder: str, *arguments: str) -> str:
    command = ["git", "-c", "core.hooksPath=/dev/null", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


if __name__ == "__main__":
    main()
