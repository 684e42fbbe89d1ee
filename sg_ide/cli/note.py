"""`note`."""

import argparse
import sys

from sg_ide.cli.common import index_of, positive_int, report, set_handler, text_or_stdin
from sg_ide.index.store import Index
from sg_ide.memory.notes import find_note, remove_note
from sg_ide.retrieval.notebook import CURRENT, Notebook, PlacedNote, add_note, confirm_note, place_note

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
    parser.add_argument("--limit", type=positive_int, default=20, metavar="N", help="matches (default: 20)")
    parser.set_defaults(usage_error=parser.error)
    set_handler(parser, _note)


def _note(args: argparse.Namespace) -> int:
    words: list[str] = args.words
    if not words or words[0] not in _ACTIONS:
        words = ["add" if len(words) > 1 else "list", *words]
    action, *words = words
    fewest, most = _ACTIONS[action]
    if not fewest <= len(words) <= most:
        args.usage_error(f"`note {action}` got too {'few' if len(words) < fewest else 'many'} arguments")
    with index_of(args) as index:
        if action in ("list", "search"):
            _list(args, Notebook(index), action, " ".join(words))
        else:
            done, placed = _change(index, action, words)
            report(args, {"notes": [placed.data], "problems": []}, f"{done} {placed.note.file}.")
    return 0


def _change(index: Index, action: str, words: list[str]) -> tuple[str, PlacedNote]:
    if action == "add":
        return "Wrote", add_note(index, words[0], text_or_stdin(words[1:]), "person")
    if action == "confirm":
        return "Confirmed", confirm_note(index, *words)
    note = find_note(index.root, words[0])
    remove_note(index.root, note)
    return "Removed", place_note(index, note)


def _list(args: argparse.Namespace, notebook: Notebook, action: str, subject: str) -> None:
    notes = notebook.search(subject, args.limit) if action == "search" else notebook.listed(subject)
    notes = [each for each in notes if each.state != CURRENT or not args.stale]
    lines = [each.listing for each in notes] or ["No notes found."]
    lines += [f"Not read: {problem}" for problem in notebook.problems]
    report(args, {"notes": [each.data for each in notes], "problems": notebook.problems}, "\n".join(lines))
