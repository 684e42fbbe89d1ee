"""What notes and summaries add to a search and to a symbol, in a pack as in a report."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from sg_ide.index.store import Symbol
from sg_ide.retrieval.notebook import Notebook, PlacedNote

if TYPE_CHECKING:
    from sg_ide.reports.note import NoteData, RemarksData
    from sg_ide.retrieval.results import Results

MAX_FOUND_BY_NOTES = 2
NOTE_REASON = "a note on it matches"
NOTE_CONFIDENCE = 0.5
MAX_NOTES_SHOWN = 3

_FLAGS = {"current": "", "changed": " [code changed since]", "gone": " [symbol is gone]"}


Summaries = Callable[[Symbol], str | None]
"""A symbol's stored one-line summary, if it has one."""


def with_noted_symbols(results: "Results", notebook: Notebook, query: str, limit: int) -> "Results":
    """Symbols whose notes match come first where the code matched poorly, and else after the best hit."""
    from sg_ide.retrieval.results import Hit

    noted = {n.symbol.id: n.symbol for n in notebook.close_matches(query, MAX_FOUND_BY_NOTES) if n.symbol}
    if not noted:
        return results
    reasons = {hit.symbol.id: hit.reasons for hit in results.hits}
    best = [] if results.weak else [hit for hit in results.hits[:1] if hit.symbol.id not in noted]
    lifted = [Hit(symbol, 1.0, (NOTE_REASON, *reasons.get(symbol.id, ()))) for symbol in noted.values()]
    rest = [hit for hit in results.hits[len(best) :] if hit.symbol.id not in noted]
    confidence = max(results.confidence, NOTE_CONFIDENCE)
    return results._replace(hits=[*best, *lifted, *rest][:limit], confidence=confidence, weak=False)


class Remarks(NamedTuple):
    """What is known of a symbol beyond its code, such as notes: fields for its row, and lines to show."""

    data: "RemarksData"
    lines: list[str]


Remarker = Callable[[Symbol], Remarks]


def remarks_from(notebook: Notebook, summaries: Summaries | None) -> Remarker:
    def remarks(symbol: Symbol) -> Remarks:
        notes = notebook.on(symbol)
        summary = summaries(symbol) if summaries else None
        data: RemarksData = {"summary": summary} if summary else {}
        lines = [f"summary: {summary}"] if summary else []
        if notes:
            data["notes"] = list(map(note_data, notes))
            lines += map(note_line, notes[-MAX_NOTES_SHOWN:])
        if len(notes) > MAX_NOTES_SHOWN:
            lines.append(f"older notes: {len(notes) - MAX_NOTES_SHOWN} more")
        return Remarks(data, lines)

    return remarks


def note_line(placed: PlacedNote) -> str:
    by = f" by {placed.note.author}" if placed.note.author else ""
    return f"note{by}{_FLAGS[placed.state]}: {placed.note.text}"


def note_data(placed: PlacedNote) -> "NoteData":
    note = placed.note
    return {
        "id": note.id,
        "target": placed.target,
        "text": note.text,
        "state": placed.state,
        "author": note.author,
        "date": note.date,
        "file": note.file,
    }
