"""BM25 over one shelf's files and symbols.

FTS5 holds the postings, but the sums are done here: its own `bm25()` cannot weigh query terms, and would
need a second table for files. A term reaches SQLite as a bound value, never as query syntax.
"""

import json
import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property
from itertools import pairwise, takewhile

from sg_ide.index.schema import FILE_POSITION, NAME_MARK, POSITION_BITS
from sg_ide.index.store import Index
from sg_ide.index.terms import whole_term, words_of
from sg_ide.records import NamedTuple
from sg_ide.retrieval.query import Query
from sg_ide.retrieval.scores import Scores

HEADLINE_WEIGHT = 2.0
MAX_LOOKUPS = 80
MAX_TERMS = 44
# Reading costs time for each occurrence, so in a huge repository the commonest terms are dropped.
MAX_OCCURRENCES = 45_000
RARITY_POWER = 0.8
LARGE_SHELF_ROWS = 3_000
# Each file is read as if it also held this many terms drawn from the whole shelf.
PRIOR_TERMS = 500

SYMBOL_SATURATION, SYMBOL_LENGTH_DAMPING, SYMBOL_NAME_COUNT, SYMBOL_PATH_COUNT = 2.0, 0.6, 5.0, 3.0
FILE_SATURATION, FILE_LENGTH_DAMPING, FILE_NAME_COUNT, FILE_PATH_COUNT = 2.5, 0.75, 3.0, 6.0


class SymbolMatches(NamedTuple):
    scores: Scores
    coverage: Scores
    """The share of the headline's terms, weighed by rarity, that each symbol holds."""
    holders: dict[str, Collection[int]]
    """The symbols that hold each term."""


