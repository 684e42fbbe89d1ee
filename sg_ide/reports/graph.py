"""The answers to `graph` queries, as data and as text."""

from collections.abc import Iterable
from typing import TypedDict, cast, get_args

from sg_ide.errors import SgError
from sg_ide.index.facts import Relation
from sg_ide.index.file_types import noted
from sg_ide.index.linking.tables import AMBIGUOUS, CALL, GUESSED_STAGES, IMPORT, INHERIT, NEW, STAGES
from sg_ide.index.store import Index, Symbol
from sg_ide.plurals import counted
from sg_ide.reports import Report
from sg_ide.reports.symbols import (
    LinkData,
    PlaceData,
    ReferenceData,
    SymbolData,
    link_data,
    place_data,
    reference_data,
    reference_line,
    symbol_data,
    symbol_line,
)
from sg_ide.retrieval.graph import GUESSES, OVERRIDE, Link, callees
from sg_ide.retrieval.inventory import ambiguous_calls, count_edges_by, count_rows
from sg_ide.retrieval.targets import find_file, one_symbol, resolve_target
from sg_ide.retrieval.usage import find_usage, symbol_or_field


class CallersData(TypedDict):
    target: str
    callers: list[LinkData]
    ambiguous: list[LinkData]
    other_references: int
    unresolved: list[PlaceData]
    unsearched_files: list[str]


class ReferencesData(TypedDict):
    target: str
    references: list[ReferenceData]
    unresolved: list[PlaceData]
    unsearched_files: list[str]


class AmbiguousCallData(TypedDict):
    name: str
    line: int


class CalleesData(TypedDict):
    target: str
    callees: list[LinkData]
    ambiguous: list[AmbiguousCallData]


class SymbolsData(TypedDict):
    symbols: list[SymbolData]


class ExistsData(TypedDict):
    exists: bool
    matches: list[str]


GradeCounts = TypedDict("GradeCounts", dict.fromkeys(STAGES, int))  # type: ignore[misc]


class RelationCounts(TypedDict):
    call: int
    new: int
    inherit: int
    use: int


class GraphStatsData(TypedDict):
    files: int
    symbols: int
    edges: int
    imports: int
    ambiguous_calls: int
    by_grade: GradeCounts
    by_relation: RelationCounts


class WrittenData(TypedDict):
    written: str


def callers_report(index: Index, text: str, strict: bool) -> Report[CallersData]:
    symbols = symbol_or_field(index, text)
    target, usage = symbols[0].target, find_usage(index, symbols)
    calls = usage.links(CALL, NEW, INHERIT)
    links = [
        link for link in calls if link.stage != OVERRIDE and not (strict and link.stage in GUESSED_STAGES)
    ]
    possible = [link for link in calls if link.stage == OVERRIDE] + usage._replace(
        uses=usage.unresolved
    ).links(CALL, NEW)
    known = {link.symbol.id for link in links}
    possible = [] if strict else [link for link in possible if link.symbol.id not in known]
    others = sum(use.relation != IMPORT and not (use.user and use.user.id in known) for use in usage.uses)
    aside = f" and {counted(others, 'other reference')}, which `graph references` lists" if others else ""
    lines = [
        f"{target} has {counted(len(links), 'caller')}{aside}. {usage.doubt}".rstrip(),
        *map(_caller_line, links),
    ]
    if possible:
        lines += [
            f"Calls of {symbols[0].name} that could also mean a namesake:",
            *map(_caller_line, possible),
        ]
    data = CallersData(
        target=target,
        callers=list(map(link_data, links)),
        ambiguous=list(map(link_data, possible)),
        other_references=others,
        unresolved=list(map(place_data, usage.unresolved)),
        unsearched_files=usage.unsearched,
    )
    return Report(data, "\n".join(lines))


def references_report(index: Index, text: str, strict: bool) -> Report[ReferencesData]:
    symbols = symbol_or_field(index, text)
    target, usage = symbols[0].target, find_usage(index, symbols)
    uses = [use for use in usage.uses if not (strict and use.grade in GUESSES)]
    left_out = f" Guesses left out: {len(usage.uses) - len(uses):,}." * (len(uses) < len(usage.uses))
    files = counted(len({use.path for use in uses}), "file")
    lines = [f"{target} has {counted(len(uses), 'reference')} in {files}.{left_out} {usage.doubt}".rstrip()]
    lines += [f"  {reference_line(use)}" for use in uses]
    if usage.unresolved and not strict:
        lines += ["Not resolved:", *(f"  {reference_line(use)}" for use in usage.unresolved)]
    data = ReferencesData(
        target=target,
        references=list(map(reference_data, uses)),
        unresolved=list(map(place_data, usage.unresolved)),
        unsearched_files=usage.unsearched,
    )
    return Report(data, "\n".join(lines))


