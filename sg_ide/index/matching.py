"""Rank a few short texts against a question, cheaply enough for the hook."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing

MAX_QUERY_CHARS = 4_000
MAX_TERMS = 64
MIN_SHARE_OF_BEST = 0.4

_FILLER = (
    "a about all an and any are as at be been but by can could did do does for from had has have how i if in "
    "instead into is it its me my no not of on or our over rather should so than that the their them then "
    "there these they this to us was we were what when where which who why will with would you your "
    "choose chose chosen decide decided decision decisions pick picked reason remind settle settled use used "
    "using go went please far made earlier already again recap list show tell s t"
)


def best_matches(query: str, texts: Sequence[str], limit: int) -> list[int]:
    """The positions of the texts that share a telling word with `query`, best first, earlier on a tie."""
    terms = telling_words(query)
    if not terms or not texts:
        return []
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE texts USING fts5(body, tokenize='porter unicode61')")
        db.executemany("INSERT INTO texts(rowid, body) VALUES (?, ?)", enumerate(map(_spaced, texts)))
        counts: dict[int, float] = {}
        for term in terms:
            # Longer words also match as prefixes: "postgres" finds "PostgreSQL".
            phrase = f'"{term}"' + "*" * (len(term) > 4)
            rows = db.execute("SELECT rowid FROM texts WHERE texts MATCH ?", (phrase,)).fetchall()
            # BM25 gives no weight to a word that is in half of the texts, as any word is among two or three.
            for (position,) in rows:
                counts[position] = counts.get(position, 0) + len(rows) ** -0.5
    floor = MIN_SHARE_OF_BEST * max(counts.values(), default=0)
    return sorted((at for at in counts if counts[at] >= floor), key=lambda at: (-counts[at], at))[:limit]


def telling_words(query: str) -> list[str]:
    filler = set(_FILLER.split())
    words = dict.fromkeys(re.findall(r"\w+", _spaced(query[:MAX_QUERY_CHARS]).lower()))
    return [word for word in words if word not in filler and word.strip("_")][:MAX_TERMS]


def _spaced(text: str) -> str:
    """Chinese and Japanese have no spaces, so each pair of neighbouring characters becomes a word."""
    if text.isascii():
        return text
    text = text.encode(errors="replace").decode()
    return "".join(
        (f" {character}{following} " if _is_unspaced(following) else " ")
        if _is_unspaced(character)
        else character
        for character, following in zip(text, text[1:] + " ", strict=True)
    )


def _is_unspaced(character: str) -> bool:
    return "\u3040" <= character <= "\u9fff"
