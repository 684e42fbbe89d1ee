"""Time whole processes in a scratch copy of a tree, with a scratch home. Needs Linux."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

SG_IDE = str(Path(sys.executable).with_name("sg-ide"))
START_UP = [sys.executable, "-c", "import json, sqlite3"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the process, or of its largest child."""
    output: bytes


class Project:
    def __init__(self, scratch: Path, tree: Path, copies: int = 1) -> None:
        self.root = scratch / "project"
        for number in range(copies):
            target = self.root if copies == 1 else self.root / f"copy{number}"
            shutil.copytree(tree, target, ignore=shutil.ignore_patterns(".sg", ".git"))
        (scratch / "home").mkdir()
        self._environment = {"HOME": str(scratch / "home"), "PATH": os.defpath, "LANG": "C.UTF-8"}
        self.run(["git", "init", "-q"])
        self.run([SG_IDE, "wire", "--yes", "--no-index", "--no-probe", "--agent=claude-code"])
        self.run([SG_IDE, "constraint", "add", "Keep public interfaces compatible."])

    def run(self, command: list[str], stdin: str = "") -> Cost:
        started = time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=self.root, env=self._environment, **pipes) as process:
            process.stdin.write(stdin.encode())
            process.stdin.close()
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{command} failed")
        return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024, output)

    def prompt(self, text: str) -> Cost:
        """The first prompt of a new conversation, which must get code."""
        event = {"hook_event_name": "UserPromptSubmit", "session_id": str(time.time_ns()), "prompt": text}
        cost = self.run([SG_IDE, "hook"], json.dumps({**event, "cwd": str(self.root)}))
        if b"Repository content" not in cost.output:
            raise SystemExit(f"No code came for: {text[:80]}")
        return cost


def queries_for(tree: Path, tasks: Path) -> list[str]:
    """The texts of the tasks on the release that the tree's folder is named for."""
    rows = map(json.loads, filter(str.strip, tasks.read_text(encoding="utf-8-sig").split("\n")))
    return [row["query"] for row in rows if f"{row['package']}-{row['version']}" == tree.resolve().name]


def median(costs: list[Cost]) -> float:
    return statistics.median(cost.seconds for cost in costs)


def percentile_95(costs: list[Cost]) -> float:
    return statistics.quantiles((cost.seconds for cost in costs), n=20)[-1]


def peak(costs: list[Cost]) -> float:
    return max(cost.megabytes for cost in costs)
