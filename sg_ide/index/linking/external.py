"""Join other tools' edges to our symbols. They are kept by name, so an edit needs no new reading."""

import contextlib
import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from sg_ide.config import CONFIG_PATH, read_config
from sg_ide.errors import SgError
from sg_ide.index import schema
from sg_ide.index.linking.tables import EXTERNAL
from sg_ide.index.scan import followed_stamp, settled_status
from sg_ide.members import below, holder_of, within
from sg_ide.multi_root import on_disk

_FIX = f"Its edges are left out. Write the file again, or take it out of `graphs` in {CONFIG_PATH}."

Edge = tuple[int, int, str, int]


class GraphStatus(NamedTuple):
    path: str
    edges: int
    matched: int
    """The edges whose two ends are symbols of ours."""


def listed_graphs(root: str, members: Iterable[str]) -> dict[str, int]:
    """The graph files of the policy and of each member's, with their stamps."""
    paths = _graph_paths(root)
    for member in members:
        # The member's own refresh reports a broken policy.
        with contextlib.suppress(SgError, OSError):
            paths += [below(member, path) for path in _graph_paths(on_disk(root, member))]
    return {path: followed_stamp(on_disk(root, path)) for path in paths}


def _graph_paths(root: str) -> list[str]:
    table = read_config(root).get("index")
    paths = table.get("graphs", []) if isinstance(table, dict) else []
    if not isinstance(paths, list) or not all(isinstance(each, str) and "\0" not in each for each in paths):
        cause = f"`graphs` under [index] in {CONFIG_PATH} must be a list of paths."
        raise SgError(cause, 'Write `graphs = ["graph.json"]`.')
    return paths


def load_graphs(db: sqlite3.Connection, root: str, stamps: dict[str, int]) -> None:
    """Replace what was read before. A bad file costs only its own edges."""
    from sg_ide.index.graph_files import read_graph

    db.execute("DELETE FROM external_edges")
    db.execute("DELETE FROM edges WHERE stage = ?", (EXTERNAL,))
    errors = {}
    for path in stamps:
        settled_status(on_disk(root, path))
        member = holder_of(schema.stored(db, "members"), path)
        try:
            rows = [
                (path, below(member, source[0]), *source[1:], below(member, target[0]), *target[1:], *rest)
                for source, target, *rest in read_graph(on_disk(root, member), within(member, path))
            ]
        except SgError as error:
            errors[path] = f"The graph {error.cause}", _FIX
        else:
            db.executemany("INSERT INTO external_edges VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    schema.store(db, {"graphs": stamps, "graph_errors": errors})
    _add(db, _matches(db, "true"))


def rejoin_files(db: sqlite3.Connection, file_ids: Collection[int]) -> None:
    """For files whose symbols or edges were written anew."""
    if not schema.stored(db, "graphs"):
        return
    for end in ("source", "target"):
        query = f"DELETE FROM edges WHERE {end} BETWEEN ? AND ? AND stage = '{EXTERNAL}'"
        db.executemany(query, map(schema.symbol_ids_of, file_ids))
    paths = "(SELECT path FROM files WHERE id IN (SELECT value FROM json_each(?1)))"
    _add(db, _matches(db, f"source_path IN {paths} OR target_path IN {paths}", json.dumps(list(file_ids))))


def graph_statuses(db: sqlite3.Connection) -> list[GraphStatus]:
    counts = dict(db.execute("SELECT graph, count(*) FROM external_edges GROUP BY 1"))
    return [
        GraphStatus(path, counts.get(path, 0), len(list(_matches(db, "graph = ?", path))))
        for path in schema.stored(db, "graphs") or ()
        if path not in schema.stored(db, "graph_errors")
    ]


def _add(db: sqlite3.Connection, edges: Iterator[Edge]) -> None:
    """Where we have an edge of our own, it stands."""
    db.executemany(
        f"""INSERT INTO edges SELECT ?1, ?2, ?3, '{EXTERNAL}', ?4
        WHERE ?1 != ?2 AND NOT EXISTS (SELECT 1 FROM edges WHERE source = ?1 AND target = ?2)""",
        sorted(edges),
    )


def _matches(db: sqlite3.Connection, condition: str, *values: str) -> Iterator[Edge]:
    @cache
    def symbol(path: str, name: str, line: int) -> tuple[int, int, int] | None:
        """Its id and lines. The graph may be older than the code, so a line only tells namesakes apart."""
        bits = schema.POSITION_BITS
        rows = db.execute(
            f"""SELECT s.id, start_line, end_line, qualified FROM files f CROSS JOIN symbols s
                ON s.id >= f.id << {bits} AND s.id < (f.id + 1) << {bits}
            WHERE f.path = ? AND ? IN (s.name, s.qualified) AND s.kind != 'block'""",
            (path, name),
        ).fetchall()
        rows = [r for r in rows if r[1] <= line <= r[2]] or [r for r in rows if r[3] == name] or rows
        return rows[0][:3] if len({row[3] for row in rows}) == 1 else None

    for row in db.execute(f"SELECT * FROM external_edges WHERE {condition}", values).fetchall():
        source, target, (relation, line) = symbol(*row[1:4]), symbol(*row[4:7]), row[7:]
        if source and target:
            source_id, first, last = source
            yield source_id, target[0], relation, line if first <= line <= last else first
