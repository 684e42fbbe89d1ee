"""Run `check` on each of a clone's last commits: `python bench/check_commits.py CLONE RULES.md [COUNT]`.

Git is the second opinion. Each violation is printed with its line, and marked if git does not show that line
as added. Each added line that mentions a forbidden name and was not reported is printed too.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from timing import SG_IDE

from sg_ide.index.parsing.languages import row_of
from sg_ide.memory.in_force import guards_in_force


def added_by(run, commit: str) -> dict[tuple[str, int], str]:
    added, path, number = {}, "", 0
    for line in run("git", "diff", "-M", "-U0", "--no-ext-diff", f"{commit}^", commit).split("\n"):
        if line.startswith("+++ "):
            path = line[6:].rstrip("\t")
        elif hunk := re.match(r"@@ \S+ \+(\d+)", line):
            number = int(hunk[1])
        elif line.startswith("+"):
            added[path, number] = line[1:].strip()
            number += 1
    return added


def main(clone: str, rules: str, count: str = "50") -> None:
    totals = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "project")
        (root / ".sg").mkdir(parents=True)
        environment = {"HOME": scratch, "PATH": os.defpath, "LANG": "C.UTF-8"}

        def run(*command: str) -> str:
            finished = subprocess.run(command, cwd=root, env=environment, stdout=subprocess.PIPE)
            return finished.stdout.decode(errors="replace")

        run("git", "init", "-q")
        objects = run(
            "git",
            "-C",
            os.path.abspath(clone),
            "rev-parse",
            "--path-format=absolute",
            "--git-path",
            "objects",
        )
        (root / ".git/objects/info/alternates").write_text(objects)
        shutil.copy(rules, root / ".sg/constraints.md")
        guards = guards_in_force(str(root))
        commits = run(
            "git", "-C", os.path.abspath(clone), "rev-list", "--no-merges", f"-{count}", "HEAD"
        ).split()
        for commit in reversed(commits):
            run("git", "checkout", "-qf", commit)
            data, added = json.loads(run(SG_IDE, "check", "--diff", "HEAD^", "--json")), added_by(run, commit)
            reported = {(each["path"], each["line"], each["value"]) for each in data["violations"]}
            rows = [
                ("found" if (path, n) in added else "NOT ADDED", path, n, value)
                for path, n, value in reported
            ]
            rows += [("removed", e["path"], e["line"], e["name"]) for e in data["removed_symbols"]]
            rows += [
                ("passed over", path, n, guard.value)
                for guard in guards
                for (path, n), line in added.items()
                if re.search(
                    guard.value if guard.kind == "text" else rf"\b{re.escape(guard.value)}(?!\w)", line
                )
                if (guard.kind == "text" or row_of(path).family) and guard.covers(path)
                if (path, n, guard.value) not in reported
            ]
            for verdict, path, n, value in sorted(rows):
                line = (root / path).read_text(errors="replace").split("\n")[n - 1].strip()
                print(f"{verdict}\t{value}\t{commit[:7]} {path}:{n}\t{line[:120]}", flush=True)
            totals.update([row[0] for row in rows] + ["commits"] + ["problems"] * len(data["problems"]))
    print(dict(totals))


if __name__ == "__main__":
    main(*sys.argv[1:])
