"""The share of the files that agents edited in recorded conversations which the index does not hold."""

import argparse
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from types import ModuleType

from conversations import load_harness, read_records

from sg_ide.index.refresh import refresh
from sg_ide.index.status import index_status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harness", type=Path, help="the replay script that reads the transcripts")
    parser.add_argument("conversations", type=Path)
    parser.add_argument("clones", type=Path)
    args = parser.parse_args()
    harness, reasons, total = load_harness(args.harness), Counter[str](), 0
    for record in read_records(args.conversations):
        clone = harness.clone_of(args.clones, record["repo"])
        if paths := edited_paths(harness, clone, record):
            total += len(paths)
            reasons += left_out(clone, record["base"], paths)
    print(f"{reasons.total()} of {total} edited files are not indexed ({reasons.total() / total:.1%})")
    for reason, count in reasons.most_common():
        print(f"{count:5}  {reason}")


def edited_paths(harness: ModuleType, clone: Path, record: dict) -> list[str]:
    """Those that the conversation's first commit has."""
    entries = list(harness.entries_of(harness.git(clone, "show", record["transcript"])))
    root = next(entry["cwd"] for entry in entries if entry.get("cwd"))
    calls = (call for entry in entries for call, _ in harness.calls_of(entry))
    edits = (call["input"] for call in calls if call["name"] in {*harness.EDITS, "NotebookEdit"})
    edited = {
        str(each.get("file_path") or each.get("notebook_path")).removeprefix(f"{root}/") for each in edits
    }
    listing = harness.git(clone, "ls-tree", "-r", "-z", "--name-only", record["base"])
    return sorted(edited & set(listing.split("\0")))


def left_out(clone: Path, commit: str, paths: list[str]) -> Counter[str]:
    """Git tracks the whole commit, but only these files are put on disk and indexed."""
    with tempfile.TemporaryDirectory() as root:
        where = ["git", "-C", clone, "rev-parse", "--path-format=absolute", "--git-path", "objects"]
        subprocess.run(["git", "init", "-q", root], check=True)
        Path(root, ".git/objects/info/alternates").write_bytes(subprocess.check_output(where))
        subprocess.run(["git", "-C", root, "read-tree", commit], check=True)
        subprocess.run(["git", "-C", root, "checkout-index", "--", *paths], check=True)
        refresh(root)
        reasons = index_status(os.path.realpath(root)).tracked.left_out
    return Counter(reason for reason, files in reasons.items() for path in files if path in paths)


if __name__ == "__main__":
    main()
