"""A symbol, as every report gives it."""

from typing import Literal, TypedDict, cast

from sg_ide.index.facts import Relation, SymbolKind
from sg_ide.index.linking.tables import Stage
from sg_ide.index.roles import Role
from sg_ide.index.store import Symbol
from sg_ide.retrieval.graph import Link
from sg_ide.retrieval.unresolved import Place


class SymbolData(TypedDict):
    path: str
    symbol: str
    start_line: int
    end_line: int
    kind: SymbolKind
    role: Role
    signature: str
    target: str


class LinkData(SymbolData):
    relation: Relation
    stage: Literal[Stage, "ambiguous"]
    line: int


class PlaceData(TypedDict):
    path: str
    line: int
    name: str


def place_data(place: Place) -> PlaceData:
    return {"path": place.path, "line": place.line, "name": place.name}


def symbol_data(symbol: Symbol) -> SymbolData:
    return {
        "path": symbol.path,
        "symbol": symbol.qualified,
        "start_line": symbol.start_line,
        "end_line": symbol.end_line,
        "kind": symbol.kind,
        "role": symbol.role,
        "signature": symbol.signature,
        "target": symbol.target,
    }


def link_data(link: Link) -> LinkData:
    relation, stage = cast(Relation, link.kind), cast(Stage, link.stage)
    return {**symbol_data(link.symbol), "relation": relation, "stage": stage, "line": link.line}


def symbol_line(symbol: Symbol) -> str:
    return f"{symbol.location}  {symbol.qualified}"
