"""A repository's size, languages and areas."""

from collections import Counter
from typing import NamedTuple

from sg_ide.index.store import Index

MAX_AREAS = 15


class Overview(NamedTuple):
    files: int
    symbols: int
    languages: dict[str, int]
    areas: list[tuple[str, int]]


def read_overview(index: Index) -> Overview:
    files = index.db.execute("SELECT path, language, role FROM files").fetchall()
    symbols = index.db.execute("SELECT count(*) FROM symbols").fetchone()[0]
    languages = Counter(language for _, language, role in files if role in ("source", "test"))
    areas = areas_of([path for path, _, role in files if role == "source"], MAX_AREAS)
    return Overview(len(files), symbols, dict(languages.most_common()), areas)


def areas_of(paths: list[str], limit: int) -> list[tuple[str, int]]:
    """The largest folders with their file counts, looking inside any that holds over 40% of the files."""
    counts: Counter[str] = Counter()
    for path in paths:
        folders = path.split("/")[:-1]
        counts.update("/".join(folders[:depth]) for depth in range(1, len(folders) + 1))
    areas: Counter[str] = Counter()
    for path in paths:
        folders = path.split("/")[:-1]
        depth = 1
        while depth < len(folders) and counts["/".join(folders[:depth])] > 0.4 * len(paths):
            depth += 1
        areas["/".join(folders[:depth]) or "."] += 1
    return sorted(sorted(areas.items(), key=lambda area: (-area[1], area[0]))[:limit])
