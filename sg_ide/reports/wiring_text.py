"""What `wire` and `unwire` did or would do, as rows of styled text."""

from collections.abc import Iterator
from pathlib import Path

from sg_ide.editors.editor import Editor
from sg_ide.policy.mcp_servers import shown
from sg_ide.reports.wiring import ChosenEditors, ProbeResults
from sg_ide.wiring.plan import Plan

# One line, as pieces of text that each have a style.
Row = list[tuple[str, str]]

_ACTION_STYLES = {"create": "green", "update": "yellow", "delete": "red"}
_NOTE_MARKS = {"fault": ("! ", "red"), "warning": ("! ", "yellow")}


def editor_rows(chosen: ChosenEditors) -> Iterator[Row]:
    width = max((len(editor.title) for editor in chosen), default=0)
    rows = [
        [(f"  {editor.title:<{width}}  ", ""), (sign or "chosen", "dim")] for editor, sign in chosen.items()
    ]
    return _section("Editors", rows)


def plan_rows(plan: Plan, doomed: Path | None) -> Iterator[Row]:
    width = max((len(change.name) for change in plan.shown_changes), default=0)
    sections: dict[str, list[Row]] = {}
    for change in plan.shown_changes:
        inside = "In the repository, untracked" if change.private else "In the repository"
        holds = [
            *dict.fromkeys(change.holds),
            *([f"through the link {change.through}"] if change.through else []),
        ]
        action = (f"  {change.action}  ", _ACTION_STYLES[change.action])
        row = [action, (f"{change.name:<{width}}  ", ""), (", ".join(holds), "dim")]
        sections.setdefault("Outside the repository" if change.outside else inside, []).append(row)
    for title, rows in sections.items():
        yield from _section(title, rows)
    if doomed:
        names = sorted(path.name for path in doomed.iterdir()) if not doomed.is_symlink() else []
        yield from (
            [("Deleted for good: ", "bold red"), (f".sg/ with {', '.join(names) or 'nothing'}", "")],
            [],
        )
    elif not sections:
        yield [("No file needs to change.\n", "")]
    commands = [[(f"  {name}: {command}", "")] for name, command in plan.team_commands.items()]
    yield from _section("The team's policy has your editors run or call", commands)
    scripts = [
        [(f"  {shown(source)}: ", ""), (shown(", ".join(names)), "")]
        for source, names in plan.scripts.items()
    ]
    yield from _section("Skills and subagents bring these scripts and permissions", scripts)
    conflicts = [[("  ", ""), (shown(conflict), "yellow")] for conflict in plan.conflicts]
    yield from _section("Conflicts, left as they are; make them agree, and import again", conflicts)
    yield from note_rows(plan)


def note_rows(plan: Plan) -> Iterator[Row]:
    for note in plan.notes:
        subject = f"{note.editor.title}: " if note.editor else ""
        yield [_NOTE_MARKS.get(note.severity, ("· ", "")), (subject + note.text, "")]
    if plan.notes:
        yield []


def check_rows(plan: Plan) -> Iterator[Row]:
    yield from note_rows(plan)
    if names := ", ".join(change.name for change in plan.changes):
        yield [(f"Drifted: {names}. Run `sg-ide wire` and commit the result.", "red")]
    elif not plan.failures:
        yield [("The wired files match the policy.", "green")]
    if titles := ", ".join(dict.fromkeys(each.editor.title for each in plan.earlier)):
        yield [(f"There is newer wiring for {titles}. `sg-ide wire --dry-run` shows it and its cost.", "")]


def closing_rows(plan: Plan, results: ProbeResults) -> Iterator[Row]:
    """For each editor, what works and what is left to do."""
    width = max(len(setup.editor.title) for setup in plan.setups)
    faulty = {note.editor for note in plan.notes if note.severity == "fault"}
    for editor, server, hook, approval in plan.setups:
        parts = {name: results.get(each) for name, each in (("hook", hook), ("server", server)) if each}
        failed = {name: result.detail for name, result in parts.items() if result and not result.ok}
        working = [name for name in parts if name not in failed]
        verb = "written" if not results else "answer" if len(working) > 1 else "answers"
        sentences = [
            f"{' and '.join(working).capitalize()} {verb}." if working else "",
            *(f"{name.capitalize()} failed: {detail}." for name, detail in failed.items()),
            "" if server else "No server was written.",
            "" if hook else editor.limit,
            approval,
        ]
        mark = ("! ", "yellow") if failed or editor in faulty else ("✓ ", "green")
        yield [mark, (f"{editor.title:<{width}}  ", "bold"), (" ".join(filter(None, sentences)), "")]
    if plan.path_command:
        yield [("\nYour shell's start-up files now extend the PATH, so restart editors that are open.", "")]
        yield [("Before you use `sg-ide` or start an editor in this terminal, run:", "")]
        yield [(f"  {plan.path_command}", "bold")]


def unwired_rows(plan: Plan, editors: list[Editor]) -> Iterator[Row]:
    if editors:
        yield [("✓ ", "green"), (f"Unwired {', '.join(editor.title for editor in editors)}.", "")]
    if plan.request.whole and plan.request.scope != "user" and (plan.request.root / ".sg").exists():
        yield [("The team's settings and memory stay in .sg/; `sg-ide unwire --purge` deletes them.", "dim")]


def _section(title: str, rows: list[Row]) -> Iterator[Row]:
    if rows:
        yield from ([(title, "bold")], *rows, [])
