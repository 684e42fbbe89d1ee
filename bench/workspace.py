"""Time the hook with ten repositories against one, in a parent folder and as an editor's open folders."""

import argparse
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

from timing import SG_IDE, START_UP, Cost, Project, median, percentile_95, queries_for

MEMBERS = 10
ROUNDS = 3
_REFRESH = "import sys; from sg_ide.index.refresh import refresh; refresh(sys.argv[1])"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("tree", type=Path, help="the member that the prompts are about, as PACKAGE-VERSION")
    parser.add_argument("others", type=Path, nargs="*", help="further members; the default is copies of it")
    args = parser.parse_args()
    trees = [args.tree, *((args.others or [args.tree]) * MEMBERS)][:MEMBERS]
    with tempfile.TemporaryDirectory() as scratch:
        one, ten = (_parent(Path(scratch, str(count)), trees[:count]) for count in (1, MEMBERS))
        _measure(one, ten, queries_for(args.tree, args.tasks))


def _parent(scratch: Path, trees: list[Path]) -> Project:
    (empty := scratch / "empty").mkdir(parents=True)
    project = Project(scratch, empty)
    shutil.rmtree(project.root / ".git")
    for number, tree in enumerate(trees):
        member = project.root / f"member{number}"
        shutil.copytree(tree, member, ignore=shutil.ignore_patterns(".sg", ".git"))
        project.run(["git", "init", "-q", str(member)])
        project.run([SG_IDE, "constraint", "add", f"Rule {number} holds here.", "--path", str(member)])
        (member / ".sg/config.toml").touch()
    project.run([SG_IDE, "index"])
    return project


def _with_open_folders(project: Project, text: str) -> Cost:
    folders = sorted(map(str, project.root.glob("member*")))
    event = {"hook_event_name": "beforeSubmitPrompt", "conversation_id": str(time.time_ns()), "prompt": text}
    return project.run([SG_IDE, "hook"], json.dumps({**event, "workspace_roots": folders}))


def _measure(one: Project, ten: Project, queries: list[str]) -> None:
    _with_open_folders(ten, queries[0])
    [joined] = ten.root.glob("member0/.sg/local/workspaces/*")
    # That prompt has started to join the folders' indexes in the background. This waits for it.
    ten.run([sys.executable, "-c", _REFRESH, str(joined)])
    cases = {
        "start-up": lambda _query: one.run(START_UP),
        "parent": lambda query: (one.prompt(query), ten.prompt(query)),
        "open folders": lambda query: (_with_open_folders(one, query), _with_open_folders(ten, query)),
    }
    costs = {name: [] for name in cases}
    for query in queries * ROUNDS:
        for name, case in cases.items():
            costs[name].append(case(query))
    start_up = median(costs.pop("start-up"))
    print(
        "| | one, in start-ups | ten, in start-ups | ratio of medians | ratio of p95 |\n|---|--:|--:|--:|--:|"
    )
    for name, pairs in costs.items():
        alone, together = (list(each) for each in zip(*pairs, strict=True))
        if not all(b"Repository content" in cost.output for cost in (*alone, *together)):
            raise SystemExit(f"A prompt got no code with {name}.")
        medians = f"{median(alone) / start_up:.1f} | {median(together) / start_up:.1f}"
        ratios = (
            f"{median(together) / median(alone):.2f} | {percentile_95(together) / percentile_95(alone):.2f}"
        )
        print(f"| {name} | {medians} | {ratios} |")


if __name__ == "__main__":
    main()
