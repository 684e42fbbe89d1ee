"""The answers to `search`, `get`, `expand` and `overview`, as data and as text."""

from collections.abc import Callable, Sequence
from typing import NotRequired, TypedDict, cast

from sg_ide.context.phrases import NO_MATCH, WEAK_MATCH, overview_lines
from sg_ide.context.remarks import Remarker, Remarks, Summaries, remarks_from, with_noted_symbols
from sg_ide.errors import SgError
from sg_ide.index.file_types import noted
from sg_ide.index.linking.tables import CALL, INHERIT, NEW, USE
from sg_ide.index.store import Index, Symbol
from sg_ide.plurals import counted, heading
from sg_ide.quoting import fence
from sg_ide.reports import Report
from sg_ide.reports.note import RemarksData
from sg_ide.reports.symbols import (
    LinkData,
    PlaceData,
    ReferenceData,
    link_data,
    place_data,
    reference_data,
    reference_line,
    symbol_line,
)
from sg_ide.reports.symbols import SymbolData as SymbolData
from sg_ide.reports.symbols import symbol_data as symbol_data
from sg_ide.retrieval.excerpt import excerpt
from sg_ide.retrieval.graph import REQUEST, callees, central_symbols, likely_tests
from sg_ide.retrieval.notebook import Notebook
from sg_ide.retrieval.overview import read_overview
from sg_ide.retrieval.search import Searcher
from sg_ide.retrieval.targets import Target, candidate_lines, preferred, resolve_target
from sg_ide.retrieval.usage import find_usage, target_or_field
from sg_ide.tokens import BYTES_PER_TOKEN, estimate_tokens

MAX_BODIES = 3
MAX_LINKS = 12
MAX_TESTS = 3
MAX_DETAILED_SYMBOLS = 3
MAX_OUTLINE_LINES = 150
DEFAULT_EXPAND_TOKENS = 8_000


class HitData(SymbolData, RemarksData):
    score: float
    reasons: list[str]
    tests: list[str]


class SearchData(TypedDict):
    results: list[HitData]
    confidence: float
    weak: bool
    notices: list[str]
    context: NotRequired[str]
    estimated_tokens: NotRequired[int]


class DetailData(SymbolData, RemarksData, total=False):
    callers: list[LinkData]
    callees: list[LinkData]
    references: list[ReferenceData]
    unresolved: list[PlaceData]
    unsearched_files: list[str]
    doc: str
    tests: list[SymbolData]
    members: list[SymbolData]


class GetData(TypedDict):
    symbols: list[DetailData]


class SpanData(TypedDict):
    path: str
    symbol: str | None
    start_line: int
    end_line: int
    code: str
    truncated: bool
    caveats: NotRequired[list[str]]


class ExpandData(TypedDict):
    items: list[SpanData]


class AreaData(TypedDict):
    path: str
    files: int


class OverviewData(TypedDict):
    files: int
    symbols: int
    languages: dict[str, int]
    areas: list[AreaData]
    central: list[SymbolData]


