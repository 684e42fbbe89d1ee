"""Ranking signals. Each gives files, or symbols within their file, a value from 0 to about 1."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable

from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.schema import file_id_of
from sg_ide.index.store import Symbol
from sg_ide.index.terms import terms_of, whole_term
from sg_ide.retrieval.evidence import Evidence
from sg_ide.retrieval.lexical import Scores

SOFTNESS = 0.08

FileSignal = Callable[[Evidence], Scores]
SymbolSignal = Callable[[Evidence, list[Symbol]], Scores]

FILE_SIGNALS: dict[str, FileSignal] = {}
SYMBOL_SIGNALS: dict[str, SymbolSignal] = {}


def fs(f):
    FILE_SIGNALS[f.__name__] = f
    return f


def ss(f):
    SYMBOL_SIGNALS[f.__name__] = f
    return f


@fs
def file_text(evidence: Evidence) -> Scores:
    return _relative(evidence.lexicon.file_scores)


@fs
def best_symbols(evidence: Evidence) -> Scores:
    scores = _relative(evidence.symbol_matches.scores)
    return {
        file: SOFTNESS * math.log1p(sum(math.expm1(scores[symbol] / SOFTNESS) for symbol in own[:20]))
        for file, own in evidence.matches_by_file.items()
    }


@fs
def best_coverage(evidence: Evidence) -> Scores:
    return _relative(_best_per_file(evidence.symbol_matches.coverage))


@fs
def branching(evidence: Evidence) -> Scores:
    sizes = evidence.lexicon.sizes
    return {file: min(1.0, 20 * sizes[file].branches / (sizes[file].length + 50)) for file in evidence.files}


@fs
def file_name(evidence: Evidence) -> Scores:
    return evidence.stems_in_headline


@fs
def path_words(evidence: Evidence) -> Scores:
    headline = set(evidence.query.headline_terms)
    return _relative(
        {
            file.id: sum(
                map(
                    evidence.lexicon.rarity,
                    sorted(headline.intersection(terms_of(file.path.rpartition(".")[0]))),
                )
            )
            for file in evidence.files.values()
        }
    )


@fs
def folder_words_body(evidence: Evidence) -> Scores:
    body = evidence.query.body_terms.keys()
    out = {}
    for file in evidence.files.values():
        terms = set(terms_of(file.path.rpartition(".")[0]))
        out[file.id] = len(terms & body) / max(len(terms), 1)
    return out


@fs
def path_named(evidence: Evidence) -> Scores:
    return _strongest(
        (file.id, file.strength)
        for file in evidence.named_files
        if not file.mention.is_module and not file.mention.line
    )


@fs
def module_named(evidence: Evidence) -> Scores:
    return _strongest((file.id, file.strength) for file in evidence.named_files if file.mention.is_module)


@fs
def defines_headline_name(evidence: Evidence) -> Scores:
    return _best_per_file(_named(evidence, in_headline=True))


@fs
def defines_qualified_name(evidence: Evidence) -> Scores:
    return _best_per_file(_qualified(evidence))


@fs
def defines_body_names(evidence: Evidence) -> Scores:
    totals: Scores = defaultdict(float)
    for symbol, strength in _named(evidence, in_headline=False).items():
        totals[file_id_of(symbol)] += strength
    return {file: math.tanh(total / 2) for file, total in totals.items()}


@fs
def file_on_trace(evidence: Evidence) -> Scores:
    return _best_per_file(evidence.frames)


@fs
def file_quoted(evidence: Evidence) -> Scores:
    return {file: math.tanh(count) for file, count in _best_per_file(evidence.quotes).items()}


@fs
def file_size(evidence: Evidence) -> Scores:
    return {file.id: math.log(10 + min(file.line_count, 3000)) / 8 for file in evidence.files.values()}


@fs
def unparsed(evidence: Evidence) -> Scores:
    return {file.id: 1.0 for file in evidence.files.values() if file.language == "code"}


@fs
def focus(evidence: Evidence) -> Scores:
    return {file.id: 1.0 for file in evidence.files.values() if file.path in evidence.focus}


@ss
def symbol_text(evidence: Evidence, symbols: list[Symbol]) -> Scores:
    return _relative(evidence.symbol_matches.scores)


@ss
def symbol_coverage(evidence: Evidence, symbols: list[Symbol]) -> Scores:
    return _relative(evidence.symbol_matches.coverage)


@ss
def named_in_headline(evidence: Evidence, symbols: list[Symbol]) -> Scores:
    return _named(evidence, in_headline=True)


@ss
def named_in_body(evidence: Evidence, symbols: list[Symbol]) -> Scores:
    return _named(evidence, in_headline=False)


@ss
def qualified_name(evidence: Evidence, symbols: list[Symbol]) -> Scores:
    return _qualified(evidence)


@ss
def parent_named(evidence: Evidence, symbols: list[Symbol]) -> Scores:
    named = {**_named(evidence, in_headline=False), **_named(evidence, in_headline=True)}
    return {symbol.id: named[symbol.parent_id] for symbol in symbols if symbol.parent_id in named}


@ss
def name_words(evidence: Evidence, symbols: list[Symbol]) -> Scores:
    headline = set(evidence.query.headline_terms)
    scores = {}
    for symbol in symbols:
        terms = terms_of(symbol.name)
        parts = terms[1:] or terms
        scores[symbol.id] = sum(
            1 if t in headline else 0.4 * (t in evidence.query.body_terms) for t in parts
        ) / max(len(parts), 1)
    return scores


@ss
def on_trace(evidence: Evidence, symbols: list[Symbol]) -> Scores:
    return evidence.frames


@ss
def quoted(evidence: Evidence, symbols: list[Symbol]) -> Scores:
    return {symbol: math.tanh(count) for symbol, count in evidence.quotes.items()}


@ss
def body_size(evidence: Evidence, symbols: list[Symbol]) -> Scores:
    return {
        symbol.id: math.log(min(1 + symbol.end_line - symbol.start_line, 150)) / 5
        if symbol.kind not in TYPE_KINDS
        else 0.5
        for symbol in symbols
    }


@ss
def is_type(evidence: Evidence, symbols: list[Symbol]) -> Scores:
    return {symbol.id: 1.0 for symbol in symbols if symbol.kind in TYPE_KINDS}


@ss
def is_data(evidence: Evidence, symbols: list[Symbol]) -> Scores:
    return {symbol.id: 1.0 for symbol in symbols if symbol.kind in ("block", "constant")}


def _named(evidence: Evidence, *, in_headline: bool) -> Scores:
    rarity = evidence.lexicon.rarity
    return _strongest(
        (named.id, named.strength * rarity(whole_term(named.name.text)) ** 0.5)
        for named in evidence.named_symbols
        if named.name.in_headline == in_headline
    )


def _qualified(evidence: Evidence) -> Scores:
    return _strongest(
        (named.id, named.strength * (1 if named.name.in_headline else 0.4))
        for named in evidence.named_symbols
        if named.is_qualified
    )


def _relative(scores: Scores, keys: Iterable[int] | None = None) -> Scores:
    """`scores`, or those of `keys`, as shares of the highest."""
    kept = scores if keys is None else {key: scores[key] for key in keys if key in scores}
    highest = max(kept.values(), default=0.0)
    return {key: score / highest for key, score in kept.items()} if highest > 0 else {}


def _strongest(pairs: Iterable[tuple[int, float]]) -> Scores:
    scores: Scores = {}
    for key, score in pairs:
        if score > scores.get(key, 0.0):
            scores[key] = score
    return scores


def _best_per_file(symbol_scores: Scores) -> Scores:
    return _strongest((file_id_of(symbol), score) for symbol, score in symbol_scores.items())
