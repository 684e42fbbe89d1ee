"""Spread scores one step along the graph: a fault is often in what the named code calls or imports."""

import json
from typing import Literal

from sg_ide.index.schema import POSITION_BITS
from sg_ide.index.store import Index
from sg_ide.retrieval.scores import Scores, strongest

MAX_USERS_COUNTED = 50
MAX_LINKED = 60


def called_by(index: Index, symbols: Scores) -> Scores:
    return _spread(index, "edges", symbols)


def imported_by(index: Index, files: Scores) -> Scores:
    return _spread(index, "imports", files)


def _spread(index: Index, table: str, seeds: Scores) -> Scores:
    """A target that much else uses, such as a logger, gets less."""
    rows = index.db.execute(
        f"""SELECT link.source, link.target,
                   (SELECT count(*) FROM (SELECT 1 FROM {table} WHERE target = link.target LIMIT ?))
            FROM json_each(?) seed CROSS JOIN {table} link ON link.source = seed.value""",
        (MAX_USERS_COUNTED, json.dumps(list(seeds))),
    )
    return strongest((target, seeds[source] / users**0.5) for source, target, users in rows)


def linked_files(index: Index, seeds: dict[str, float], side: Literal["users", "used"]) -> dict[str, float]:
    """The files that import or call the seeds, or that these use. Many links on either end weaken each."""
    near, far = ("target", "source") if side == "users" else ("source", "target")
    scores: dict[str, float] = {}
    for seed, strength in seeds.items():
        rows = index.db.execute(
            f"""WITH seed(id) AS (SELECT id FROM files WHERE path = ?1), linked(id) AS (
                    SELECT {far} FROM seed CROSS JOIN imports ON {near} = seed.id
                    UNION SELECT {far} >> {POSITION_BITS} FROM seed CROSS JOIN edges
                        ON {near} >= seed.id << {POSITION_BITS} AND {near} < (seed.id + 1) << {POSITION_BITS}
                    LIMIT {MAX_LINKED}
                )
                SELECT path, (SELECT count(*) FROM (SELECT 1 FROM imports WHERE {far} = f.id LIMIT ?2))
                FROM linked CROSS JOIN files f USING (id) WHERE path != ?1""",
            (seed, MAX_USERS_COUNTED),
        ).fetchall()
        for path, links in rows:
            scores[path] = scores.get(path, 0) + strength / (len(rows) * max(1, links)) ** 0.35
    return scores
