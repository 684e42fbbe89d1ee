"""PageRank over the source symbols."""

import math
import sqlite3
from array import array

from sg_ide.index.facts import PART_KINDS
from sg_ide.index.linking.tables import EXTERNAL, UNIQUE
from sg_ide.index.schema import POSITION_BITS

DAMPING = 0.85
ITERATIONS = 15
GUESS_WEIGHT = 0.3
SAME_FILE_WEIGHT = 0.3

_SOURCE_SYMBOLS = f"""
    SELECT s.id FROM symbols s CROSS JOIN files f ON f.id = s.file_id
    WHERE f.role = 'source' AND s.kind NOT IN {("test", "block", "section", *sorted(PART_KINDS))}"""


def rank_symbols(db: sqlite3.Connection) -> None:
    """Tests and examples pass on no rank. The logarithm of their number hints where use begins."""
    slots = {symbol: slot for slot, (symbol,) in enumerate(db.execute(_SOURCE_SYMBOLS))}
    sources, targets, weights = array("l"), array("l"), array("d")
    outgoing, outside_users = [0.0] * len(slots), [0] * len(slots)
    edges = f"SELECT source, target, stage = '{UNIQUE}' FROM edges WHERE stage != '{EXTERNAL}'"
    for source, target, is_guess in db.execute(edges):
        if target not in slots:
            continue
        if source not in slots:
            outside_users[slots[target]] += 1
            continue
        is_local = source >> POSITION_BITS == target >> POSITION_BITS
        sources.append(slots[source])
        targets.append(slots[target])
        weights.append(GUESS_WEIGHT if is_guess else SAME_FILE_WEIGHT if is_local else 1.0)
        outgoing[slots[source]] += weights[-1]
    # A symbol passes on less than all of its rank if its only edges are weak ones.
    shares = array("d", (DAMPING * w / max(outgoing[s], 1.0) for s, w in zip(sources, weights, strict=True)))
    starts = [1.0 + math.log1p(users) for users in outside_users]
    ranks = starts
    for _ in range(ITERATIONS):
        previous, ranks = ranks, starts.copy()
        for source, target, share in zip(sources, targets, shares, strict=True):
            ranks[target] += previous[source] * share
    scale = len(ranks) / (sum(ranks) or 1.0)
    db.execute("DELETE FROM ranks")
    db.executemany("INSERT INTO ranks VALUES (?, ?)", zip(slots, (r * scale for r in ranks), strict=True))
