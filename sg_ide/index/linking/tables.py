"""The words that the graph's tables label an edge with."""

from typing import Literal, get_args

from sg_ide.index.facts import Relation

_RELATIONS: tuple[Relation, ...] = get_args(Relation)
CALL, NEW, INHERIT = _RELATIONS
USE = "use"
"""A reference that is no call: a value, a type, a field or a constant. Only `external` ones are stored."""

Stage = Literal["file", "qualifier", "import", "package", "unique", "external"]
"""How an edge's target was found. An `external` edge is from another tool's graph."""
STAGES: tuple[Stage, ...] = get_args(Stage)
FILE, QUALIFIER, IMPORT, PACKAGE, UNIQUE, EXTERNAL = STAGES
GUESSED_STAGES = (UNIQUE, EXTERNAL)
AMBIGUOUS = "ambiguous"
