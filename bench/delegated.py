"""Would a subagent gain from code for its task? Score each delegated task as if it were a first prompt."""

import argparse
import tempfile
from pathlib import Path
from types import ModuleType
from typing import Any

from conversations import load_harness, read_records
from timing import SG_IDE

from sg_ide.context.injection import build_injection


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harness", type=Path, help="the replay script that plays and scores conversations")
    parser.add_argument("conversations", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--work", type=Path, help="keep the checkouts and indexes in this folder")
    args = parser.parse_args()
    harness = load_harness(args.harness)
    with tempfile.TemporaryDirectory() as scratch:
        host = harness.Host(SG_IDE, (args.work or Path(scratch)).resolve())
        records = read_records(args.conversations)
        tasks = [
            t for r in records for t in tasks_in(harness, host, harness.clone_of(args.clones, r["repo"]), r)
        ]
    opened = sum(len(task.opened) for task in tasks)
    named = sum(len(task.shown.keys() & task.opened) for task in tasks)
    first = sum(bool(task.opened) and task.opened[0] in task.shown for task in tasks)
    score = harness.score(list(map(vars, tasks)))
    print(f"{len(tasks)} tasks in {len({task.repo for task in tasks})} repositories opened {opened:,} files.")
    print(
        f"Named: {named / opened:.2f} of those, and the first one in {first / len(tasks):.2f} of the tasks."
    )
    print(f"Used: {score['used'][0]:.2f}, at {score['tokens_per_turn'][0]} tokens a task.")


def tasks_in(harness: ModuleType, host: Any, clone: Path, record: dict) -> list[Any]:
    """Only those whose subagent's calls are in the transcript."""
    entries = list(harness.entries_of(harness.git(clone, "show", record["transcript"])))
    parents = {
        call["id"]: e["parentToolUseID"]
        for e in entries
        if e.get("parentToolUseID")
        for call, _ in harness.calls_of(e)
    }
    tasks: dict[str, Any] = {}

    def send(root: Path, event: str, tool: str = "", tool_use_id: str = "", **fields: Any) -> str:
        if event == "PreToolUse" and tool_use_id in parents.values() and tool in ("Agent", "Task"):
            prompt = fields["tool_input"].get("prompt", "")
            context, files = (
                build_injection(str(root), prompt).context,
                harness.git(root, "ls-files").split("\n"),
            )
            shown, size = harness.shown_files(context, set(files)), len(context.encode())
            tasks[tool_use_id] = harness.Turn(record["repo"], record["id"], 1, prompt, [], shown, size)
        elif event == "PreToolUse" and (task := tasks.get(parents.get(tool_use_id, ""))):
            task.opened += [
                p for p in harness.paths_of(root, tool, fields["tool_input"]) if p not in task.opened
            ]
        return ""

    if parents:
        host.send = send
        list(harness.replay(host, clone, record))
    return list(tasks.values())


if __name__ == "__main__":
    main()
