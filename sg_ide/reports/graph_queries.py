"""The answers to `graph` queries, as data and as text."""

from collections.abc import Iterable

from sg_ide.errors import SgError
from sg_ide.index.linking.tables import AMBIGUOUS, CALL, INHERIT, NEW, STAGES, UNIQUE
from sg_ide.index.store import Index, Symbol
from sg_ide.plurals import counted
from sg_ide.reports.code import Report, symbol_data, symbol_line
from sg_ide.retrieval.graph import Link, callees, callers, possible_callers
from sg_ide.retrieval.targets import find_file, one_symbol, resolve_target


def callers_report(index: Index, text: str, *, strict: bool = False) -> Report:
    symbol = one_symbol(index, text)
    links = _listed((link for each in _overloads(index, symbol) for link in callers(index, each)), strict)
    known = {link.symbol.id for link in links}
    possible = (
        [] if strict else [each for each in possible_callers(index, symbol) if each.symbol.id not in known]
    )
    lines = [f"{symbol.target} has {counted(len(links), 'caller')}.", *map(_caller_line, links)]
    if possible:
        lines += [f"Calls of {symbol.name} that could also mean a namesake:", *map(_caller_line, possible)]
    data = {"target": symbol.target, "callers": _link_rows(links), "ambiguous": _link_rows(possible)}
    return Report(data, "\n".join(lines))


def callees_report(index: Index, text: str, *, strict: bool = False) -> Report:
    symbol = one_symbol(index, text)
    overloads = _overloads(index, symbol)
    links = _listed((link for each in overloads for link in callees(index, each)), strict)
    query = "SELECT name, line FROM ambiguous_calls WHERE source = ? ORDER BY line, name"
    unsure = [] if strict else [row for each in overloads for row in index.db.execute(query, (each.id,))]
    lines = [f"{symbol.target} has {counted(len(links), 'callee')}."]
    lines += [
        f"  {symbol_line(link.symbol)}  [{link.kind} on line {link.line}, {link.stage}]" for link in links
    ]
    lines += [f"  {name}  [on line {line}, {AMBIGUOUS}]" for name, line in unsure]
    ambiguous = [{"name": name, "line": line} for name, line in unsure]
    return Report(
        {"target": symbol.target, "callees": _link_rows(links), "ambiguous": ambiguous}, "\n".join(lines)
    )


def definitions_report(index: Index, text: str) -> Report:
    target = resolve_target(index, text)
    return _symbols_report(target.symbols or [one_symbol(index, text)])


def file_symbols_report(index: Index, text: str) -> Report:
    path = find_file(index, text)
    if path is None:
        raise SgError(f"{text} is not an indexed file.", "`sg-ide status` lists what was skipped.")
    return _symbols_report([symbol for symbol in index.symbols_in(path) if symbol.kind != "block"])


def exists_report(index: Index, text: str) -> Report:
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


def stats_report(index: Index) -> Report:
    db = index.db
    by_stage = dict.fromkeys(STAGES, 0) | dict(db.execute("SELECT stage, count(*) FROM edges GROUP BY 1"))
    by_kind = dict.fromkeys((CALL, NEW, INHERIT), 0) | dict(
        db.execute("SELECT kind, count(*) FROM edges GROUP BY 1")
    )
    counts = {
        table: db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
        for table in ("files", "symbols", "edges", "imports", "ambiguous_calls")
    }
    lines = [
        f"{counted(counts['symbols'], 'symbol')} in {counted(counts['files'], 'file')}, "
        f"with {counted(counts['imports'], 'import')} between files.",
        f"{counted(counts['edges'], 'edge')}: "
        + ", ".join(f"{n:,} {kind}" for kind, n in by_kind.items())
        + ".",
        *(f"  {stage:<10}{n:>9,}{'  (guesses)' if stage == UNIQUE else ''}" for stage, n in by_stage.items()),
        f"{counted(counts['ambiguous_calls'], 'ambiguous call')} left unlinked.",
    ]
    return Report({**counts, "by_grade": by_stage, "by_relation": by_kind}, "\n".join(lines))


def _overloads(index: Index, symbol: Symbol) -> list[Symbol]:
    return [each for each in index.symbols_in(symbol.path) if each.target == symbol.target]


def _listed(links: Iterable[Link], strict: bool) -> list[Link]:
    first: dict[tuple[int, str], Link] = {}
    for link in links:
        if not (strict and link.stage == UNIQUE):
            first.setdefault((link.symbol.id, link.kind), link)
    return list(first.values())


def _link_rows(links: list[Link]) -> list[dict[str, object]]:
    return [
        {**symbol_data(s), "relation": kind, "stage": stage, "line": line} for s, kind, stage, line in links
    ]


def _caller_line(link: Link) -> str:
    return f"  {link.symbol.path}:{link.line}  {link.symbol.qualified}  [{link.kind}, {link.stage}]"


def _symbols_report(symbols: list[Symbol]) -> Report:
    lines = [f"{symbol_line(symbol)}  [{symbol.kind}]" for symbol in symbols]
    return Report({"symbols": list(map(symbol_data, symbols))}, "\n".join(lines) or "No symbols.")
