"""A symbol, as every report gives it."""

from typing import Literal, NotRequired, TypedDict, cast

from sg_ide.index.facts import Relation, SymbolKind
from sg_ide.index.file_types import caveats_of, noted
from sg_ide.index.linking.tables import Stage
from sg_ide.index.roles import Role
from sg_ide.index.store import Symbol
from sg_ide.retrieval.graph import GUESSES, Link
from sg_ide.retrieval.usage import Use


class SymbolData(TypedDict):
    path: str
    symbol: str
    start_line: int
    end_line: int
    kind: SymbolKind
    role: Role
    signature: str
    target: str
    caveats: NotRequired[list[str]]


class LinkData(SymbolData):
    relation: Relation
    stage: Literal[Stage, "override", "ambiguous"]
    line: int


class PlaceData(TypedDict):
    path: str
    line: int
    name: str


class ReferenceData(TypedDict):
    path: str
    line: int
    symbol: str | None
    relation: Literal[Relation, "import", "use", "request"]
    stage: Literal[Stage, "override", "ambiguous"]
    guess: bool


def place_data(use: Use) -> PlaceData:
    return {"path": use.path, "line": use.line, "name": use.target.name}


def reference_data(use: Use) -> ReferenceData:
    where = {"path": use.path, "line": use.line, "symbol": use.user and use.user.qualified}
    return cast(
        ReferenceData, {**where, "relation": use.relation, "stage": use.grade, "guess": use.grade in GUESSES}
    )


def reference_line(use: Use) -> str:
    user = f"  {use.user.qualified}" if use.user else ""
    line = f"{use.path}:{use.line}{user}  [{use.relation}, {use.grade}{'?' * (use.grade in GUESSES)}]"
    return noted(line, use.user.caveats if use.user else caveats_of(use.path))


def symbol_data(symbol: Symbol) -> SymbolData:
    data: SymbolData = {
        "path": symbol.path,
        "symbol": symbol.qualified,
        "start_line": symbol.start_line,
        "end_line": symbol.end_line,
        "kind": symbol.kind,
        "role": symbol.role,
        "signature": symbol.signature,
        "target": symbol.target,
    }
    if symbol.caveats:
        data["caveats"] = symbol.caveats
    return data


def link_data(link: Link) -> LinkData:
    relation, stage = cast(Relation, link.kind), cast(Stage, link.stage)
    return {**symbol_data(link.symbol), "relation": relation, "stage": stage, "line": link.line}


def symbol_line(symbol: Symbol) -> str:
    return noted(f"{symbol.location}  {symbol.qualified}", symbol.caveats)
