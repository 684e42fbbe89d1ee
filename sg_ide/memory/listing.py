"""Constraints as the command line and the server show them."""

from sg_ide.git import ask_git
from sg_ide.memory.constraints import CONSTRAINTS_PATH, Constraint, list_constraints, parse_constraints


def describe_constraint(constraint: Constraint) -> dict[str, object]:
    return {
        "id": constraint.id,
        "text": constraint.text,
        "paths": list(constraint.paths),
        "status": "confirmed" if constraint.confirmed else "proposed",
        "source": constraint.source,
    }


def constraint_listing(root: str) -> tuple[dict[str, object], str]:
    """Every constraint as JSON data and as text, marking those that the last commit lacks."""
    constraints = list_constraints(root)
    at_head = ask_git(root, "cat-file", "blob", f"HEAD:{CONSTRAINTS_PATH}") or b""
    committed = {(c.id, c.confirmed) for c in parse_constraints(at_head.decode(errors="replace"))}
    rows, lines = [], []
    for constraint in constraints:
        is_committed = (constraint.id, constraint.confirmed) in committed
        rows.append({**describe_constraint(constraint), "committed": is_committed})
        lines.append(f"{constraint.id}  {constraint.bullet}{'' if is_committed else '  [not committed]'}")
    return {"constraints": rows}, "\n".join(lines) or "No constraints yet."
