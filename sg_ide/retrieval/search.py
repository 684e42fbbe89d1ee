"""Rank symbols for a query."""

import math
from collections.abc import Collection
from typing import TYPE_CHECKING, Protocol

from sg_ide.index.schema import SHELF_OF_ROLE
from sg_ide.index.store import Index
from sg_ide.members import holder_of
from sg_ide.retrieval.confidence import NO_MATCH, WEAK_MATCH, confidence_of
from sg_ide.retrieval.evidence import Evidence
from sg_ide.retrieval.parts import with_named_parts
from sg_ide.retrieval.pasted import failure_places, is_bug_report, without_runner_words
from sg_ide.retrieval.query import parse_query
from sg_ide.retrieval.ranking import Ranked, Weights, rank_shelf
from sg_ide.retrieval.results import Hit, Results
from sg_ide.retrieval.shelves import UNASKED, interest_in
from sg_ide.retrieval.weights import WEIGHTS

if TYPE_CHECKING:
    from sg_ide.retrieval.pasted.places import Place

MAX_WORDS_IN_REASON = 4
MAX_GENERATED_HITS = 3
# For a pasted failure: each place's score against the one before, and the best match's against the first.
NEXT_PLACE = 0.85
BEST_MATCH = 0.65
# Of its score, what a hit keeps outside the member in which the asker stands. It is not fitted.
ELSEWHERE = 0.5


class Searcher(Protocol):
    def __call__(
        self,
        index: Index,
        query: str,
        limit: int = ...,
        roles: Collection[str] | None = ...,
        focus: Collection[str] = ...,
    ) -> Results: ...


def search(
    index: Index,
    query: str,
    limit: int = 10,
    roles: Collection[str] | None = None,
    focus: Collection[str] = (),
    weights: Weights = WEIGHTS,
) -> Results:
    """`roles` limits the kinds of file. `focus` holds paths to prefer, such as those just edited."""
    roles = roles or SHELF_OF_ROLE.keys()
    places = failure_places(index, query)
    is_report = is_bug_report(query, places)
    words = query if is_report else without_runner_words(query)
    results = _search_words(index, words, limit, roles, focus, weights)
    results = results if places else with_named_parts(index, words, results, roles, limit)
    leading = _hits_at(index, [place for place in places if place.is_verdict or not is_report], roles)
    if "/" in query:
        from sg_ide.retrieval.routes import route_hits

        leading += [hit for hit in route_hits(index, words) if hit.symbol.role in roles]
    if not leading:
        return results
    # A report's words choose its first result. Otherwise the first place leads, and the other places take
    # turns with the best matches, such as the code under test.
    first = results.hits[:1] if is_report or not leading[0].is_named else []
    hits = [
        *first,
        *(hit._replace(score=NEXT_PLACE**rank) for rank, hit in enumerate(leading, start=len(first))),
        *(hit._replace(score=hit.score * BEST_MATCH) for hit in results.hits),
    ]
    unique = {hit.symbol.location: hit for hit in reversed(hits)}
    hits = sorted((hit for hit in hits if unique[hit.symbol.location] is hit), key=lambda hit: -hit.score)
    results = results._replace(hits=hits[:limit])
    return results._replace(confidence=1.0, weak=False) if leading[0].is_named else results


def _hits_at(index: Index, places: "list[Place]", roles: Collection[str]) -> list[Hit]:
    """A place outside every symbol, such as an import, is shown by the symbol nearest to it."""
    hits = []
    for place in places:
        symbols = [place.symbol] if place.symbol else index.symbols_in(place.path)
        nearest = min(symbols, key=lambda symbol: abs(symbol.start_line - place.line), default=None)
        if nearest and nearest.role in roles:
            hits.append(Hit(nearest, 1.0, (place.reason,), is_named=True))
    return hits


def _search_words(
    index: Index, query: str, limit: int, roles: Collection[str], focus: Collection[str], weights: Weights
) -> Results:
    parsed = parse_query(query)
    shelves = dict.fromkeys(shelf for role, shelf in SHELF_OF_ROLE.items() if role in roles)
    hits: list[Hit] = []
    terms: dict[str, float] = {}
    confidence = 0.0
    for shelf in shelves:
        interest = interest_in(index, shelf, parsed) if len(shelves) > 1 else 1.0
        is_beside_others = shelf == "generated" and len(shelves) > 1
        if interest == UNASKED and (len(hits) >= limit or is_beside_others) and confidence >= NO_MATCH:
            continue
        evidence = Evidence(index, shelf, parsed, roles, focus)
        ranked = rank_shelf(evidence, weights, MAX_GENERATED_HITS if is_beside_others else limit)
        sureness = confidence_of(evidence) if ranked else 0.0
        # Where the source has no answer and this shelf has one, it need not have been asked for.
        is_only_answer = confidence < NO_MATCH and sureness >= WEAK_MATCH
        standing = sureness * max(interest, is_only_answer)
        named = evidence.asked_for if interest >= 1 or is_only_answer else set()
        hits += [_hit(evidence, each, ranked[0].log_chance, max(standing, 0.01), named) for each in ranked]
        terms |= evidence.lexicon.weights
        confidence = max(confidence, min(standing, sureness))
    if here := index.asked_from:
        hits = [
            hit if holder_of([here], hit.symbol.path) else hit._replace(score=hit.score * ELSEWHERE)
            for hit in hits
        ]
    hits.sort(key=lambda hit: -hit.score)
    hits = [hit._replace(score=hit.score / hits[0].score) for hit in hits[:limit]]
    return Results(hits, confidence, confidence < WEAK_MATCH, tuple(terms), index.missing_members)


def _hit(
    evidence: Evidence, ranked: Ranked, best_log_chance: float, standing: float, named: Collection[int]
) -> Hit:
    words = evidence.words_in(ranked.symbol.id)[:MAX_WORDS_IN_REASON]
    reasons = (*ranked.reasons, *([f"matches {', '.join(words)}"] if words else []))
    score = standing * math.exp((ranked.log_chance - best_log_chance) / 2)
    return Hit(ranked.symbol, score, reasons or ("in a file that matches",), ranked.symbol.id in named)
