"""Plain BM25 for one text: the best symbols in a given file."""

from sg_ide.index.schema import SHELF_OF_ROLE, file_id_of
from sg_ide.index.store import Index, Symbol
from sg_ide.retrieval.lexical import Lexicon
from sg_ide.retrieval.query import AS_CODE, parse_query
from sg_ide.retrieval.scores import relative

# Added to the score, from 0 to 1, of a symbol that the text spells as code.
NAMED = 1.0


class WordSearch:
    def __init__(self, index: Index, text: str) -> None:
        self._index, self._query = index, parse_query(text)
        self.terms = [*self._query.headline_terms, *self._query.body_terms]
        self._lexicons: dict[str, Lexicon] = {}

    def symbols_in(self, path: str) -> list[tuple[Symbol, float]]:
        """Those that match at all, best first."""
        symbols = self._index.symbols_in(path)
        if not symbols:
            return []
        role = self._index.db.execute("SELECT role FROM files WHERE path = ?", (path,)).fetchone()[0]
        matches = self._lexicon(SHELF_OF_ROLE[role]).match_symbols([file_id_of(symbols[0].id)])
        scores, names = relative(matches.scores), {n.text for n in self._query.names if n.spelling == AS_CODE}
        scored = [(s, scores.get(s.id, 0.0) + NAMED * (s.name in names)) for s in symbols]
        return sorted((pair for pair in scored if pair[1]), key=lambda pair: -pair[1])

    def _lexicon(self, shelf: str) -> Lexicon:
        if shelf not in self._lexicons:
            self._lexicons[shelf] = Lexicon(self._index, shelf, self._query)
        return self._lexicons[shelf]
