"""The answers to `note`."""

from collections.abc import Sequence
from typing import TypedDict

from sg_ide.context.remarks import note_data, note_line
from sg_ide.reports import Report
from sg_ide.retrieval.notebook import NoteState, PlacedNote


class NoteData(TypedDict):
    id: str
    target: str
    text: str
    state: NoteState
    author: str
    date: str
    file: str


class NotesData(TypedDict):
    notes: list[NoteData]
    problems: list[str]


class RemarksData(TypedDict, total=False):
    summary: str
    notes: list[NoteData]


def notes_report(notes: list[PlacedNote], problems: Sequence[str] = ()) -> Report[NotesData]:
    lines = [f"{each.note.id}  {each.target}\n    {note_line(each)}" for each in notes] or ["No notes found."]
    lines += [f"Not read: {problem}" for problem in problems]
    return Report({"notes": list(map(note_data, notes)), "problems": list(problems)}, "\n".join(lines))


def note_change_report(verb: str, placed: PlacedNote) -> Report[NotesData]:
    return Report({"notes": [note_data(placed)], "problems": []}, f"{verb} {placed.note.file}.")