def search_report(
    index: Index,
    query: str,
    limit: int,
    budget: int | None,
    searcher: Searcher,
    summaries: Summaries,
    placed: Callable[[str], str],
) -> Report[SearchData]:
    """With a budget in tokens, the text has the best bodies and the whole items that fit once `placed`."""
    if not query.strip():
        raise SgError("The query is empty.")
    notebook = Notebook(index)
    results = with_noted_symbols(searcher(index, query, limit), notebook, query, limit)
    remarks_on = remarks_from(notebook, summaries)
    rows: list[HitData] = []
    entries = []
    for position, hit in enumerate(results.hits):
        symbol = hit.symbol
        is_leading = position < MAX_BODIES
        found = likely_tests(index, symbol, MAX_TESTS) if is_leading and symbol.role == "source" else []
        tests, remarks = [test.target for test in found], remarks_on(symbol)
        score, reasons = round(hit.score, 4), list(hit.reasons)
        rows.append(
            {**symbol_data(symbol), **remarks.data, "score": score, "reasons": reasons, "tests": tests}
        )
        details = [f"why: {'; '.join(hit.reasons)}"] if hit.reasons and budget is None else []
        details += [f"tests: {', '.join(tests[:2])}"] if tests else []
        details += remarks.lines
        code = None
        if budget is not None and is_leading:
            code = excerpt(index, symbol, results.terms, budget * BYTES_PER_TOKEN // (2 + 3 * position))
        shown = fence(code, symbol.language) if code else f"    {symbol.signature}"
        entries.append("\n".join([symbol_line(symbol), shown, *(f"    {line}" for line in details)]))
    notice = [NO_MATCH] if not results.hits else [WEAK_MATCH] if results.weak else []
    text = _packed([*results.notices, *notice, *map(placed, entries)], budget)
    confidence, notices = round(results.confidence, 2), list(results.notices)
    data = SearchData(results=rows, confidence=confidence, weak=results.weak, notices=notices)
    if budget is not None:
        data["context"], data["estimated_tokens"] = text, estimate_tokens(text)
    return Report(data, text)


def _packed(items: list[str], budget: int | None) -> str:
    text = ""
    for item in items:
        longer = f"{text}\n{item}" if text else item
        if budget is None or estimate_tokens(longer) <= budget:
            text = longer
    return text or f"No result fits in {budget} tokens."


def get_report(index: Index, target_text: str, summaries: Summaries) -> Report[GetData]:
    """A symbol's signature, callers, callees and tests, or a file's outline."""
    target, remarks_on = target_or_field(index, target_text), remarks_from(Notebook(index), summaries)
    if target.path:
        return _outline(index, target.path, target.lines, remarks_on)
    symbols = preferred(target.symbols)
    if len(symbols) > MAX_DETAILED_SYMBOLS:
        text = f"{target_text} has {len(symbols)} definitions. Choose one:\n{candidate_lines(symbols)}"
        return Report({"symbols": [cast(DetailData, symbol_data(symbol)) for symbol in symbols]}, text)
    reports = [_describe(index, symbol, remarks_on(symbol)) for symbol in symbols]
    return Report({"symbols": [each.data for each in reports]}, "\n\n".join(each.text for each in reports))


def _describe(index: Index, symbol: Symbol, remarks: Remarks) -> Report[DetailData]:
    usage = find_usage(index, [symbol])
    others = [use for use in usage.uses if use.relation in (USE, REQUEST)]
    links = {"callers": usage.links(CALL, NEW, INHERIT), "callees": callees(index, symbol)}
    all_tests = likely_tests(index, symbol, None)
    tests = all_tests[:MAX_TESTS]
    members = [member for member in index.symbols_in(symbol.path) if member.parent_id == symbol.id]
    lines = [
        symbol_line(symbol),
        f"    {symbol.signature}",
        *(f"    {line}" for line in (*symbol.doc.splitlines(), *remarks.lines)),
    ]
    lines += _section("Members", [f"{m.start_line}-{m.end_line}  {m.signature}" for m in members], 60)
    for title, found in links.items():
        rows = [f"{symbol_line(link.symbol)}  ({link.stage})" for link in found]
        lines += _section(title.capitalize(), rows)
    lines += _section("Other references", list(map(reference_line, others)))
    lines += _section("Likely tests", list(map(symbol_line, all_tests)), MAX_TESTS)
    lines += [usage.doubt] if usage.doubt else []
    data: DetailData = {
        **symbol_data(symbol),
        "callers": list(map(link_data, links["callers"])),
        "callees": list(map(link_data, links["callees"])),
        "references": list(map(reference_data, others)),
        "unresolved": list(map(place_data, usage.unresolved)),
        "unsearched_files": usage.unsearched,
        **remarks.data,
        "doc": symbol.doc,
        "tests": list(map(symbol_data, tests)),
        "members": list(map(symbol_data, members)),
    }
    return Report(data, "\n".join(lines))


def _outline(index: Index, path: str, lines: tuple[int, int] | None, remarks_on: Remarker) -> Report[GetData]:
    first, last = lines or (1, float("inf"))
    symbols = [s for s in index.symbols_in(path) if s.start_line <= last and s.end_line >= first]
    rows: list[str] = []
    data: list[DetailData] = []
    for symbol in symbols:
        indent, remarks = "  " * (symbol.parent_id is not None), remarks_on(symbol)
        head = f"{indent}{symbol.start_line}-{symbol.end_line}  {symbol.signature}"
        rows.append(f"\n{indent}      ".join([head, *remarks.lines]))
        data.append(cast(DetailData, {**symbol_data(symbol), **remarks.data}))
    title = noted(path, index.caveats_of(path))
    text = "\n".join(_section(title, rows, MAX_OUTLINE_LINES)) or f"{path} has no symbol there."
    return Report({"symbols": data}, text)


def _section(title: str, rows: Sequence[str], limit: int = MAX_LINKS) -> list[str]:
    return [heading(title, limit, len(rows)), *(f"  {row}" for row in rows[:limit])] if rows else []


def expand_report(index: Index, target_text: str, budget: int = DEFAULT_EXPAND_TOKENS) -> Report[ExpandData]:
    """The source of a target, cut at a whole line where it passes `budget` tokens."""
    spans = _spans(resolve_target(index, target_text), target_text)
    reports = [_source(index, *span, budget * BYTES_PER_TOKEN // len(spans)) for span in spans]
    return Report({"items": [each.data for each in reports]}, "\n\n".join(each.text for each in reports))


def _spans(target: Target, text: str) -> list[tuple[str, str | None, int, int | None]]:
    if target.path:
        return [(target.path, None, *target.lines) if target.lines else (target.path, None, 1, None)]
    symbols = preferred(target.symbols)
    if len({symbol.target for symbol in symbols}) > MAX_DETAILED_SYMBOLS:
        raise SgError(f"{text} has {len(symbols)} definitions.", f"Choose one:\n{candidate_lines(symbols)}")
    return [(symbol.path, symbol.qualified, symbol.start_line, symbol.end_line) for symbol in symbols]


def _source(
    index: Index, path: str, name: str | None, start: int, end: int | None, room: int
) -> Report[SpanData]:
    lines = index.lines(path)
    if lines is None:
        raise SgError(f"{path} changed while it was being read.", "Try again.")
    if start > len(lines):
        raise SgError(f"{path} has only {counted(len(lines), 'line')}.")
    wanted_end = min(end or len(lines), len(lines))
    shown: list[str] = []
    for line in lines[start - 1 : wanted_end]:
        if shown and len(line.encode()) >= room:
            break
        shown.append(line[:room])
        room -= len(line.encode()) + 1
    end = start + len(shown) - 1
    code = "\n".join(shown)
    notes = index.caveats_of(path)
    text = noted(f"{path}:{start}-{end}  {name or ''}".rstrip(), notes) + f"\n{fence(code)}"
    if end < wanted_end:
        text += f"\nCut to the budget. The rest is {path}:{end + 1}-{wanted_end}."
    data = SpanData(
        path=path, symbol=name, start_line=start, end_line=end, code=code, truncated=end < wanted_end
    )
    if notes:
        data["caveats"] = notes
    return Report(data, text)


def overview_report(index: Index, limit: int = 20) -> Report[OverviewData]:
    overview, central = read_overview(index), central_symbols(index, limit)
    lines = overview_lines(overview) + _section("Central symbols", list(map(symbol_line, central)), limit)
    data: OverviewData = {
        "files": overview.files,
        "symbols": overview.symbols,
        "languages": overview.languages,
        "areas": [{"path": area, "files": count} for area, count in overview.areas],
        "central": list(map(symbol_data, central)),
    }
    return Report(data, "\n".join(lines))
