"""What a route pack is made of."""

from typing import Any, NamedTuple

from sg_ide.index.store import Symbol
from sg_ide.reports.code import symbol_data
from sg_ide.retrieval.remarks import Remarks

DEFAULT_BUDGET = 4_000
TARGETS = "targets"
_NO_REMARKS = Remarks({}, [])


class Item(NamedTuple):
    section: str
    text: str
    """One line, complete in itself."""
    symbol: Symbol | None = None
    path: str | None = None
    """For an item about a whole file."""
    reasons: tuple[str, ...] = ()
    code: str | None = None
    remarks: Remarks = _NO_REMARKS

    @property
    def data(self) -> dict[str, Any]:
        about = symbol_data(self.symbol) if self.symbol else {"path": self.path} if self.path else {}
        code = {} if self.code is None else {"code": self.code}
        reasons = {"reasons": list(self.reasons)} if self.reasons else {}
        return {"text": self.text, **about, **reasons, **code, **self.remarks.data}


class BlastRadius(NamedTuple):
    """What reaches the targets within two calls, by edges that are not guesses."""

    direct_callers: int = 0
    direct_files: int = 0
    callers: int = 0
    files: int = 0
    tests: int = 0
    test_files: int = 0
    guessed_callers: int = 0


class Pack(NamedTuple):
    title: str
    """The task's first line."""
    kind: str
    profile: str
    confidence: float
    weak: bool
    tier: str
    tier_reason: str
    reasons: tuple[str, ...]
    """Why this kind, and why each target."""
    budget: int
    items: tuple[Item, ...] = ()
    tokens: int = 0
    """Estimated, of the Markdown form. The XML form fits the budget too."""
    source_files: int = 0
    source_tokens: int = 0
    """Of the files that the items point into, read whole."""
    blast_radius: BlastRadius = BlastRadius()
    notices: tuple[str, ...] = ()

    def section(self, name: str) -> list[Item]:
        return [item for item in self.items if item.section == name]
