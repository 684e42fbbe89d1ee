"""What `wire` and `unwire` print, as text and as JSON."""

import re
import shlex
import sys
import textwrap
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from sg_ide.cli.common import printable
from sg_ide.diagnosis.probe import ProbeResult
from sg_ide.editors.editor import Editor
from sg_ide.wiring.plan import Change, Plan, Setup

Results = Mapping[str | tuple[str, ...], ProbeResult]

_ACTION_STYLES = {"create": "green", "update": "yellow", "delete": "red"}
_DIFF_STYLES = {"+++": "bold", "---": "bold", "@@": "cyan", "+": "green", "-": "red"}


class Screen:
    def __init__(self, *, quiet: bool) -> None:
        self._console = Console(quiet=quiet, soft_wrap=True)
        self._in_terminal = sys.stdout.isatty() and not quiet

    def line(self, text: str = "", style: str = "") -> None:
        self._row((text, style))

    def waiting(self, label: str) -> AbstractContextManager[object]:
        return self._console.status(label) if self._in_terminal else nullcontext()

    def editors(self, evidence: Mapping[Editor, str]) -> None:
        width = max((len(editor.title) for editor in evidence), default=0)
        self.line("Editors", "bold")
        for editor, sign in evidence.items():
            self._row((f"  {editor.title:<{width}}  ", ""), (sign or "chosen", "dim"))
        self.line()

    def plan(self, plan: Plan, doomed: Path | None) -> None:
        shown = [change for change in plan.changes if change.outside or not change.bookkeeping]
        width = max((len(change.name) for change in shown), default=0)
        sections = {
            "In the repository": [each for each in shown if not each.outside and not each.private],
            "In the repository, untracked": [each for each in shown if not each.outside and each.private],
            "Outside the repository": [each for each in shown if each.outside],
        }
        for title, changes in sections.items():
            if changes:
                self.line(title, "bold")
                for change in changes:
                    action = (f"  {change.action}  ", _ACTION_STYLES[change.action])
                    self._row(action, (f"{change.name:<{width}}  ", ""), (_purpose(change), "dim"))
                self.line()
        if doomed:
            names = sorted(path.name for path in doomed.iterdir()) if not doomed.is_symlink() else []
            self._row(
                ("Deleted for good: ", "bold red"), (f".sg/ with {', '.join(names) or 'nothing'}\n", "")
            )
        elif not shown:
            self.line("No file needs to change.\n")
        if plan.team_commands:
            self.line("The team's policy has your editors run or call", "bold")
            for name, command in plan.team_commands.items():
                self.line(f"  {name}: {command}")
            self.line()
        self.notes(plan)

    def notes(self, plan: Plan) -> None:
        for note in plan.notes:
            subject = f"{note.editor.title}: " if note.editor else ""
            self._wrapped(("! ", "red" if note.fault else "yellow"), subject + note.text)
        if plan.notes:
            self.line()

    def diff(self, plan: Plan) -> None:
        for line in plan.diff().split("\n") if plan.changes else []:
            if self._in_terminal:
                style = next((style for start, style in _DIFF_STYLES.items() if line.startswith(start)), "")
                self.line(line.removesuffix("\r"), style)
            elif not self._console.quiet:
                # In a pipe, tabs and line ends stay as they are, so that the diff can be applied.
                print(printable(line))

    def check_result(self, plan: Plan) -> None:
        self.diff(plan)
        self.notes(plan)
        if plan.changes:
            names = ", ".join(change.name for change in plan.changes)
            self.line(f"Drifted: {names}. Run `sg-ide wire` and commit the result.", "red")
        elif not plan.faults:
            self.line("The wired files match the policy.", "green")

    def closing_lines(self, plan: Plan, results: Results) -> None:
        width = max(len(setup.editor.title) for setup in plan.setups)
        faulty = {note.editor for note in plan.faults}
        for setup in plan.setups:
            failed = any(
                not results[each].ok for each in (setup.server, setup.hook) if each and each in results
            )
            mark = ("! ", "yellow") if failed or setup.editor in faulty else ("✓ ", "green")
            title = (f"{setup.editor.title:<{width}}  ", "bold")
            words = [_state(setup, results), "" if setup.injects else setup.editor.limit, setup.approval]
            self._wrapped(mark, " ".join(filter(None, words)), title)

    def unwired(self, plan: Plan, editors: list[Editor], *, purged: bool) -> None:
        if editors:
            self._row(("✓ ", "green"), (f"Unwired {', '.join(editor.title for editor in editors)}.", ""))
        request = plan.request
        if request.whole and not purged and request.scope != "user" and (request.root / ".sg").exists():
            self.line(
                "The team's settings and memory stay in .sg/; `sg-ide unwire --purge` deletes them.", "dim"
            )

    def _wrapped(self, mark: tuple[str, str], text: str, title: tuple[str, str] = ("", "")) -> None:
        """One line in a pipe; in a terminal, folded under its own start."""
        indent = len(mark[0] + title[0])
        width = max(self._console.width - indent, 30) if self._in_terminal else sys.maxsize
        first, *rest = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
        self._row(mark, title, (first, ""))
        for line in rest:
            self.line(" " * indent + line)

    def _row(self, *parts: tuple[str, str]) -> None:
        cleaned = ((re.sub("\r", "\ufffd", printable(text)), style) for text, style in parts)
        self._console.print(Text.assemble(*cleaned))


def plan_data(plan: Plan, evidence: Mapping[Editor, str], results: Results | None = None) -> dict[str, Any]:
    setups = {setup.editor: setup for setup in plan.setups}
    return {
        "scope": plan.request.scope,
        "agents": [
            {"name": editor.name, "title": editor.title, "evidence": sign or None}
            | (_setup_data(setups[editor], results or {}) if editor in setups else {})
            for editor, sign in evidence.items()
        ],
        "changes": [
            {
                "path": change.name,
                "action": change.action,
                "holds": list(change.holds),
                "agents": [editor.name for editor in change.editors],
                "outside": change.outside,
                "tracked": not (change.outside or change.private),
                "through_link": change.through,
                "diff": change.diff(),
            }
            for change in plan.changes
            if change.outside or not change.bookkeeping
        ],
        "team_commands": plan.team_commands,
        "notes": [
            {"agent": note.editor.name if note.editor else None, "text": note.text, "fault": note.fault}
            for note in plan.notes
        ],
    }


def _setup_data(setup: Setup, results: Results) -> dict[str, Any]:
    def part(command: str | tuple[str, ...] | None) -> dict[str, Any] | None:
        if command is None:
            return None
        ok, detail = results.get(command, (None, None))
        return {
            "command": command if isinstance(command, str) else shlex.join(command),
            "ok": ok,
            "detail": detail,
        }

    return {"server": part(setup.server), "hook": part(setup.hook), "approval": setup.approval}


def _purpose(change: Change) -> str:
    holds = ", ".join(change.holds)
    return f"{holds}, through the link {change.through}" if change.through else holds


def _state(setup: Setup, results: Results) -> str:
    """What works, in a sentence or two."""
    parts = {name: command for name, command in (("hook", setup.hook), ("server", setup.server)) if command}
    failed = {
        name: results[each].detail for name, each in parts.items() if each in results and not results[each].ok
    }
    working = [name for name in parts if name not in failed]
    sentences = [f"{name.capitalize()} failed: {detail}." for name, detail in failed.items()]
    if working:
        verb = "written" if not results else "answer" if len(working) > 1 else "answers"
        sentences.insert(0, f"{' and '.join(working).capitalize()} {verb}.")
    if setup.server is None:
        sentences.append("No server was written.")
    return " ".join(sentences)
