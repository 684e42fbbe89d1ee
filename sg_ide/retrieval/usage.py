"""Who uses some symbols, and what is in doubt: the stored calls, joined with a search for references."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from sg_ide.errors import SgError
from sg_ide.index.facts import PART_KINDS
from sg_ide.index.linking.tables import (
    AMBIGUOUS,
    EXTERNAL,
    GUESSED_STAGES,
    IMPORT,
    INHERIT,
    UNIQUE,
    USE,
)
from sg_ide.index.store import Index, Symbol
from sg_ide.plurals import counted, part_of
from sg_ide.retrieval.graph import (
    GRADES,
    GUESSES,
    OVERRIDE,
    REQUEST,
    Link,
    callers,
    files_with_name,
    imports_from_member,
    possible_callers,
)
from sg_ide.retrieval.routes import Route, routes_to
from sg_ide.retrieval.targets import Target, candidate_lines, one_symbol, preferred, resolve_target

if TYPE_CHECKING:
    from sg_ide.index.linking.catalog import Catalog
    from sg_ide.retrieval.references import Found, ReferenceSearch

FULL_BUDGET = 25_000_000
QUICK_BUDGET = 600_000
MAX_PLACES_NAMED = 4


class Use(NamedTuple):
    path: str
    line: int
    relation: str
    """`call`, `new`, `inherit`, `import`, `use` or `request`."""
    grade: str
    user: Symbol | None
    """None for a line in no symbol, such as an import."""
    target: Symbol


class Usage(NamedTuple):
    uses: list[Use]
    """Source, tests and then docs; certain before guessed, then by path. One for each line and target."""
    unresolved: list[Use]
    unsearched: list[str]
    """Files with one of the names, for which only the stored calls are known."""
    routes: Sequence[Route] = ()
    """Those that the symbols handle."""
    has_parts: bool = False
    notices: Sequence[str] = ()

    def links(self, *relations: str) -> list[Link]:
        """For each user and relation, its most certain use."""
        first: dict[tuple[int, str], Link] = {}
        for _, line, relation, grade, user, _ in self.uses:
            if user and relation in relations:
                first.setdefault((user.id, relation), Link(user, relation, grade, line))
        return list(first.values())

    @property
    def doubt(self) -> str:
        """In the words that every answer has for it. Empty if there is none."""
        places, sentences = self.unresolved, []
        if places:
            names = {use.target.name for use in places}
            subject = (
                f"the name {places[0].target.name}" if len(names) == 1 else f"{len(names):,} of these names"
            )
            where = _some([f"{use.path}:{use.line}" for use in places])
            sentences.append(f"{counted(len(places), 'use')} of {subject} could not be resolved: {where}.")
        if self.unsearched:
            files = counted(len(self.unsearched), "file")
            sentences.append(f"Only calls were looked for in {files}: {_some(self.unsearched)}.")
        if self.routes:
            served = _some(list(dict.fromkeys(route.title for route in self.routes)))
            sentences.append(f"It serves {served}, and only requests by a literal path are found.")
        if self.has_parts:
            sentences.append("What is not code is found only where a line spells its name.")
        return " ".join([*sentences, *self.notices])


def start_search(
    index: Index, budget: int = FULL_BUDGET, catalog: "Catalog | None" = None
) -> "ReferenceSearch":
    # It loads the parser and the linker, which `search` and `expand` do without.
    from sg_ide.retrieval.references import ReferenceSearch

    return ReferenceSearch(index, budget, catalog)


def find_usage(index: Index, symbols: Iterable[Symbol], search: "ReferenceSearch | None" = None) -> Usage:
    search = search or start_search(index)
    overloads: dict[str, list[Symbol]] = {}
    symbols = list(symbols)
    for symbol in symbols:
        if symbol.kind not in ("block", "section", "test"):
            overloads.setdefault(symbol.target, []).append(symbol)
    # The rarest names go first, so that a common one does not use up the budget.
    ordered = sorted(overloads.values(), key=lambda same: len(files_with_name(index, same[0].name)))
    owners = LineOwners(index)
    uses = [use for same in ordered for use in _uses(index, same, search, owners)]
    routes = {route: symbol for symbol in symbols for route in routes_to(index, symbol)}
    requests = {(*place, symbol) for route, symbol in routes.items() for place in search.requests.of(route)}
    uses += [
        Use(path, line, REQUEST, UNIQUE, owners.at(path, line), symbol) for path, line, symbol in requests
    ]
    uses.sort(key=_order)
    unresolved = {(use.path, use.line, use.target.name): use for use in uses if use.grade == AMBIGUOUS}
    resolved = [use for use in uses if use.grade != AMBIGUOUS]
    has_parts = any(same[0].kind in PART_KINDS for same in ordered)
    doubts = list(unresolved.values()), sorted(search.unsearched), list(routes), has_parts
    return Usage(resolved, *doubts, index.missing_members)


def target_or_field(index: Index, text: str) -> Target:
    """As `resolve_target`, but `Cart.total` may also be a field, which the index does not list."""
    holder, _, name = text.strip().strip("`").rpartition(".")
    try:
        target = resolve_target(index, text)
    except SgError:
        if field := _field(index, holder, name):
            return Target([field])
        raise
    # `Server.server` is the field, though in another letter case it is the type `Server` in `server.go`.
    is_exact = target.path or any(symbol.name == name for symbol in target.symbols)
    return Target([field]) if not is_exact and (field := _field(index, holder, name)) else target


def _field(index: Index, holder: str, name: str) -> Symbol | None:
    try:
        holders = preferred(resolve_target(index, holder).symbols) if name.lstrip("#$").isidentifier() else []
    except SgError:
        return None
    search = start_search(index) if holders else None
    fields = {field.target: field for each in holders if search and (field := search.field(each, name))}
    if len(fields) > 1:
        raise SgError(
            f"{holder}.{name} is ambiguous.", f"Choose one:\n{candidate_lines(list(fields.values()))}"
        )
    return next(iter(fields.values()), None)


def symbol_or_field(index: Index, text: str) -> list[Symbol]:
    """One symbol with its overloads, or a field."""
    found = target_or_field(index, text).symbols
    if found and found[0].kind == "field":
        return found
    symbol = one_symbol(index, text)
    return [each for each in index.symbols_in(symbol.path) if each.target == symbol.target] or [symbol]


class LineOwners:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._symbols: dict[str, list[Symbol]] = {}

    def at(self, path: str, line: int) -> Symbol | None:
        if path not in self._symbols:
            self._symbols[path] = self._index.symbols_in(path)[::-1]
        return next((s for s in self._symbols[path] if s.start_line <= line <= s.end_line), None)


def _uses(index: Index, overloads: list[Symbol], search: "ReferenceSearch", owners: LineOwners) -> list[Use]:
    target = overloads[0]
    found: dict[tuple[str, int], Found] = {}
    for each in sorted(search.find(target), key=lambda each: (_rank(each.grade), each.relation == USE)):
        found.setdefault(each[:2], each)
    uses = {
        place: Use(*each, None if each.relation == IMPORT else owners.at(*place), target)
        for place, each in found.items()
        if each.grade
    }
    stored = [link for each in overloads for link in callers(index, each)]
    for user, relation, stage, line in stored + possible_callers(index, target):
        place = user.path, line
        known = found.get(place)
        # A certain call stands. Against a stored guess the search wins, as it knows more types.
        is_better = known is None or (
            known.grade in (AMBIGUOUS, UNIQUE, OVERRIDE, "") and stage not in (AMBIGUOUS, *GUESSED_STAGES)
        )
        if is_better or (known and known.grade == AMBIGUOUS and stage in GUESSED_STAGES):
            if stage != AMBIGUOUS or place not in uses:
                uses[place] = Use(*place, relation, stage, user, target)
        elif place in uses and stage != AMBIGUOUS and (relation == INHERIT or uses[place].relation == USE):
            uses[place] = uses[place]._replace(relation=relation, user=user)
    return list(_across_members(index, uses.values(), target) if index.members else uses.values())


def _across_members(index: Index, uses: Iterable[Use], target: Symbol) -> Iterator[Use]:
    """A namesake in a repository that imports nothing from the target's is no reason for doubt."""
    home = index.member_of(target.path)
    is_user = cache(partial(imports_from_member, index, used=home))
    for use in uses:
        member = index.member_of(use.path)
        if member == home or use.grade not in GUESSES or use.grade == EXTERNAL or is_user(member):
            yield use


def _rank(grade: str) -> int:
    return GRADES.index(grade) if grade else len(GRADES)


def _order(use: Use) -> tuple[object, ...]:
    role = use.user.role if use.user else ""
    return (
        use.relation == IMPORT,
        role == "doc",
        role == "test",
        role != "source",
        use.grade in (*GUESSED_STAGES, OVERRIDE),
        use.path,
        use.line,
    )


def _some(places: Sequence[str]) -> str:
    cut = f" ({part_of(MAX_PLACES_NAMED, len(places))})" if len(places) > MAX_PLACES_NAMED else ""
    return ", ".join(places[:MAX_PLACES_NAMED]) + cut
