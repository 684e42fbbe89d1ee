"""Everything that the ranking signals read about one query on one shelf, each part fetched once."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.schema import SHELF_OF_ROLE, file_id_of, symbol_id
from sg_ide.index.store import FOLDER_FILES, Index, Symbol
from sg_ide.index.terms import is_unspaced, parts_of, terms_of, whole_term, words_of
from sg_ide.records import NamedTuple
from sg_ide.retrieval.lexical import Lexicon, SymbolMatches
from sg_ide.retrieval.mentions import (
    NamedFile,
    NamedSymbol,
    files_with_stems,
    named_files,
    named_symbols,
    symbol_of_frame,
)
from sg_ide.retrieval.neighbours import called_by, imported_by
from sg_ide.retrieval.query import AS_CODE, CAPITALIZED, Query, scope_of
from sg_ide.retrieval.scores import Scores, best_keys, best_per_file, relative, strongest

CANDIDATE_FILES = 40
SYMBOLS_PER_FILE = 12
MAX_SEEDS = 20
TEXT_SEEDS = 5
MAX_CALLEES = 12
# What a name in the body counts against one in the headline.
BODY_SHARE = 0.4
# A name's strength where three symbols have it.
FEW_NAMESAKES = 0.57

MAX_QUOTED_LINES = 40
QUOTE_TERMS = 5
# Where terms are pairs of characters, five of them are no more than a polite ending.
QUOTE_PAIRS = 12
MAX_QUOTE_SOURCES = 4

_UNTELLING_NAMES = {*FOLDER_FILES, "page", "route", "layout", "src"}


class File(NamedTuple):
    id: int
    path: str
    stem: str
    language: str
    line_count: int


class Evidence:
    def __init__(
        self, index: Index, shelf: str, query: Query, roles: Collection[str], focus: Collection[str] = ()
    ) -> None:
        self.index = index
        self.shelf = shelf
        self.query = query
        self.roles = [role for role in roles if SHELF_OF_ROLE[role] == shelf]
        self.focus = focus
        self.lexicon = Lexicon(index, shelf, query)
        self.named_symbols: list[NamedSymbol] = named_symbols(index, shelf, query)
        self.named_files: list[NamedFile] = named_files(index, shelf, query)

    @cached_property
    def files(self) -> dict[int, File]:
        """The candidates: every file that some signal speaks for, in the order of their paths."""
        ids = {
            *best_keys(self.lexicon.file_scores, CANDIDATE_FILES),
            *map(file_id_of, self._pointed_at),
            *map(file_id_of, best_keys(self._callees_of_pointed_at, MAX_CALLEES)),
            *(file.id for file in self.named_files),
            *self.stems_in_headline,
        }
        rows = self.index.db.execute(
            """SELECT id, path, stem, language, line_count, role FROM files
               WHERE id IN (SELECT value FROM json_each(?)) OR path IN (SELECT value FROM json_each(?))
               ORDER BY path""",
            (json.dumps(sorted(ids)), json.dumps(list(self.focus))),
        )
        return {row[0]: File(*row[:-1]) for row in rows if row[-1] in self.roles}

    @cached_property
    def symbol_matches(self) -> SymbolMatches:
        return self.lexicon.match_symbols(self.files)

    @cached_property
    def text_scores(self) -> Scores:
        return relative(self.symbol_matches.scores)

    def symbols_of(self, file_ids: Collection[int]) -> list[Symbol]:
        """The candidates in these files: the best matches and the named, or else the file's first symbols."""
        ids = {symbol for symbol in (*self._pointed_at, *self.called) if file_id_of(symbol) in file_ids}
        singled_out = set(map(file_id_of, ids))
        for file_id in file_ids:
            if file_id in self.matches_by_file:
                ids.update(self.matches_by_file[file_id][:SYMBOLS_PER_FILE])
            elif file_id not in singled_out:
                ids.update(symbol_id(file_id, position) for position in range(3))
        return self.index.symbols(sorted(ids))

    def words_in(self, symbol: int) -> list[str]:
        """The prompt's words that the symbol holds, the most telling first."""
        holders, spellings = self.symbol_matches.holders, self._spellings
        return [spellings[term] for term in holders if symbol in holders[term] and term in spellings]

    @cached_property
    def named_in_headline(self) -> Scores:
        return self._named(named for named in self.named_symbols if named.name.in_headline)

    @cached_property
    def named_in_body(self) -> Scores:
        return self._named(named for named in self.named_symbols if not named.name.in_headline)

    @cached_property
    def sole_subjects(self) -> Scores:
        """Symbols whose name is all that the prompt is about, as in "explain Paginator"."""
        wanted = set(self.query.headline_terms)
        return {
            named.id: 1.0
            for named in ([] if self.query.body_terms else self.named_symbols)
            if wanted.issubset(terms_of(f"{named.name.qualifier} {named.name.text}"))
        }

    @cached_property
    def asked_for(self) -> set[int]:
        """The symbols that the prompt leaves no doubt about: few have the name, the line or the message."""
        sure = [
            named for named in self.named_symbols if named.strength >= named.name.spelling * FEW_NAMESAKES
        ]
        capitalized = self.index.symbols(
            n.id for n in sure if n.strength == CAPITALIZED and n.name.in_headline
        )
        return {
            *(named.id for named in sure if named.name.spelling == AS_CODE or named.id in self.sole_subjects),
            *(symbol.id for symbol in capitalized if symbol.kind in TYPE_KINDS),
            *(symbol for symbol, strength in self.frames.items() if strength == 1),
            *(symbol for symbol, count in self.quotes.items() if count >= 1),
        }

    @cached_property
    def qualified(self) -> Scores:
        """Symbols named together with their class or module."""
        return strongest(
            (named.id, named.strength * (1 if named.name.in_headline else BODY_SHARE))
            for named in self.named_symbols
            if named.is_qualified
        )

    @cached_property
    def called(self) -> Scores:
        return strongest(
            [*self._callees_of_pointed_at.items(), *called_by(self.index, self._best_matches).items()]
        )

    @cached_property
    def imported(self) -> Scores:
        seeds = strongest([*self._pointed_at.items(), *self._best_matches.items()])
        return imported_by(self.index, best_per_file(seeds))

    @cached_property
    def matches_by_file(self) -> dict[int, list[int]]:
        """Each candidate file's matching symbols, best first."""
        files, scores = self.files, self.symbol_matches.scores
        grouped: dict[int, list[int]] = defaultdict(list)
        for symbol in scores:
            if (file_id := file_id_of(symbol)) in files:
                grouped[file_id].append(symbol)
        return {file_id: sorted(own, key=lambda s: (-scores[s], s)) for file_id, own in grouped.items()}

    @cached_property
    def stems_in_headline(self) -> Scores:
        """Files whose name the headline spells, in one word or up to three."""
        words = words_of(self.query.headline)
        spelled = {
            whole_term("".join(words[start : start + length]))
            for length in (1, 2, 3)
            for start in range(len(words))
            if length > 1 or whole_term(words[start]) in self.query.headline_terms
        }
        namesakes: dict[str, list[int]] = defaultdict(list)
        for file_id, _, stem in files_with_stems(self.index, self.shelf, spelled):
            namesakes[stem].append(file_id)
        return {
            file_id: self.lexicon.rarity(stem) ** 0.5 / len(ids) ** 0.5
            for stem, ids in namesakes.items()
            for file_id in ids[:CANDIDATE_FILES]
        }

    @cached_property
    def name_terms(self) -> dict[int, set[str]]:
        """The words by which people know each candidate: its name's or, for `cart/[id]/page.tsx`, `cart`."""
        return {file.id: parts_of(_telling_name(file.path)) for file in self.files.values()}

    @cached_property
    def scope(self) -> set[str]:
        return scope_of(self.query)

    @cached_property
    def frames(self) -> Scores:
        """The symbols on a stack trace, the innermost highest."""
        scores: Scores = {}
        for depth, file in enumerate([file for file in self.named_files if file.mention.line][:12]):
            symbols = self.index.symbols_in(file.path)
            if symbol := symbol_of_frame(symbols, file.mention.line, file.mention.function):
                scores.setdefault(symbol.id, file.strength / (1 + depth) ** 0.7)
        return scores

    @cached_property
    def quotes(self) -> Scores:
        """Symbols that hold a run of the prompt's words, such as an error message or a pasted line."""
        lines = [self.query.headline, *self.query.body.split("\n")]
        phrases: dict[str, None] = {}
        for line in sorted(lines, key=lambda line: not _may_be_message(line))[:MAX_QUOTED_LINES]:
            message = line.partition("Error: ")[2] or line.partition("Exception: ")[2]
            terms = terms_of(message or line)
            length = QUOTE_PAIRS if any(map(is_unspaced, terms)) else QUOTE_TERMS
            if len(terms) >= length - (2 if message else 1):
                phrases[" ".join(terms[:length])] = phrases[" ".join(terms[-length:])] = None
        scores: Scores = defaultdict(float)
        for phrase in phrases:
            sources = self.lexicon.symbols_matching(phrase, MAX_QUOTE_SOURCES + 1)
            for source in sources if len(sources) <= MAX_QUOTE_SOURCES else ():
                scores[source] += 1 / len(sources)
        return scores

    @cached_property
    def _pointed_at(self) -> Scores:
        """The symbols that the prompt names, quotes or has on a trace."""
        in_body = ((symbol, BODY_SHARE * score) for symbol, score in self.named_in_body.items())
        quoted = ((symbol, min(count, 1.0)) for symbol, count in self.quotes.items())
        return strongest([*self.named_in_headline.items(), *in_body, *self.frames.items(), *quoted])

    @cached_property
    def _callees_of_pointed_at(self) -> Scores:
        seeds = best_keys(self._pointed_at, MAX_SEEDS)
        return called_by(self.index, {symbol: self._pointed_at[symbol] for symbol in seeds})

    @cached_property
    def _best_matches(self) -> Scores:
        return {symbol: self.text_scores[symbol] ** 2 for symbol in best_keys(self.text_scores, TEXT_SEEDS)}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        words = dict.fromkeys(words_of(f"{self.query.headline} {self.query.body}"))
        return {whole_term(word): word for word in reversed(words)}

    def _named(self, symbols: Iterable[NamedSymbol]) -> Scores:
        rarity = self.lexicon.rarity
        return strongest((s.id, s.strength * rarity(whole_term(s.name.text)) ** 0.5) for s in symbols)


def _telling_name(path: str) -> str:
    *folders, name = path.split("/")
    name = name.rpartition(".")[0] or name
    while folders and (name.lstrip("+") in _UNTELLING_NAMES or name[0] in "[("):
        name = folders.pop()
    return name


def _may_be_message(line: str) -> bool:
    return "rror" in line or "xception" in line or "arning" in line or '"' in line