class Lexicon:
    def __init__(self, index: Index, shelf: str, query: Query) -> None:
        self._db = index.db
        self._shelf = shelf
        self._headline = dict.fromkeys(query.headline_terms)
        self._lengths: dict[int, int] = dict(self._db.execute(f"SELECT file_id, length FROM {shelf}_sizes"))
        self._total_length = sum(self._lengths.values())
        self._row_count = int(self._db.execute(f"SELECT total(symbols + 1) FROM {shelf}_sizes").fetchone()[0])
        self._rows_with: dict[str, int] = {}
        self.weights = self._choose_terms(_query_weights(query))
        """The terms that are searched for, best first."""
        # A small repository lacks most words, so one that it lacks says less against a match.
        absent = min(1.0, _idf(1, self._row_count) / _idf(1, LARGE_SHELF_ROWS))
        self._headline_rarity = sum(
            self.rarity(term) if term in self._rows_with else absent for term in self._headline
        )
        self._in_bodies = {term: index.occurrences(shelf, term) for term in self.weights}
        self._in_names = {term: index.occurrences(shelf, NAME_MARK + term) for term in self.weights}

    def rarity(self, term: str) -> float:
        """From near 0 for a term that is everywhere to 1 for one that is in one place, or none."""
        return _idf(self._rows_with.get(term, 1), self._row_count) / _idf(1, self._row_count)

    def headline_share(self, term: str) -> float:
        """The term's part of the headline, weighed by rarity."""
        return self.rarity(term) / self._headline_rarity if term in self._headline else 0.0

    def branch_shares(self, file_ids: Collection[int]) -> Scores:
        """How many of a file's terms start a branch."""
        rows = self._db.execute(
            f"SELECT file_id, branches / (length + 50.0) FROM {self._shelf}_sizes "
            "WHERE file_id IN (SELECT value FROM json_each(?))",
            (json.dumps(list(file_ids)),),
        )
        return dict(rows)

    def files_defining(self, term: str) -> set[int]:
        """Those with the term in their path or in a symbol's name."""
        return {row >> POSITION_BITS for row in self._in_names[term]}

    def headline_likelihoods(self, file_ids: Collection[int]) -> Scores:
        """The logarithm of the chance that the headline's terms were drawn from each file's text."""
        scores = dict.fromkeys(file_ids, 0.0)
        for term in self._headline:
            if rows := self._in_bodies.get(term):
                prior = PRIOR_TERMS * len(rows) / self._total_length
                for file in scores:
                    start = bisect_left(rows, file << POSITION_BITS)
                    count = bisect_left(rows, (file + 1) << POSITION_BITS, start) - start
                    scores[file] += math.log((count + prior) / (self._lengths[file] + PRIOR_TERMS))
        return scores

    def match_symbols(self, file_ids: Collection[int]) -> SymbolMatches:
        lengths = self._symbol_lengths(file_ids)
        per_term = SYMBOL_LENGTH_DAMPING * self._row_count / max(self._total_length, 1)
        scores: Scores = defaultdict(float)
        coverage: Scores = defaultdict(float)
        holders: dict[str, Collection[int]] = {}
        for term, weight in self.weights.items():
            counts = {
                row: count / (1 - SYMBOL_LENGTH_DAMPING + per_term * lengths[row])
                for row, count in Counter(filter(lengths.__contains__, self._in_bodies[term])).items()
            }
            for row in self._in_names[term]:
                if row in lengths:
                    counts[row] = counts.get(row, 0.0) + SYMBOL_NAME_COUNT
                elif row & FILE_POSITION == FILE_POSITION and row >> POSITION_BITS in file_ids:
                    for symbol in takewhile(lengths.__contains__, range(row - FILE_POSITION, row)):
                        counts[symbol] = counts.get(symbol, 0.0) + SYMBOL_PATH_COUNT
            value = weight * _idf(self._rows_with[term], self._row_count)
            for row, count in counts.items():
                scores[row] += value * count / (count + SYMBOL_SATURATION)
            holders[term] = counts
            if share := self.headline_share(term):
                for row in counts:
                    coverage[row] += share
        return SymbolMatches(dict(scores), dict(coverage), holders)

    def symbols_matching(self, phrase: str, limit: int) -> list[int]:
        """The symbols that hold these terms in this order."""
        quoted = '"' + phrase.replace('"', '""') + '"'
        rows = self._db.execute(f"SELECT rowid FROM {self._shelf}_text(?) LIMIT ?", (quoted, limit))
        return [row for (row,) in rows if row & FILE_POSITION != FILE_POSITION]

    def _choose_terms(self, weights: dict[str, float]) -> dict[str, float]:
        wanted = sorted(weights, key=lambda term: (-weights[term], -len(term), term))[:MAX_LOOKUPS]
        occurrences: Counter[str] = Counter()
        for found, rows, count in self._db.execute(
            f"SELECT term, doc, cnt FROM {self._shelf}_terms WHERE term IN (SELECT value FROM json_each(?))",
            (json.dumps([*wanted, *(NAME_MARK + term for term in wanted)]),),
        ):
            term = found.removeprefix(NAME_MARK)
            self._rows_with[term] = max(rows, self._rows_with.get(term, 0))
            occurrences[term] += count
        chosen: dict[str, float] = {}
        room = MAX_OCCURRENCES
        for term in sorted(occurrences, key=lambda term: (-weights[term] * self.rarity(term), term))[
            :MAX_TERMS
        ]:
            if not chosen or occurrences[term] <= room:
                chosen[term] = weights[term]
                room -= occurrences[term]
        return chosen

    @cached_property
    def file_scores(self) -> Scores:
        per_term = FILE_LENGTH_DAMPING * len(self._lengths) / max(self._total_length, 1)
        damping = {
            file: 1 - FILE_LENGTH_DAMPING + per_term * length for file, length in self._lengths.items()
        }
        scores: Scores = defaultdict(float)
        for term, weight in self.weights.items():
            counts: Scores = {}
            rows, start = self._in_bodies[term], 0
            while start < len(rows):
                file = rows[start] >> POSITION_BITS
                end = bisect_left(rows, (file + 1) << POSITION_BITS, start)
                counts[file], start = (end - start) / damping[file], end
            for row in self._in_names[term]:
                file = row >> POSITION_BITS
                is_path = row & FILE_POSITION == FILE_POSITION
                counts[file] = counts.get(file, 0.0) + (
                    FILE_PATH_COUNT if is_path else FILE_NAME_COUNT / damping[file]
                )
            value = weight * _idf(len(counts), len(self._lengths))
            for file, count in counts.items():
                scores[file] += value * count / (count + FILE_SATURATION)
        return dict(scores)

    def _symbol_lengths(self, file_ids: Collection[int]) -> dict[int, int]:
        lengths: dict[int, int] = {}
        for file_id, listed in self._db.execute(
            "SELECT * FROM symbol_lengths WHERE file_id IN (SELECT value FROM json_each(?))",
            (json.dumps(list(file_ids)),),
        ):
            lengths.update(enumerate(json.loads(listed), start=file_id << POSITION_BITS))
        return lengths


def _query_weights(query: Query) -> dict[str, float]:
    weights = {term: math.sqrt(count) for term, count in query.body_terms.items()}
    # "bulk create" also looks for `bulk_create`.
    joined = [whole_term(first + second) for first, second in pairwise(words_of(query.headline))]
    for term in {*query.headline_terms, *joined}:
        weights[term] = weights.get(term, 0.0) + HEADLINE_WEIGHT
    return weights


def _idf(holders: int, total: int) -> float:
    return math.pow(math.log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5)), RARITY_POWER)
