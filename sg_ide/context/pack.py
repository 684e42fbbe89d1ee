"""A context for one larger task, as `route`, `run` and the API give it."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from sg_ide.context.classify import PromptKind
    from sg_ide.context.pieces import Piece
    from sg_ide.context.profiles import PackProfileName
    from sg_ide.context.tier import Tier
    from sg_ide.retrieval.reach import BlastRadius
    from sg_ide.retrieval.results import Results

DEFAULT_BUDGET = 4_000
TARGETS = "targets"


class Pack(NamedTuple):
    title: str
    """The task's first line."""
    kind: "PromptKind"
    profile: "PackProfileName"
    results: "Results"
    tier: "Tier"
    reasons: tuple[str, ...]
    """Why this kind, and why each target."""
    budget: int
    blast_radius: "BlastRadius"
    pieces: "tuple[Piece, ...]" = ()
    constraints_left_out: tuple[str, ...] = ()
    tokens: int = 0
    """Estimated, of the Markdown form. The XML form fits the budget too."""
    source_files: int = 0
    source_tokens: int = 0
    """Of the files that the pieces point into, read whole."""

    def section(self, name: str) -> "list[Piece]":
        return [piece for piece in self.pieces if piece.section == name]
