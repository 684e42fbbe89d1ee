"""A pack as data. Its text is in `context/`, which needs it to keep the budget."""

from typing import NotRequired, TypedDict, cast

from sg_ide.context.classify import PromptKind
from sg_ide.context.pack import Pack
from sg_ide.context.pack_text import TITLES, render_pack
from sg_ide.context.pieces import Piece
from sg_ide.context.profiles import PackProfileName
from sg_ide.context.tier import TierName
from sg_ide.reports.code import symbol_data
from sg_ide.reports.note import RemarksData
from sg_ide.retrieval.reach import BlastRadius


class PackRow(RemarksData):
    """A row about a symbol also has the other keys of a search result's symbol."""

    text: str
    path: NotRequired[str]
    symbol: NotRequired[str]
    start_line: NotRequired[int]
    end_line: NotRequired[int]
    target: NotRequired[str]
    reasons: NotRequired[list[str]]
    code: NotRequired[str]


# These keys are those of other tables, so they are not written a second time.
BlastData = TypedDict("BlastData", dict.fromkeys(BlastRadius._fields, int))  # type: ignore[misc]
Sections = TypedDict("Sections", dict.fromkeys(TITLES, list[PackRow]))  # type: ignore[misc]


class PackData(TypedDict):
    task: str
    kind: PromptKind
    profile: PackProfileName
    confidence: float
    weak: bool
    tier: TierName
    tier_reason: str
    reasons: list[str]
    budget: int
    estimated_tokens: int
    source_files: int
    source_tokens: int
    blast_radius: BlastData
    sections: Sections
    constraints_left_out: list[str]
    context: str


def pack_data(pack: Pack) -> PackData:
    return {
        "task": pack.title,
        "kind": pack.kind,
        "profile": pack.profile,
        "confidence": round(pack.results.confidence, 2),
        "weak": pack.results.weak,
        "tier": pack.tier.name,
        "tier_reason": pack.tier.reason,
        "reasons": list(pack.reasons),
        "budget": pack.budget,
        "estimated_tokens": pack.tokens,
        "source_files": pack.source_files,
        "source_tokens": pack.source_tokens,
        "blast_radius": cast(BlastData, pack.blast_radius._asdict()),
        "sections": cast(Sections, {name: list(map(_row, pack.section(name))) for name in TITLES}),
        "constraints_left_out": list(pack.constraints_left_out),
        "context": render_pack(pack),
    }


def _row(piece: Piece) -> PackRow:
    about = symbol_data(piece.symbol) if piece.symbol else {"path": piece.path} if piece.path else {}
    extras = {key: value for key, value in (("reasons", list(piece.reasons)), ("code", piece.code)) if value}
    return cast(
        PackRow, {"text": piece.line, **about, **extras, **(piece.remarks.data if piece.remarks else {})}
    )
