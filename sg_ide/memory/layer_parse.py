"""What one layer's constraints mean in our project."""

from sg_ide.errors import SgError
from sg_ide.layers import Layer
from sg_ide.members import below
from sg_ide.memory import CONSTRAINTS_PATH, constraints_parser
from sg_ide.memory.constraints_parser import Constraint


def layer_constraints(layer: Layer, text: str) -> tuple[list[Constraint], list[SgError]]:
    """Those in `text` that are switched on, with paths from our project's root, and the file's problems."""
    if not text:
        return [], []
    rules, _, problems = constraints_parser.parse_constraints_file(text)
    scoped = ((rule, layer.scope(rule.paths)) for rule in rules if not layer.disables("constraints", rule.id))
    return (
        [rule._replace(paths=paths) for rule, paths in scoped if paths is not None],
        [
            SgError(
                p.cause.replace(CONSTRAINTS_PATH, below(layer.member, layer.constraints_path)),
                p.fix,
                p.severity,
            )
            for p in problems
        ],
    )