def callees_report(index: Index, text: str, strict: bool) -> Report[CalleesData]:
    symbol = one_symbol(index, text)
    overloads = _overloads(index, symbol)
    links = _listed((link for each in overloads for link in callees(index, each)), strict)
    calls = [] if strict else [call for each in overloads for call in ambiguous_calls(index, each)]
    lines = [f"{symbol.target} has {counted(len(links), 'callee')}."]
    lines += [
        f"  {symbol_line(callee)}  [{kind} on line {line}, {stage}]" for callee, kind, stage, line in links
    ]
    lines += [f"  {name}  [on line {line}, {AMBIGUOUS}]" for _, name, line in calls]
    sure, unsure = list(map(link_data, links)), [AmbiguousCallData(name=c[1], line=c[2]) for c in calls]
    return Report({"target": symbol.target, "callees": sure, "ambiguous": unsure}, "\n".join(lines))


def definitions_report(index: Index, text: str) -> Report[SymbolsData]:
    target = resolve_target(index, text)
    return _symbols_report(target.symbols or [one_symbol(index, text)])


def file_symbols_report(index: Index, text: str) -> Report[SymbolsData]:
    path = find_file(index, text)
    if path is None:
        raise SgError(f"{text} is not an indexed file.", "`sg-ide status` lists what was skipped.")
    return _symbols_report([symbol for symbol in index.symbols_in(path) if symbol.kind != "block"])


def exists_report(index: Index, text: str) -> Report[ExistsData]:
    """Unlike the other queries this one minds letter case, since its answer is used to write code."""
    try:
        target = resolve_target(index, text)
    except SgError as error:
        return Report({"exists": False, "matches": []}, f"No. {error}")
    spelled = text.strip().strip("`").removesuffix("()")
    matches = [target.path] if target.path else [s.target for s in target.symbols if spelled.endswith(s.name)]
    listed = "".join(f"\n  {each}" for each in dict.fromkeys(matches or (s.target for s in target.symbols)))
    answer = "Yes:" if matches else "No, but in another letter case:"
    return Report({"exists": bool(matches), "matches": list(dict.fromkeys(matches))}, answer + listed)


def graph_stats_report(index: Index) -> Report[GraphStatsData]:
    data = GraphStatsData(
        files=count_rows(index, "files"),
        symbols=count_rows(index, "symbols"),
        edges=count_rows(index, "edges"),
        imports=count_rows(index, "imports"),
        ambiguous_calls=count_rows(index, "ambiguous_calls"),
        by_grade=cast(GradeCounts, dict.fromkeys(STAGES, 0) | count_edges_by(index, "stage")),
        by_relation=cast(
            RelationCounts, dict.fromkeys(get_args(Relation), 0) | count_edges_by(index, "kind")
        ),
    )
    relations = ", ".join(f"{n:,} {kind}" for kind, n in data["by_relation"].items())
    lines = [
        f"{counted(data['symbols'], 'symbol')} in {counted(data['files'], 'file')}, "
        f"with {counted(data['imports'], 'import')} between files.",
        f"{counted(data['edges'], 'edge')}: {relations}.",
        *(
            f"  {grade:<10}{n:>9,}{'  (guesses)' * (grade in GUESSED_STAGES)}"
            for grade, n in data["by_grade"].items()
        ),
        f"{counted(data['ambiguous_calls'], 'ambiguous call')} left unlinked.",
    ]
    return Report(data, "\n".join(lines))


def written_report(path: str) -> Report[WrittenData]:
    return Report({"written": path}, f"Wrote {path}.")


def _overloads(index: Index, symbol: Symbol) -> list[Symbol]:
    return [each for each in index.symbols_in(symbol.path) if each.target == symbol.target]


def _listed(links: Iterable[Link], strict: bool) -> list[Link]:
    first: dict[tuple[int, str], Link] = {}
    for link in links:
        if not (strict and link.stage in GUESSED_STAGES):
            first.setdefault((link.symbol.id, link.kind), link)
    return list(first.values())


def _caller_line(link: Link) -> str:
    line = f"  {link.symbol.path}:{link.line}  {link.symbol.qualified}  [{link.kind}, {link.stage}]"
    return noted(line, link.symbol.caveats)


def _symbols_report(symbols: list[Symbol]) -> Report[SymbolsData]:
    lines = [f"{symbol_line(symbol)}  [{symbol.kind}]" for symbol in symbols]
    return Report({"symbols": list(map(symbol_data, symbols))}, "\n".join(lines) or "No symbols.")
