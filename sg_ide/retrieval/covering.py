"""The test files that belong to some source files, whether or not a call from them can be followed."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from sg_ide.index.parsing.languages import LANGUAGES, row_of
from sg_ide.index.store import Index, stem_of
from sg_ide.index.terms import whole_term
from sg_ide.retrieval.git_log import partners_of, quick_history

Reason = Literal["changed", "name", "call", "import", "history", "package"]
"""The signs that a test file covers a change."""

MAX_FILES = 200
MAX_FILES_WITH_HISTORY = 20
MIN_SHARE_TOGETHER = 0.15

_TEST_WORD = re.compile(
    r"^(?:tests?|spec)[_-]|[_-](?:tests?|spec)$|(?<=[a-z0-9])(?:Tests?|TestCase|IT|Spec)$"
)
_PLAIN_FOLDERS = frozenset(("src", "lib", "main", "test", "tests", "__tests__", "spec", "unit"))


def covering_files(index: Index, paths: Sequence[str], *, strict: bool) -> Iterator[tuple[str, Reason]]:
    """A file may come several times. With `strict`, only what imports one of `paths`."""
    rows = index.db.execute("SELECT path, language FROM files WHERE role = 'test' ORDER BY path")
    tests = dict.fromkeys(path for path, language in rows if LANGUAGES[language].cut_by != "lines")
    sources = [path for path in paths if path not in tests][:MAX_FILES]
    yield from ((path, "import") for path in importers(index, sources) if path in tests)
    if strict or not tests:
        return
    subjects = {path: _subject(path) for path in tests if not path.endswith("/__init__.py")}
    for source in sources:
        yield from ((path, "name") for path in _named_after(source, subjects))
        if row_of(source).namespace == "folder":
            folder = source.rpartition("/")[0]
            yield from ((path, "package") for path in tests if path.rpartition("/")[0] == folder)
    commits = quick_history(index.root, sources[:MAX_FILES_WITH_HISTORY])
    for source in sources[:MAX_FILES_WITH_HISTORY]:
        for partner in partners_of(commits, [source]):
            if partner.path in tests and partner.together >= MIN_SHARE_TOGETHER * partner.of:
                yield partner.path, "history"


def importers(index: Index, paths: Sequence[str]) -> list[str]:
    rows = index.db.execute(
        """SELECT DISTINCT importer.path FROM json_each(?) j CROSS JOIN files f ON f.path = j.value
            CROSS JOIN imports i ON i.target = f.id CROSS JOIN files importer ON importer.id = i.source
        ORDER BY importer.role != 'source', importer.path""",
        (json.dumps(list(paths)),),
    )
    return [path for (path,) in rows]


def _subject(test: str) -> str:
    """`cart` for `test_cart.py`, `CartTest.java`, `cart/tests.py` and `cart/index.test.ts`."""
    folder, _, name = test.rpartition("/")
    base = _TEST_WORD.sub("", name.partition(".")[0])
    if base in ("test", "tests"):
        return whole_term(folder.rpartition("/")[2])
    return stem_of(f"{folder.removesuffix('/__tests__')}/{base}".lstrip("/"))


def _named_after(source: str, subjects: dict[str, str]) -> list[str]:
    """Of several namesakes, those whose folders are most like the source's."""
    stem, family = stem_of(source), row_of(source).family
    folders = set(source.split("/")[:-1]) - _PLAIN_FOLDERS

    def likeness(test: str) -> tuple[int, int]:
        own = set(test.split("/")[:-1]) - _PLAIN_FOLDERS
        return len(own & folders), -len(own - folders)

    found = [test for test, subject in subjects.items() if subject == stem and row_of(test).family == family]
    best = max(map(likeness, found), default=None)
    return [test for test in found if likeness(test) == best]
