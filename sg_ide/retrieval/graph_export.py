"""The whole graph as node-link JSON or GraphML. The same code always gives the same bytes."""

import json
import re
from collections.abc import Iterable, Iterator
from html import escape

from sg_ide.index.linking.tables import IMPORT, UNIQUE
from sg_ide.index.store import Index

FORMAT_VERSION = 1

Record = dict[str, str | int]

_NODE_ATTRIBUTES = {
    **dict.fromkeys(("kind", "path", "symbol", "role", "language"), "string"),
    **dict.fromkeys(("start_line", "end_line"), "int"),
}
_EDGE_ATTRIBUTES = {"relation": "string", "stage": "string", "line": "int"}
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


class _Graph:
    """Files and symbols. A node's id is its target, with `#2` and so on after each repeat."""

    def __init__(self, index: Index, strict: bool) -> None:
        self._db = index.db
        self._index = index
        self._strict = strict
        self._ids: dict[int, str] = {}

    def nodes(self) -> Iterator[Record]:
        taken: set[str] = set()
        files = self._db.execute("SELECT path, role, language, line_count FROM files ORDER BY path")
        for path, role, language, line_count in files:
            shared = {"path": path, "language": language}
            yield {
                "id": path,
                "kind": "file",
                **shared,
                "role": role,
                "start_line": 1,
                "end_line": line_count,
            }
            repeats: dict[str, int] = {}
            taken.clear()
            for symbol in self._index.symbols_in(path):
                node_id = target = _NOT_IN_XML.sub("\ufffd", symbol.target)
                while node_id in taken:
                    repeats[target] = repeats.get(target, 1) + 1
                    node_id = f"{target}#{repeats[target]}"
                taken.add(node_id)
                self._ids[symbol.id] = node_id
                yield {
                    "id": node_id,
                    "kind": symbol.kind,
                    **shared,
                    "symbol": symbol.qualified,
                    "role": symbol.role,
                    "start_line": symbol.start_line,
                    "end_line": symbol.end_line,
                }

    def links(self) -> Iterator[Record]:
        """Once `nodes` has been read."""
        ids = self._ids
        for symbol_id, source in ids.items():
            edges = self._db.execute(
                "SELECT target, kind, stage, line FROM edges WHERE source = ?", (symbol_id,)
            )
            for target, kind, stage, line in sorted((ids[target], *rest) for target, *rest in edges):
                if not (self._strict and stage == UNIQUE):
                    yield {"source": source, "target": target, "relation": kind, "stage": stage, "line": line}
        imports = self._db.execute(
            "SELECT a.path, b.path FROM imports JOIN files a ON a.id = source JOIN files b ON b.id = target "
            "ORDER BY 1, 2"
        )
        for source, target in imports:
            yield {"source": source, "target": target, "relation": IMPORT, "stage": IMPORT}


def node_link_json(index: Index, *, strict: bool = False) -> Iterator[str]:
    """Pieces of text, with one node or link on each line."""
    graph = _Graph(index, strict)
    yield f'{{"directed": true, "multigraph": true, "graph": {{"version": {FORMAT_VERSION}}},\n"nodes": ['
    yield from _json_lines(graph.nodes())
    yield '\n],\n"links": ['
    yield from _json_lines(graph.links())
    yield "\n]}\n"


def graphml(index: Index, *, strict: bool = False) -> Iterator[str]:
    graph = _Graph(index, strict)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, attributes in (("node", _NODE_ATTRIBUTES), ("edge", _EDGE_ATTRIBUTES)):
        for name, value_type in attributes.items():
            yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{value_type}"/>\n'
    yield '<graph edgedefault="directed">\n'
    yield from (_element("node", node, ("id",)) for node in graph.nodes())
    yield from (_element("edge", link, ("source", "target")) for link in graph.links())
    yield "</graph>\n</graphml>\n"


def _json_lines(records: Iterable[Record]) -> Iterator[str]:
    for position, record in enumerate(records):
        yield (",\n" if position else "\n") + json.dumps(record)


def _element(tag: str, record: Record, attributes: tuple[str, ...]) -> str:
    texts = {name: _xml_text(str(value)) for name, value in record.items()}
    opening = " ".join(f'{name}="{texts.pop(name)}"' for name in attributes)
    data = "".join(f'<data key="{name}">{text}</data>' for name, text in texts.items())
    return f"<{tag} {opening}>{data}</{tag}>\n"


def _xml_text(text: str) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", text)).encode("ascii", "xmlcharrefreplace").decode()
