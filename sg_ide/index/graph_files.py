"""Read another tool's graph: node-link JSON or GraphML."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from xml.etree import ElementTree

from sg_ide.errors import SgError
from sg_ide.index.linking.tables import CALL, INHERIT, NEW, USE
from sg_ide.repo import confined

MAX_GRAPH_BYTES = 50_000_000

_RELATIONS = {
    **dict.fromkeys(("", "call", "calls", "indirect_call", "invokes"), CALL),
    **dict.fromkeys(("new", "creates", "instantiates"), NEW),
    **dict.fromkeys(("inherit", "inherits", "extends", "implements", "mixes_in", "embeds"), INHERIT),
}
# These say where a thing stands or what it is like, so a change does not travel along them.
_NO_DEPENDENCY = re.compile("contains|defines|declares|method|case_of|rationale_for|.*similar.*|.*related.*")

Record = Mapping[str, Any]


class GraphEnd(NamedTuple):
    path: str
    name: str
    line: int
    """0 where the graph gives none."""


class GraphEdge(NamedTuple):
    source: GraphEnd
    target: GraphEnd
    relation: str
    line: int


def read_graph(root: str, path: str) -> list[GraphEdge]:
    """The edges that say that one thing depends on another."""
    full_path = confined(root, path)
    if not os.path.isfile(full_path):
        raise SgError(f"{path} is missing, or is not a file.")
    if os.path.getsize(full_path) > MAX_GRAPH_BYTES:
        raise SgError(f"{path} is larger than the limit of {MAX_GRAPH_BYTES:,} bytes.")
    try:
        with open(full_path, "rb") as file:
            content = file.read()
        is_xml = content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
        nodes, links = _graphml(content) if is_xml else _node_link(content)
    except OSError as error:
        raise SgError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, LookupError, RecursionError, ElementTree.ParseError) as error:
        raise SgError(f"{path} is not node-link JSON or GraphML: {error}.") from error
    ends = {_text(node, "id"): _end(root, node) for node in nodes}
    nowhere, edges = GraphEnd("", "", 0), []
    for link in links:
        relation = _text(link, "relation", "type", "kind", "label").lower()
        if not _NO_DEPENDENCY.fullmatch(relation):
            # In an undirected graph, graphify may keep the direction in `_src` and `_tgt`.
            source = ends.get(_text(link, "_src", "source"), nowhere)
            target = ends.get(_text(link, "_tgt", "target"), nowhere)
            edges.append(GraphEdge(source, target, _RELATIONS.get(relation, USE), _line(link)))
    return edges


def _node_link(content: bytes) -> tuple[list[Record], list[Record]]:
    graph = json.loads(content)
    lists = (graph.get("nodes"), graph.get("links", graph.get("edges"))) if isinstance(graph, dict) else ()
    match lists:
        case list(nodes), list(links) if all(isinstance(each, dict) for each in nodes + links):
            return nodes, links
    raise ValueError("it needs `nodes`, and `links` or `edges`, as lists of objects")


class _WithoutDoctype(ElementTree.TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise ValueError("it has a DOCTYPE, whose entities could be of any size")


def _graphml(content: bytes) -> tuple[list[Record], list[Record]]:
    document = ElementTree.fromstring(content, ElementTree.XMLParser(target=_WithoutDoctype()))
    if document.find("{*}graph") is None:
        raise ValueError("it has no <graph>")
    names = {key.get("id"): key.get("attr.name") for key in document.iterfind("{*}key")}

    def record(element: ElementTree.Element) -> Record:
        values = {data.get("key", ""): data.text for data in element.iterfind("{*}data")}
        return {names.get(key) or key: value for key, value in values.items()} | element.attrib

    return [*map(record, document.iterfind(".//{*}node"))], [*map(record, document.iterfind(".//{*}edge"))]


def _end(root: str, node: Record) -> GraphEnd:
    in_id = _text(node, "id").partition("::")
    path = (_text(node, "source_file", "path", "file", "file_path") or in_id[0]).replace("\\", "/")
    path = path.removeprefix(root.replace("\\", "/") + "/").removeprefix("./")
    name = _text(node, "symbol") or in_id[2] or _text(node, "label", "name")
    return GraphEnd(path, name.removesuffix("()").lstrip(".").replace("::", "."), _line(node))


def _line(record: Record) -> int:
    digits = re.search("[0-9]{1,9}", _text(record, "source_location", "start_line", "line"))
    return int(digits[0]) if digits else 0


def _text(record: Record, *names: str) -> str:
    """The first of these attributes that has a value. SQLite would refuse half a surrogate pair."""
    values = (str(value) for name in names if isinstance(value := record.get(name), str | int))
    return next(filter(None, values), "").encode(errors="replace").decode().strip()
