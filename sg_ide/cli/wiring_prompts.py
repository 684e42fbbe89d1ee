"""The two questions that `wire` asks in a terminal."""

import sys
from collections.abc import Callable

from sg_ide.cli.common import printable
from sg_ide.editors.editor import Editor
from sg_ide.editors.registry import EDITORS, in_order


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def pick_editors(found: dict[Editor, str]) -> dict[Editor, str]:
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
