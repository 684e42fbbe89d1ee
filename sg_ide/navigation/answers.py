"""`search` and `get` with the team's notes: what the command line, the server and the API all call."""

from collections.abc import Callable
from typing import Any

from sg_ide.errors import SgError
from sg_ide.index.store import Index, Symbol
from sg_ide.navigation.notebook import Notebook
from sg_ide.retrieval import reports
from sg_ide.retrieval.reports import Remarks, Report
from sg_ide.retrieval.search import Hit, Results, Searcher, search

MAX_FOUND_BY_NOTES = 2
MAX_NOTES_SHOWN = 3
NOTE_REASON = "a note on it matches"
NOTE_CONFIDENCE = 0.5

Summaries = Callable[[Symbol], str | None]
"""A symbol's stored one-line summary, if it has one."""


def search_answer(
    index: Index,
    query: str,
    limit: int = 10,
    budget: int | None = None,
    *,
    searcher: Searcher = search,
    summaries: Summaries | None = None,
) -> Report:
    if not query.strip():
        raise SgError("The query is empty.")
    notebook = Notebook(index)
    results = with_noted_symbols(searcher(index, query, limit), notebook, query, limit)
    return reports.results_report(index, results, budget, remarks_from(notebook, summaries))


def get_answer(index: Index, target: str, *, summaries: Summaries | None = None) -> Report:
    return reports.get_report(index, target, remarks_from(Notebook(index), summaries))


def with_noted_symbols(results: Results, notebook: Notebook, query: str, limit: int) -> Results:
    """Symbols whose notes match come first where the code matched poorly, and else after the best hit."""
    noted = {n.symbol.id: n.symbol for n in notebook.close_matches(query, MAX_FOUND_BY_NOTES) if n.symbol}
    if not noted:
        return results
    reasons = {hit.symbol.id: hit.reasons for hit in results.hits}
    best = [] if results.weak else [hit for hit in results.hits[:1] if hit.symbol.id not in noted]
    lifted = [Hit(symbol, 1.0, (NOTE_REASON, *reasons.get(symbol.id, ()))) for symbol in noted.values()]
    rest = [hit for hit in results.hits[len(best) :] if hit.symbol.id not in noted]
    confidence = max(results.confidence, NOTE_CONFIDENCE)
    return results._replace(hits=[*best, *lifted, *rest][:limit], confidence=confidence, weak=False)


def remarks_from(notebook: Notebook, summaries: Summaries | None) -> Callable[[Symbol], Remarks]:
    def remarks(symbol: Symbol) -> Remarks:
        notes = notebook.on(symbol)
        summary = summaries(symbol) if summaries else None
        data: dict[str, Any] = {"summary": summary} if summary else {}
        lines = [f"summary: {summary}"] if summary else []
        if notes:
            data["notes"] = [note.data for note in notes]
            lines += [note.remark for note in notes[-MAX_NOTES_SHOWN:]]
        if len(notes) > MAX_NOTES_SHOWN:
            lines.append(f"older notes: {len(notes) - MAX_NOTES_SHOWN} more")
        return Remarks(data, lines)

    return remarks
