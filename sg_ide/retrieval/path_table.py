"""The indexed files by their names: which ones a text speaks of, and which lie beside another."""

import json
import re
from collections.abc import Collection, Iterable, Iterator

from sg_ide.index.store import Index, stem_of
from sg_ide.index.terms import terms_of, whole_term

PathScores = dict[str, float]

MAX_WORDS = 150
MAX_NAMESAKES = 8
MAX_DEFINITIONS = 5
MAX_FILES_WITH_WORD = 60
# For a file whose name is right, where the text gives other folders.
OTHER_FOLDER = 0.3

_PUNCTUATION = str.maketrans(dict.fromkeys("`'\"()<>{},;:!?*|=#", " ") | {"\\": "/"})
_NAME = r"`([A-Za-z_][\w-]{2,})|\b([A-Za-z][a-z]+(?:[A-Z_][A-Za-z0-9]+)+)"


class PathTable:
    """All paths in one string, which `str.find` searches faster than a table could be built."""

    def __init__(self, index: Index, preferred: Collection[str] = ()) -> None:
        """Among namesakes, a text is taken to mean one of `preferred`."""
        self._index, self._preferred = index, preferred
        paths = index.db.execute("SELECT group_concat(path, char(10) || '/') FROM files").fetchone()[0]
        self._paths = f"\n/{paths or ''}\n"

    def named_by_path(self, text: str) -> PathScores:
        if not text.isascii():
            # Some scripts put no space around a name.
            text = f"{text} {text.encode('ascii', 'replace').decode()}"
        words = (word.strip("@").rstrip(".") for word in dict.fromkeys(text.translate(_PUNCTUATION).split()))
        scores: PathScores = {}
        wanted = [word for word in words if ("." in word or "/" in word) and word[-1].isalnum()]
        for word in sorted(wanted, key=lambda word: "." not in word)[:MAX_WORDS]:
            parts = [part for part in word.split("/") if part.strip(".")]
            fits = {path: _fit(path, parts) for path in self._holding(self._paths, f"/{parts[-1]}\n")}
            best = max(fits.values(), default=0)
            sureness = 1.0 if best >= len(parts) or best % 1 else OTHER_FOLDER
            # A word such as "build/deploy" means a script only if its folder is right too.
            if "." in word or best >= 2:
                self._share(scores, [path for path in fits if fits[path] == best], sureness, MAX_NAMESAKES)
        return scores

    def named_by_symbol(self, text: str) -> PathScores:
        """The files that define, or are named after, something that the text spells as code."""
        words = " ".join(
            w for w in dict.fromkeys(text.split()) if "`" in w or "_" in w or not w[1:].islower()
        )
        names = list(dict.fromkeys(quoted or bare for quoted, bare in re.findall(_NAME, words, re.ASCII)))
        wanted = [[name, "" if name.isalpha() and name.islower() else whole_term(name)] for name in names]
        rows = self._index.db.execute(
            """SELECT j.key, f.path, f.role FROM json_each(?1) j
                   CROSS JOIN symbols s ON s.name = json_extract(j.value, '$[0]') COLLATE NOCASE
                   CROSS JOIN files f ON f.id = s.file_id WHERE s.name = json_extract(j.value, '$[0]')
               UNION SELECT j.key, f.path, f.role FROM json_each(?1) j
                   CROSS JOIN files f ON f.stem = json_extract(j.value, '$[1]') AND f.stem != ''""",
            (json.dumps(wanted[-MAX_WORDS:]),),
        )
        holders: dict[int, list[str]] = {}
        generated: dict[int, list[str]] = {}
        for name, path, role in rows:
            (generated if role == "generated" else holders).setdefault(name, []).append(path)
        scores: PathScores = {}
        for paths in (generated | holders).values():
            self._share(scores, paths, 1.0, MAX_DEFINITIONS)
        return scores

    def sharing_words(self, terms: Collection[str]) -> PathScores:
        """The files whose own names are made of these terms. A term counts less the more names have it."""
        lowered = self._paths.lower() if self._paths.isascii() else self._paths
        scores: PathScores = {}
        for term in terms:
            paths = set(self._holding(lowered, term, in_name=True)) if len(term) > 2 else set()
            names = {path: terms_of(path.rpartition("/")[2].rsplit(".", 1)[0]) for path in paths}
            holders = [path for path in paths if term in names[path]]
            for path in holders:
                scores[path] = min(
                    1.0, scores.get(path, 0.0) + (len(holders) * len(set(names[path]))) ** -0.5
                )
        return scores

    def beside(self, path: str) -> list[str]:
        folder = path[: path.rfind("/") + 1]
        rows = self._index.db.execute(
            "SELECT path FROM entries JOIN files USING (path) WHERE folder = ? LIMIT ?",
            (folder[:-1], MAX_FILES_WITH_WORD),
        )
        return [other for (other,) in rows]

    def counterparts(self, path: str) -> list[str]:
        """A file's tests, a test's file, or a component's stylesheet."""
        name = path.rpartition("/")[2].partition(".")[0].removeprefix("test_")
        name = name.removesuffix("Tests").removesuffix("Test").removesuffix("_test").removesuffix("_spec")
        stems = [stem_of(form.format(name)) for form in ("{}", "test_{}", "{}_test", "{}_spec")]
        rows = self._index.db.execute("SELECT path FROM files WHERE stem IN (?, ?, ?, ?) LIMIT 9", stems)
        return [other for (other,) in rows if other != path]

    def _holding(self, searched: str, piece: str, *, in_name: bool = False) -> Iterator[str]:
        """Nothing, if the piece is too common to say anything."""
        found: list[str] = []
        at = searched.find(piece)
        while at >= 0 and len(found) <= MAX_FILES_WITH_WORD:
            end = searched.index("\n", at + 1)
            if not in_name or "/" not in searched[at:end]:
                found.append(self._paths[searched.rfind("\n", 0, at + 1) + 2 : end])
            at = searched.find(piece, max(at + 1, searched.rfind("/", at, end)))
        return iter(found if at < 0 or not in_name else ())

    def _share(self, scores: PathScores, paths: Iterable[str], sureness: float, most: int) -> None:
        paths = list(paths)
        meant = [path for path in paths if path in self._preferred] or paths
        for path in meant if len(meant) <= most else ():
            scores[path] = max(scores.get(path, 0.0), sureness / len(meant))


def _fit(path: str, parts: list[str]) -> float:
    """How many of the last parts agree, and a half more if they make the whole path."""
    own = path.split("/")
    count = next((n for n, (a, b) in enumerate(zip(own[::-1], parts[::-1], strict=False)) if a != b), None)
    count = min(len(own), len(parts)) if count is None else count
    return count + 0.5 * (count == len(own))
