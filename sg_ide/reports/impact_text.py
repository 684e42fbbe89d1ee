"""An impact report, for people and agents to read."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from sg_ide.plurals import counted
from sg_ide.retrieval.reach import GUESSES

Data = dict[str, Any]

_VERBS = {"call": "calls", "new": "creates", "inherit": "extends", "name": "is named after"}
_GUESS_NOTE = "? marks a guess, or what is reached through one. Strict mode leaves these out."
_NOTHING_FOUND = "No callers found. Calls made through variables, strings or a framework may not be seen."


def impact_text(data: Data) -> str:
    totals = data["totals"]
    if data["target"] is None and not data["files"]:
        return f"No indexed file differs from {data['base']}."
    subject = data["target"] or f"the changes since {data['base']}"
    counts = f"{counted(totals['callers'], 'caller')} and {counted(totals['tests'], 'test')}"
    sections = [
        [f"Impact of {subject}: {counts}, to depth {data['depth']}."],
        list(_changes(data)),
        list(_callers(data)),
        _section(data, "tests", "Tests", [_row(row) for row in data["tests"]]),
        _section(data, "test_files", "Test files", data["test_files"]) if totals["tests"] > 1 else [],
        _section(data, "importers", "Imported by", data["importers"]),
        [_GUESS_NOTE] if any(row["guess"] for row in data["callers"] + data["tests"]) else [],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _changes(data: Data) -> Iterator[str]:
    lines = [f"{row['status']:<8} {row['target']}" for row in data["changes"]]
    if len(lines) == data["totals"]["changes"]:
        with_symbols = {row["path"] for row in data["changes"]}
        others = [file for file in data.get("files", ()) if file["path"] not in with_symbols]
        lines += [f"{file['status']:<8} {file['path']}" for file in others]
    yield from _section(data, "changes", "Changes", lines)
    if unread := data.get("unread_files"):
        yield f"  Not compared, as the diff is too large: {counted(len(unread), 'more file')}."


def _callers(data: Data) -> Iterator[str]:
    for (is_broken, depth), rows in groupby(data["callers"], lambda row: (row["via_removed"], row["depth"])):
        yield "Still using a removed symbol:" if is_broken else f"Callers at depth {depth}:"
        yield from (f"  {_row(row)}" for row in rows)
    yield from _left_out(data, "callers")
    if not data["callers"]:
        yield _NOTHING_FOUND


def _section(data: Data, name: str, title: str, lines: list[str]) -> list[str]:
    return [f"{title}:", *(f"  {line}" for line in lines), *_left_out(data, name)] if lines else []


def _left_out(data: Data, name: str) -> list[str]:
    more = data["totals"][name] - len(data[name])
    return [f"  and {more:,} more"] if more else []


def _row(row: Data) -> str:
    via = row["via"].partition("::")[2] or row["via"]
    verb = "may call" if row["grade"] in GUESSES and row["relation"] == "call" else _VERBS[row["relation"]]
    removed = "removed " if row["via_removed"] else ""
    grade = f"{row['grade']}{'?' if row['guess'] else ''}"
    return f"{row['path']}:{row['line']}  {row['symbol']}  {verb} {removed}{via}  [{grade}]"
