"""Notes set against the code as it is now: whose they are, whether they still hold, and which match."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sg_ide.errors import SgError
from sg_ide.index.matching import best_matches, telling_words
from sg_ide.index.schema import POSITION_BITS
from sg_ide.index.source import digest_of
from sg_ide.index.store import Index, Symbol
from sg_ide.index.terms import terms_of
from sg_ide.memory.notes import Note, find_note, read_notes, restamp_note, write_note
from sg_ide.retrieval.targets import one_symbol, resolve_target

CLOSE_MATCH_WORDS = 4

NoteState = Literal["current", "changed", "gone"]


class PlacedNote(NamedTuple):
    note: Note
    symbol: Symbol | None
    state: NoteState

    @property
    def target(self) -> str:
        return self.symbol.target if self.symbol else self.note.target


class Notebook:
    def __init__(self, index: Index) -> None:
        self._index = index
        notes, self.problems = read_notes(index.root)
        self._notes = [note for note in notes if not _is_withheld(index, note)]
        self._by_name: dict[str, list[Note]] = {}
        for note in self._notes:
            self._by_name.setdefault(note.target.partition("::")[2], []).append(note)

    def on(self, symbol: Symbol) -> list[PlacedNote]:
        placed = self._placed(self._by_name.get(symbol.qualified, ()))
        return [each for each in placed if each.target == symbol.target]

    def listed(self, target_text: str = "") -> list[PlacedNote]:
        """All of them, or those in a file or on a symbol and its members."""
        placed = sorted(self._placed(self._notes), key=lambda each: each.target)
        if not target_text:
            return placed
        if exact := [each for each in placed if each.state == "gone" and each.target == target_text]:
            return exact
        target = resolve_target(self._index, target_text)
        starts = (f"{target.path}::",) if target.path else tuple(f"{s.target}." for s in target.symbols)
        return [each for each in placed if f"{each.target}.".startswith(starts)]

    def search(self, query: str, limit: int) -> list[PlacedNote]:
        texts = [f"{note.text} {note.target} {' '.join(terms_of(note.target))}" for note in self._notes]
        return self._placed(self._notes[at] for at in best_matches(query, texts, limit))

    def close_matches(self, query: str, limit: int) -> list[PlacedNote]:
        """Those whose own text has most of the query, which earns their symbols a place in a search."""
        wanted = set(terms_of(" ".join(telling_words(query)))) if self._notes else set()
        needed = min(len(wanted) // 2 + 1, max(CLOSE_MATCH_WORDS, len(wanted) // 4))
        shared = [(len(wanted.intersection(terms_of(note.text))), note) for note in self._notes]
        close = sorted((pair for pair in shared if pair[0] >= needed), key=lambda pair: -pair[0])
        return self._placed(note for _, note in close[:limit])

    def _placed(self, notes: Iterable[Note]) -> list[PlacedNote]:
        return [place_note(self._index, note) for note in notes]


def add_note(index: Index, target_text: str, text: str, author: str) -> PlacedNote:
    symbol = _named_symbol(index, target_text)
    note = write_note(index.root, symbol.target, text, _stamp_of(index, symbol), author)
    return PlacedNote(note, symbol, "current")


def confirm_note(index: Index, note_id: str, target_text: str = "") -> PlacedNote:
    """Stamp a note as true of the present code, on its own symbol or on the one that replaced it."""
    note = find_note(index.root, note_id)
    symbol = _named_symbol(index, target_text) if target_text else place_note(index, note).symbol
    if symbol is None:
        raise SgError(f"{note.target} is gone.", "Remove the note, or confirm it with the symbol's new name.")
    note = restamp_note(index.root, note, symbol.target, _stamp_of(index, symbol))
    return PlacedNote(note, symbol, "current")


def place_note(index: Index, note: Note) -> PlacedNote:
    """A note follows code that moved to another file unchanged."""
    path, _, qualified = note.target.partition("::")
    if own := _definitions(index, path, qualified):
        return PlacedNote(note, own[0], "current" if _stamp(own) == note.stamp else "changed")
    namesakes = index.symbols_named(qualified.rpartition(".")[2])
    moved = [symbol for symbol in namesakes if (symbol.qualified, symbol.digest) == (qualified, note.stamp)]
    return PlacedNote(note, moved[0], "current") if len(moved) == 1 else PlacedNote(note, None, "gone")


def _is_withheld(index: Index, note: Note) -> bool:
    path = note.target.partition("::")[0]
    return not index.has_file(path) and bool(index.deny_rules.reason(path))


def _named_symbol(index: Index, target_text: str) -> Symbol:
    symbol = one_symbol(index, target_text)
    if symbol.kind == "block":
        raise SgError(f"{target_text} has no name that a note could follow.", "Choose a function or a class.")
    return symbol


def _definitions(index: Index, path: str, qualified: str) -> list[Symbol]:
    rows = index.db.execute(
        f"""SELECT s.id FROM files f CROSS JOIN symbols s
            ON s.id >= f.id << {POSITION_BITS} AND s.id < (f.id + 1) << {POSITION_BITS}
        WHERE f.path = ? AND s.qualified = ?""",
        (path, qualified),
    )
    return index.symbols(symbol_id for (symbol_id,) in rows)


def _stamp_of(index: Index, symbol: Symbol) -> str:
    return _stamp(_definitions(index, symbol.path, symbol.qualified))


def _stamp(definitions: list[Symbol]) -> str:
    """Overloads, and a property with its setter, share one name and so one stamp."""
    digests = [symbol.digest for symbol in definitions]
    return digests[0] if len(digests) == 1 else digest_of(" ".join(digests))
