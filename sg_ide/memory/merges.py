"""Git keeps both branches' new lines, which can put one's bullet under the other's new heading."""

from collections.abc import Iterator, Sequence

from sg_ide.errors import SgError
from sg_ide.git import ask_git
from sg_ide.memory import CONSTRAINTS_PATH
from sg_ide.memory.constraints_parser import Constraint, parse_constraints_file


def constraints_at(root: str, revision: str, path: str = CONSTRAINTS_PATH) -> list[Constraint]:
    content = ask_git(root, "cat-file", "blob", f"{revision}:{path}") or b""
    return parse_constraints_file(content.decode(errors="replace")).constraints


def changed_by_merge(root: str, rules: Sequence[Constraint]) -> Iterator[SgError]:
    """Where a merge was the file's last commit, the rules that it gave a meaning that neither side had."""
    if not any(rule.prefix for rule in rules):
        return
    commits = (ask_git(root, "rev-list", "-1", "--parents", "HEAD", "--", CONSTRAINTS_PATH) or b"").split()
    if len(commits) < 3:
        return
    before = [rule for parent in commits[1:] for rule in constraints_at(root, parent.decode())]
    keys, texts = {rule.key for rule in before}, {rule.text for rule in before}
    moved = {rule.key for rule in constraints_at(root, "HEAD") if rule.text in texts} - keys
    for rule in rules:
        if rule.key in moved:
            yield SgError(
                f"A merge put {rule.text!r} under {rule.prefix.strip()!r}, where neither branch had it.",
                f"Move it in {CONSTRAINTS_PATH}. If it belongs there, the file's next commit ends this.",
                "warning",
            )
