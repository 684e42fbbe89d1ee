"""What notes and summaries add to a search and to a symbol."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sg_ide.index.store import Symbol
from sg_ide.retrieval.notebook import Notebook
from sg_ide.retrieval.search import Hit, Results

MAX_FOUND_BY_NOTES = 2
MAX_NOTES_SHOWN = 3
NOTE_REASON = "a note on it matches"
NOTE_CONFIDENCE = 0.5


class Remarks(NamedTuple):
    """What is known of a symbol beyond its code, such as notes: fields for its row, and lines to show."""

    data: dict[str, Any]
    lines: list[str]


Remarker = Callable[[Symbol], Remarks]


Summaries = Callable[[Symbol], str | None]
"""A symbol's stored one-line summary, if it has one."""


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
