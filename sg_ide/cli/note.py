"""`note`."""

import argparse
import sys
from functools import partial

from sg_ide.cli.common import AnyReport, add_count, set_handler, text_or_stdin, with_index
from sg_ide.index.store import Index
from sg_ide.memory.notes import find_note, remove_note
from sg_ide.reports.note import note_change_report, notes_report
from sg_ide.retrieval.notebook import Notebook, add_note, confirm_note, place_note

_USAGE = "sg-ide note [add] TARGET TEXT | list [TARGET] | search QUERY | confirm ID [TARGET] | remove ID"
# The fewest and the most words that each action takes.
_ACTIONS = {
    "add": (2, sys.maxsize),
    "list": (0, 1),
    "search": (1, sys.maxsize),
    "confirm": (1, 2),
    "remove": (1, 1),
}


def define_note(parser: argparse.ArgumentParser) -> None:
    parser.usage = _USAGE
    parser.epilog = "TEXT is one to three sentences; - reads it from standard input."
    parser.add_argument("words", nargs="*", metavar="WORD", help="the action and its arguments")
    parser.add_argument("--stale", action="store_true", help="list only notes whose code changed or is gone")
    add_count(parser, "--limit", 20, "matches")
    set_handler(parser, _note)


def _note(args: argparse.Namespace) -> AnyReport:
    words: list[str] = args.words
    if not words or words[0] not in _ACTIONS:
        words = ["add" if len(words) > 1 else "list", *words]
    action, *words = words
    fewest, most = _ACTIONS[action]
    if not fewest <= len(words) <= most:
        args.usage_error(f"`note {action}` got too {'few' if len(words) < fewest else 'many'} arguments")
    is_change = action not in ("list", "search")
    return with_index(partial(_change if is_change else _find, action, words))(args)


def _find(action: str, words: list[str], index: Index, args: argparse.Namespace) -> AnyReport:
    notebook, subject = Notebook(index), " ".join(words)
    notes = notebook.search(subject, args.limit) if action == "search" else notebook.listed(subject)
    # Inside a member, a list is of its own notes, as `--stale` in its CI expects.
    notes = [n for n in notes if subject or index.asked_from in ("", n.note.member)]
    return notes_report([n for n in notes if n.state != "current" or not args.stale], notebook.problems)


def _change(action: str, words: list[str], index: Index, _args: argparse.Namespace) -> AnyReport:
    if action == "add":
        return note_change_report("Wrote", add_note(index, words[0], text_or_stdin(words[1:]), "person"))
    if action == "confirm":
        return note_change_report("Confirmed", confirm_note(index, *words))
    note = find_note(index.root, words[0])
    remove_note(index.root, note)
    return note_change_report("Removed", place_note(index, note))
