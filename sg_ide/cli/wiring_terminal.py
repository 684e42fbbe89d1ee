"""Print styled rows and diffs, and ask the questions of `wire`."""

import sys
import textwrap
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext

from rich.console import Console
from rich.text import Text

from sg_ide.cli.common import printable
from sg_ide.editors.registry import EDITORS, in_order
from sg_ide.reports.wiring import ChosenEditors
from sg_ide.reports.wiring_text import Row

_DIFF_STYLES = {"+++": "bold", "---": "bold", "@@": "cyan", "+": "green", "-": "red"}


class Screen:
    def __init__(self, *, quiet: bool) -> None:
        self._console = Console(quiet=quiet, soft_wrap=True)
        self._in_terminal = sys.stdout.isatty() and not quiet

    def show(self, rows: Iterable[Row]) -> None:
        for row in rows:
            pieces = [(printable(text).replace("\r", "\ufffd"), style) for text, style in row]
            if self._in_terminal and len(pieces) > 1:
                # The last piece is folded under its own start.
                text, style = pieces.pop()
                indent = sum(len(piece) for piece, _ in pieces)
                width = max(self._console.width - indent, 30)
                lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
                pieces.append((("\n" + " " * indent).join(lines), style))
            self._console.print(Text.assemble(*pieces))

    def line(self, text: str, style: str = "") -> None:
        self.show([[(text, style)]])

    def waiting(self, label: str) -> AbstractContextManager[object]:
        return self._console.status(label) if self._in_terminal else nullcontext()

    def diff(self, diff: str) -> None:
        for line in diff.split("\n") if diff else []:
            if self._in_terminal:
                style = next((style for start, style in _DIFF_STYLES.items() if line.startswith(start)), "")
                self.line(line.removesuffix("\r"), style)
            elif not self._console.quiet:
                # In a pipe, tabs and line ends stay as they are, so that the diff can be applied.
                print(printable(line))


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def pick_editors(found: ChosenEditors) -> ChosenEditors:
    """The editors that the user leaves ticked, each with its evidence. Those that were found come first."""
    import questionary

    choices = [
        questionary.Choice(
            [("", f"{editor.title:<18}"), ("fg:ansibrightblack", printable(found.get(editor, "")))],
            value=editor,
            checked=editor in found,
        )
        for editor in (*in_order(found), *(editor for editor in EDITORS if editor not in found))
    ]
    question = questionary.checkbox(
        "Which editors should be wired?",
        choices,
        instruction="(space ticks, enter goes on)",
        erase_when_done=True,
    )
    return {editor: found.get(editor, "") for editor in question.unsafe_ask()}


def confirm(show_diff: Callable[[], None]) -> bool:
    while True:
        try:
            answer = input("Go ahead? [Y]es, [n]o, or show the [d]iffs: ").strip().lower()
        except EOFError:
            return False
        print()
        if not answer.startswith("d"):
            return answer in ("", "y", "yes")
        show_diff()


def agrees(question: str) -> bool:
    try:
        return input(f"{question} [Y]es or [n]o: ").strip().lower() in ("", "y", "yes")
    except EOFError:
        return False
