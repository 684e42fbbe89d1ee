"""The answer to `map`, and the Markdown that it writes."""

import difflib
from collections.abc import Iterable
from typing import TypedDict

from sg_ide.index.store import Index
from sg_ide.quoting import single_line
from sg_ide.reports import Report
from sg_ide.retrieval.orientation import orient
from sg_ide.wiring.map_file import MAP_PATH, plan_map, write_map

MAX_ROWS = 12


class MapData(TypedDict):
    path: str
    stale: bool
    written: bool
    entry_points: list[str]
    areas: list[str]
    docs: list[str]
    tests: list[str]


def map_report(index: Index, check: bool) -> Report[MapData]:
    """Brings the map up to date, unless it is only to `check` it."""
    found = orient(index)
    starts = [
        f"`{name}` {'starts at' if is_file else 'runs'} `{to}`" for name, to, is_file in found.entry_points
    ]
    starts = list(dict.fromkeys([*starts, *(f"`{path}`" for path in found.starter_files)]))[:MAX_ROWS]
    areas = [f"`{area}/`: {_listed(names)}" for area, names in found.areas.items()]
    docs = [f"`{folder}/`: decision records" for folder in found.decision_folders]
    docs = [*docs, *(f"`{path}`" for path in found.docs)][:MAX_ROWS]
    folders = _listed(f"{folder}/" for folder in found.test_folders[:MAX_ROWS])
    runs = [
        f"Run `{run}`" + (script and f", which is `{script}`") for run, script in found.test_commands.items()
    ]
    tests = ([f"In {folders}", *runs] if folders else runs)[:MAX_ROWS]
    sections = {"Entry points": starts, "Areas": areas, "Docs and decisions": docs, "Tests": tests}
    markdown = "\n\n".join(
        "\n".join([f"## {title}", "", *(f"- {single_line(row, 300)}" for row in rows)])
        for title, rows in sections.items()
        if rows
    )
    change = (plan_map if check else write_map)(index.root, markdown)
    stale, written = change.is_stale and check, change.is_stale and not check
    text = f"{markdown}\n\nWrote {MAP_PATH}." if written else f"{MAP_PATH} is current."
    if stale:
        before, after = map(str.splitlines, change)
        diff = difflib.unified_diff(before, after, MAP_PATH, MAP_PATH, lineterm="")
        text = "\n".join([*diff, f"{MAP_PATH} is stale. Run `sg-ide map`."])
    data = MapData(
        path=MAP_PATH, stale=stale, written=written, entry_points=starts, areas=areas, docs=docs, tests=tests
    )
    return Report(data, text)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
