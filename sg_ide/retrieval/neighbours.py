"""Spread scores one step along the graph: a fault is often in what the named code calls or imports."""

import json

from sg_ide.index.store import Index
from sg_ide.retrieval.scores import Scores, strongest

MAX_USERS_COUNTED = 50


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
