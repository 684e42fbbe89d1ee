"""How much a prompt wants tests, docs, examples and config, next to 1 for the source."""

from sg_ide.index.store import Index
from sg_ide.index.terms import terms_of
from sg_ide.retrieval.mentions import named_files, named_symbols
from sg_ide.retrieval.query import AS_CODE, Query

UNASKED, MENTIONED, NAMED = 0.1, 0.6, 2.0

_WORDS_OF_SHELF = {
    "test": frozenset(terms_of("test spec fixture mock")),
    "other": frozenset(
        terms_of("readme doc documentation guide tutorial changelog example benchmark workflow ci dockerfile")
    ),
}


def interest_in(index: Index, shelf: str, query: Query) -> float:
    if shelf == "source":
        return 1.0
    names = [name for name in query.names if name.in_headline and name.spelling == AS_CODE]
    paths = [path for path in query.paths if path.in_headline and not path.is_module]
    headline = query._replace(names=names, paths=paths)
    if paths and named_files(index, shelf, headline):
        return NAMED
    if names and named_symbols(index, shelf, headline) and not named_symbols(index, "source", headline):
        return NAMED if shelf == "test" else MENTIONED
    return UNASKED if _WORDS_OF_SHELF[shelf].isdisjoint(query.headline_terms) else MENTIONED
