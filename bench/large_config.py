"""What a long-used ~/.claude.json adds to `wire`, `doctor` and `unwire`, in multiples of `json.loads`.

Each figure is the cost with the large file less that with `{}`, the least of some runs. Needs Linux.
"""

import json
import sys
import tempfile
from pathlib import Path

from timing import SG_IDE, Cost, Project

RUNS = 3
SCOPE = "--scope=local"
COMMANDS = {
    "json.loads": [sys.executable, "-c", "import json; json.loads(open('../home/.claude.json').read())"],
    "wire": [SG_IDE, "wire", "--yes", "--no-index", "--no-probe", "--agent=claude-code", SCOPE],
    # With no program to start, the probes add no noise, and `doctor` exits with 1.
    "doctor": ["sh", "-c", f"rm ../home/.local/bin/sg-ide; {SG_IDE} doctor; true"],
    "unwire": [SG_IDE, "unwire", "--yes", SCOPE],
}
# Written by another process, because a child's peak memory starts at its parent's.
WRITE = """
import json, sys
history = [{"display": f"Fix the test of step {n}, and say why", "pastedContents": {}} for n in range(100)]
projects = {f"/home/dev/project{n}": {"history": history, "mcpServers": {}} for n in range(int(sys.argv[1]))}
json.dump({"projects": projects}, open("../home/.claude.json", "w"), indent=2)
"""


def measure(project: Project, projects: int) -> dict[str, list[Cost]]:
    project.run([sys.executable, "-c", WRITE, str(projects)])
    runs = [{name: project.run(command) for name, command in COMMANDS.items()} for _ in range(RUNS)]
    return {name: [run[name] for run in runs] for name in COMMANDS}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "tree").mkdir()
        project = Project(scratch, scratch / "tree")
        small, large = measure(project, 0), measure(project, 1130)
        print(f"{(scratch / 'home/.claude.json').stat().st_size / 1e6:.1f} MB")

    def added(name: str, field: str) -> float:
        with_file, without = (min(getattr(cost, field) for cost in costs[name]) for costs in (large, small))
        return with_file - without

    for name in COMMANDS:
        row = {field: round(added(name, field), 2) for field in ("seconds", "megabytes")}
        ratios = [f"{added(name, field) / added('json.loads', field):.1f}x" for field in row]
        print(f"{name:<11}time {ratios[0]:>6}  memory {ratios[1]:>6}  {json.dumps(row)}")


if __name__ == "__main__":
    main()
