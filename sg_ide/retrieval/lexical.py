"""BM25 over one shelf's files and symbols. Only quoted terms reach FTS5, never the prompt's own syntax."""

import json
import math
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from sg_ide.index.store import Index
from sg_ide.index.terms import whole_term, words_of
from sg_ide.retrieval.query import Query

MAX_HEADLINE_TERMS = 14
MAX_BODY_TERMS = 20
MAX_LOOKUPS = 120
# Scoring costs time for every file that has a term, so common terms are dropped once this many are reached.
MAX_POSTINGS = 2_500

_FILE_COLUMN_WEIGHTS = "6.0, 3.0, 1.0"
_SYMBOL_COLUMN_WEIGHTS = "4.0, 1.0"

Scores = dict[int, float]


class Lexicon:
    def __init__(self, index: Index, shelf: str, query: Query) -> None:
        self._db = index.db
        self._shelf = shelf
        self._query = query
        self.file_count: int = self._db.execute(f"SELECT count(*) FROM {shelf}_files_docsize").fetchone()[0]
        # "bulk create" also looks for `bulk_create`.
        self._joined = [whole_term(a + b) for a, b in pairwise(words_of(query.headline))]
        frequent = sorted(query.body_terms, key=lambda term: (-query.body_terms[term], -len(term)))
        wanted = json.dumps([*query.headline_terms, *self._joined, *frequent[:MAX_LOOKUPS]])
        self.files_with: dict[str, int] = dict(
            self._db.execute(
                f"SELECT term, doc FROM {shelf}_terms WHERE term IN (SELECT value FROM json_each(?))",
                (wanted,),
            )
        )

    def rarity(self, term: str) -> float:
        """Inverse document frequency, from near 0 for a term in every file to 1 for one in a single file."""
        count = self.files_with.get(term, 1)
        return math.log(1 + self.file_count / count) / math.log(1 + max(self.file_count, 1))

    @cached_property
    def headline_terms(self) -> list[str]:
        terms = self.files_with.keys() & {*self._query.headline_terms, *self._joined}
        return self._affordable(
            sorted(terms, key=lambda term: (self.files_with[term], term))[:MAX_HEADLINE_TERMS]
        )

    @cached_property
    def body_terms(self) -> list[str]:
        counts = self._query.body_terms
        terms = (counts.keys() & self.files_with.keys()) - set(self.headline_terms)
        ranked = sorted(terms, key=lambda term: (-(1 + math.log(counts[term])) * self.rarity(term), term))
        return self._affordable(ranked[:MAX_BODY_TERMS])

    def score_files(self, phrases: Iterable[str]) -> Scores:
        return self._score(f"{self._shelf}_files", _FILE_COLUMN_WEIGHTS, phrases)

    def score_symbols(self, phrases: Iterable[str]) -> Scores:
        return self._score(f"{self._shelf}_symbols", _SYMBOL_COLUMN_WEIGHTS, phrases)

    def symbols_matching(self, phrase: str, limit: int = -1) -> list[int]:
        table = f"{self._shelf}_symbols"
        rows = self._db.execute(f"SELECT rowid FROM {table}(?) LIMIT ?", (_quoted(phrase), limit))
        return [symbol_id for (symbol_id,) in rows]

    def _score(self, table: str, column_weights: str, phrases: Iterable[str]) -> Scores:
        expression = " OR ".join(map(_quoted, phrases))
        if not expression:
            return {}
        return dict(
            self._db.execute(f"SELECT rowid, -bm25({table}, {column_weights}) FROM {table}(?)", (expression,))
        )

    def _affordable(self, terms: list[str]) -> list[str]:
        kept: list[str] = []
        postings = 0
        for term in terms:
            if not kept or postings + self.files_with[term] <= MAX_POSTINGS:
                kept.append(term)
                postings += self.files_with[term]
        return kept


def _quoted(phrase: str) -> str:
    return '"' + phrase.replace('"', '""') + '"'
