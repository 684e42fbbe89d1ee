"""What the checks cost, in start-ups of Python: `python bench/checks.py TREE [ROUNDS]`."""

import json
import resource
import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import SG_IDE, START_UP, Project

TARGET = 1.6
RULES = (
    ("--forbid-read", "--glob=secrets/**,*.pem"),
    ("--forbid-edit", "--glob=generated/**"),
    ("--forbid-command", "git push --force"),
    ("--forbid-command", "rm -rf"),
    ("--forbid-text", r"TODO(?!\()"),
    ("--forbid-call", "eval"),
    ("--forbid-import", "pickle"),
)


def measured(step) -> tuple[float, float]:
    """Seconds on the clock, and of processor time, which a busy machine disturbs less."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    return step().seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main(tree: str, count: str = "60") -> int:
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch), Path(tree))
        edited = project.root / "edited.py"
        edited.write_text("def total(lines):\n    return sum(lines)\n")
        project.run(["git", "add", "-A"])
        project.run(["git", "-c", "user.name=b", "-c", "user.email=b@example.invalid", "commit", "-qm", "b"])
        for number, options in enumerate(RULES):
            project.run([SG_IDE, "constraint", "add", f"Rule {number}.", *options])
        project.run([SG_IDE, "index"])

        def send(name, tool="", **given):
            event = {"hook_event_name": name, "session_id": "b", "cwd": str(project.root), "prompt": "thanks"}
            return project.run(
                [SG_IDE, "hook"], json.dumps({**event, "tool_name": tool, "tool_input": given})
            )

        def edit():
            edited.write_text(edited.read_text() + "total([])\n")
            return send("PostToolUse", "Edit", file_path=str(edited))

        if not send("PreToolUse", "Bash", command="git push -f").output:
            raise SystemExit("The rules are not enforced.")
        allowed = {
            "an allowed read": lambda: send("PreToolUse", "Read", file_path=str(edited)),
            "an allowed edit": lambda: send("PreToolUse", "Edit", file_path=str(edited)),
            "an allowed command": lambda: send(
                "PreToolUse", "Bash", command="git log | head -5 && cat edited.py"
            ),
        }
        steps = {
            "start-up": lambda: project.run(START_UP),
            **allowed,
            "small talk": lambda: send("UserPromptSubmit"),
            "the end of a turn with no change": lambda: send("Stop"),
            "after an edit": edit,
            "the end of a turn with an edit": lambda: send("Stop"),
        }
        rounds = [{name: measured(step) for name, step in steps.items()} for _ in range(int(count))]
        if (project.root / ".sg/local/check-error.log").exists():
            print("Some figures are too low:", (project.root / ".sg/local/check-error.log").read_text())
    ratios = {
        name: [median(each[name][kind] / each["start-up"][kind] for each in rounds) for kind in (0, 1)]
        for name in steps
    }
    print(f"{'start-ups':34}  clock  processor")
    for name, (clock, processor) in ratios.items():
        print(f"{name:34}{clock:7.2f}{processor:11.2f}")
    return int(any(ratios[name][0] > TARGET for name in allowed))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
