"""The whole graph as node-link JSON, GraphML or Cypher."""

import json
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import islice
from typing import TypedDict

from sg_ide.index.store import Index
from sg_ide.retrieval.graph_export import NOT_IN_XML, GraphLink, GraphNode, graph_links, graph_nodes

FORMAT_VERSION = 1
ROWS_PER_STATEMENT = 500

_NODE_ATTRIBUTES = {
    **dict.fromkeys(("kind", "path", "symbol", "role", "language"), "string"),
    **dict.fromkeys(("start_line", "end_line"), "int"),
}
_EDGE_ATTRIBUTES = {"relation": "string", "stage": "string", "line": "int"}


class ExportHeader(TypedDict):
    version: int


class ExportData(TypedDict):
    directed: bool
    multigraph: bool
    graph: ExportHeader
    nodes: list[GraphNode]
    links: list[GraphLink]


def node_link_json(index: Index, *, strict: bool = False) -> Iterator[str]:
    """Pieces of text, with one node or link on each line."""
    ids: dict[int, str] = {}
    yield f'{{"directed": true, "multigraph": true, "graph": {{"version": {FORMAT_VERSION}}},\n"nodes": ['
    yield from _json_lines(graph_nodes(index, ids))
    yield '\n],\n"links": ['
    yield from _json_lines(graph_links(index, ids, strict))
    yield "\n]}\n"


def graphml(index: Index, *, strict: bool = False) -> Iterator[str]:
    ids: dict[int, str] = {}
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, attributes in (("node", _NODE_ATTRIBUTES), ("edge", _EDGE_ATTRIBUTES)):
        for name, value_type in attributes.items():
            yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{value_type}"/>\n'
    yield '<graph edgedefault="directed">\n'
    yield from (_element("node", node, ("id",)) for node in graph_nodes(index, ids))
    yield from (_element("edge", link, ("source", "target")) for link in graph_links(index, ids, strict))
    yield "</graph>\n</graphml>\n"


def cypher(index: Index, *, strict: bool = False) -> Iterator[str]:
    """Statements for Neo4j. They merge by id, so loading them again changes nothing."""
    ids: dict[int, str] = {}
    yield "CREATE CONSTRAINT code_id IF NOT EXISTS FOR (n:Code) REQUIRE n.id IS UNIQUE;\n"
    yield from _for_each_row(graph_nodes(index, ids), "MERGE (n:Code {id: row.id}) SET n = row")
    by_relation: dict[str, list[GraphLink]] = {}
    for link in graph_links(index, ids, strict):
        by_relation.setdefault(link["relation"], []).append(link)
    for relation, links in sorted(by_relation.items()):
        yield from _for_each_row(
            links,
            "MATCH (a:Code {id: row.source}) MATCH (b:Code {id: row.target})\n"
            f"MERGE (a)-[r:`{relation.upper()}`]->(b) SET r.stage = row.stage, r.line = row.line",
        )


def _for_each_row(records: Iterable[Mapping[str, object]], clauses: str) -> Iterator[str]:
    rows = (", ".join(f"{key}: {_cypher_value(value)}" for key, value in each.items()) for each in records)
    while batch := ",\n".join(f"{{{row}}}" for row in islice(rows, ROWS_PER_STATEMENT)):
        yield f"UNWIND [\n{batch}\n] AS row {clauses};\n"


def _cypher_value(value: object) -> str:
    value = NOT_IN_XML.sub("\ufffd", value) if isinstance(value, str) else value
    # Neo4j expands \uXXXX before it reads a string, so a name's own backslash must not stand before a `u`.
    return json.dumps(value, ensure_ascii=False).replace("\\u", '\\" + "u')


def _json_lines(records: Iterable[Mapping[str, object]]) -> Iterator[str]:
    for position, record in enumerate(records):
        yield (",\n" if position else "\n") + json.dumps(record)


def _element(tag: str, record: Mapping[str, object], attributes: tuple[str, ...]) -> str:
    texts = {name: _xml_text(str(value)) for name, value in record.items()}
    opening = " ".join(f'{name}="{texts.pop(name)}"' for name in attributes)
    data = "".join(f'<data key="{name}">{text}</data>' for name, text in texts.items())
    return f"<{tag} {opening}>{data}</{tag}>\n"


def _xml_text(text: str) -> str:
    return escape(NOT_IN_XML.sub("\ufffd", text)).encode("ascii", "xmlcharrefreplace").decode()
