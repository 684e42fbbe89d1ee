"""The whole graph as nodes and links. The same code always gives the same ones, in the same order."""

import re
from collections.abc import Iterator
from typing import Literal, NotRequired, TypedDict

from sg_ide.index.facts import Relation, SymbolKind
from sg_ide.index.linking.tables import GUESSED_STAGES, IMPORT
from sg_ide.index.roles import Role
from sg_ide.index.store import Index
from sg_ide.retrieval.inventory import all_files

NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


class GraphNode(TypedDict):
    id: str
    kind: Literal["file", SymbolKind]
    path: str
    language: str
    symbol: NotRequired[str]
    role: Role
    start_line: int
    end_line: int


class GraphLink(TypedDict):
    source: str
    target: str
    relation: Literal[Relation, "import"]
    stage: str
    line: NotRequired[int]


def graph_nodes(index: Index, ids: dict[int, str]) -> Iterator[GraphNode]:
    """Files and symbols. A node's id is its target, with `#2` and so on after each repeat. Fills `ids`."""
    for path, language, role, lines in all_files(index):
        yield GraphNode(
            id=path, kind="file", path=path, language=language, role=role, start_line=1, end_line=lines
        )
        taken: set[str] = set()
        repeats: dict[str, int] = {}
        for symbol in index.symbols_in(path):
            node_id = target = NOT_IN_XML.sub("\ufffd", symbol.target)
            while node_id in taken:
                repeats[target] = repeats.get(target, 1) + 1
                node_id = f"{target}#{repeats[target]}"
            taken.add(node_id)
            ids[symbol.id] = node_id
            yield {
                "id": node_id,
                "kind": symbol.kind,
                "path": path,
                "language": language,
                "symbol": symbol.qualified,
                "role": symbol.role,
                "start_line": symbol.start_line,
                "end_line": symbol.end_line,
            }


def graph_links(index: Index, ids: dict[int, str], strict: bool) -> Iterator[GraphLink]:
    """Once `graph_nodes` has filled `ids`."""
    for symbol_id, source in ids.items():
        edges = index.db.execute("SELECT target, kind, stage, line FROM edges WHERE source = ?", (symbol_id,))
        for target, kind, stage, line in sorted((ids[edge[0]], edge[1], edge[2], edge[3]) for edge in edges):
            if not (strict and stage in GUESSED_STAGES):
                yield {"source": source, "target": target, "relation": kind, "stage": stage, "line": line}
    imports = index.db.execute(
        "SELECT a.path, b.path FROM imports JOIN files a ON a.id = source JOIN files b ON b.id = target "
        "ORDER BY 1, 2"
    )
    for source, target in imports:
        yield {"source": source, "target": target, "relation": "import", "stage": IMPORT}
