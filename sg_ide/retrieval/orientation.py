"""A short orientation to a repository. With no line numbers or counts, an ordinary edit leaves it true."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from sg_ide.index.roles import is_in_tool_folder
from sg_ide.index.schema import SHELF_OF_ROLE
from sg_ide.index.store import Index
from sg_ide.retrieval.build_files import EntryPoint, declared_entry_points, test_commands
from sg_ide.retrieval.overview import areas_of

MAX_GUIDES = 6
MAX_AREAS = 20
NAMES_PER_AREA = 4
MAX_GUIDE_DEPTH = 1
MIN_SHARE_OF_TESTS = 0.003

_STARTER_FILES = r"(?:^|/)(?:__main__\.py|manage\.py|[aw]sgi\.py|config\.ru|Program\.cs|src/main\.\w+)$"
_GUIDES = r"(?i)(?:^|/)(?:readme|contributing|architecture|design|hacking|development)(?:\.\w+)?$"
_DECISION_FOLDERS = r"(?i)(?:^|/)(?:adrs?|decisions|rfcs?)$"


class Orientation(NamedTuple):
    entry_points: list[EntryPoint]
    starter_files: list[str]
    areas: dict[str, list[str]]
    decision_folders: list[str]
    docs: list[str]
    test_folders: list[str]
    test_commands: dict[str, str]


def orient(index: Index) -> Orientation:
    # A checkout's map is tracked, so it must not depend on which submodules this clone has.
    is_checkout = os.path.exists(os.path.join(index.root, ".git"))

    def is_mapped(path: str) -> bool:
        return not (is_checkout and index.member_of(path))

    paths: dict[str, list[str]] = {role: [] for role in SHELF_OF_ROLE}
    for path, role in index.db.execute("SELECT path, role FROM files ORDER BY path"):
        if not is_in_tool_folder(path) and is_mapped(path):
            paths[role].append(path)
    doc_folders = sorted({posixpath.dirname(path) for path in paths["doc"]})
    return Orientation(
        list(declared_entry_points(index, filter(is_mapped, index.paths()))),
        list(filter(is_mapped, _starter_files(index, paths["source"]))),
        _areas(index, paths["source"], is_mapped),
        [folder for folder in doc_folders if re.search(_DECISION_FOLDERS, folder)],
        _docs(paths["doc"]),
        sorted(_top_folders(paths["test"])),
        test_commands(index),
    )


def _starter_files(index: Index, sources: list[str]) -> list[str]:
    mains = index.symbols_named("main") + index.symbols_named("Main")
    found = {s.path for s in mains if s.role == "source" and s.language not in ("python", "javascript")}
    found.update(path for path in sources if re.search(_STARTER_FILES, path))
    return sorted(found, key=lambda path: (path.count("/"), path))


def _areas(index: Index, sources: list[str], is_mapped: Callable[[str], bool]) -> dict[str, list[str]]:
    """Each with its most imported files. Centrality would not do: it may differ between two clones."""
    areas = [area for area, _ in areas_of(sources, MAX_AREAS)]
    rows = index.db.execute(
        """SELECT f.path, user.path FROM imports i JOIN files f ON f.id = i.target
           JOIN files user ON user.id = i.source WHERE user.role = 'source'"""
    )
    importers = Counter(path for path, user in rows if is_mapped(user))
    members: dict[str, list[str]] = {area: [] for area in areas}
    for path in sorted(sources, key=lambda path: -importers[path]):
        folder = posixpath.dirname(path)
        holders = [area for area in areas if f"{folder}/".startswith(f"{area}/") or area == (folder or ".")]
        if holders:
            area = max(holders, key=len)
            members[area].append(path.removeprefix(f"{area}/"))
    return {area: sorted(names[:NAMES_PER_AREA]) for area, names in members.items()}


def _docs(docs: list[str]) -> list[str]:
    guides = [path for path in docs if re.search(_GUIDES, path) and path.count("/") <= MAX_GUIDE_DEPTH]
    folders = {match[0] for path in docs if (match := re.match(r"(?i)(?:[^/]+/)?(?:docs?|guides?)/", path))}
    return sorted(guides, key=lambda path: path.count("/"))[:MAX_GUIDES] + sorted(folders)


def _top_folders(tests: list[str]) -> set[str]:
    """The outermost folder that is named for tests, or else the top folder of a test beside its code."""
    named = (re.match(r"(?i)(?:.*?/)??_*(?:tests?|specs?|e2e)_*(?=/)", path) for path in tests)
    counts = Counter(
        match[0] if match else path.partition("/")[0] if "/" in path else "."
        for path, match in zip(tests, named, strict=True)
    )
    return {folder for folder, count in counts.items() if count >= MIN_SHARE_OF_TESTS * len(tests)}
