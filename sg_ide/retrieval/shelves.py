"""How much a prompt wants tests, docs, examples and config, next to 1 for the source."""

from sg_ide.index.schema import SHELF_OF_ROLE
from sg_ide.index.store import Index
from sg_ide.index.terms import terms_of, whole_term, words_of
from sg_ide.retrieval.mentions import named_files
from sg_ide.retrieval.query import AS_CODE, Query

UNASKED, HINTED, MENTIONED, NAMED = 0.1, 0.2, 0.5, 2.0

_WORDS_OF_SHELF = {
    "test": frozenset(terms_of("test spec fixture mock")),
    "other": frozenset(
        terms_of("readme doc documentation guide tutorial changelog example benchmark workflow ci dockerfile")
    ),
}


def interest_in(index: Index, shelf: str, query: Query) -> float:
    if shelf == "source":
        return 1.0
    paths = [path for path in query.paths if path.in_headline and not path.is_module]
    if paths and named_files(index, shelf, query._replace(paths=paths)):
        return NAMED
    for name in query.names:
        if name.in_headline and name.spelling == AS_CODE and _shelves_defining(index, name.text) == {shelf}:
            # A report often names a class of its own example, which some test or example has too.
            is_meant = "test" in name.text.lower() or set(query.headline_terms) <= set(terms_of(name.text))
            return NAMED if is_meant and not query.body_terms else HINTED
    words = map(whole_term, words_of(query.headline))
    if _WORDS_OF_SHELF[shelf].isdisjoint(words):
        return UNASKED
    return HINTED if query.body_terms else MENTIONED


def _shelves_defining(index: Index, name: str) -> set[str]:
    rows = index.db.execute(
        "SELECT DISTINCT role FROM symbols s JOIN files f ON f.id = s.file_id WHERE name = ? COLLATE NOCASE",
        (name,),
    )
    return {SHELF_OF_ROLE[role] for (role,) in rows}
