"""The words that the graph's tables label an edge with."""

from typing import Literal, get_args

from sg_ide.index.facts import Relation

_RELATIONS: tuple[Relation, ...] = get_args(Relation)
CALL, NEW, INHERIT, USE = _RELATIONS

Stage = Literal["file", "qualifier", "import", "package", "workspace", "unique", "external"]
"""How an edge's target was found. A `workspace` edge leads into another repository, and an `external` one is
from another tool's graph."""
STAGES: tuple[Stage, ...] = get_args(Stage)
FILE, QUALIFIER, IMPORT, PACKAGE, WORKSPACE, UNIQUE, EXTERNAL = STAGES
GUESSED_STAGES = (UNIQUE, EXTERNAL)
AMBIGUOUS = "ambiguous"
