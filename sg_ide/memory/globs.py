"""Match paths against the globs of a constraint, which read like `.gitignore` lines."""

from collections.abc import Iterable

from sg_ide.glob_forms import alternatives
from sg_ide.spelling import folded

MAX_STEPS = 400_000
"""For all the globs put to one `PathMatcher`. A step is about one comparison of a name."""
_COMPILE_STEPS = 200
_WILDCARDS_AS_SLASHES = str.maketrans("*?", "//")


class MatchLimitError(Exception):
    """The globs were too many or too intricate to say whether they match."""


def split_globs(text: str) -> tuple[str, ...]:
    """The globs in a comma-separated list. A comma between braces belongs to its glob."""
    globs, depth = [""], 0
    for character in text.replace("\\", "/"):
        depth += (character == "{") - (character == "}")
        if character == "," and depth <= 0:
            globs.append("")
        else:
            globs[-1] += character
    return tuple(filter(None, (glob.strip(" `'\"") for glob in globs)))


class PathMatcher:
    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = {path: folded(path) for path in paths}
        self._all = "\n".join(self._paths.values())
        self._known: dict[str, set[str]] = {}
        self._compiled: set[str] = set()
        self._steps = 0

    def first_match(self, globs: Iterable[str]) -> str | None:
        """The first path that a glob names, itself or by a folder above it, and no later `!glob` does."""
        matched: set[str] = set()
        for number, glob in enumerate(globs if self._paths else ()):
            if glob.startswith("!"):
                matched = (matched if number else set(self._paths)) - self._named_by(glob[1:])
            else:
                matched |= self._named_by(glob)
        return next(path for path in self._paths if path in matched) if matched else None

    def _named_by(self, glob: str) -> set[str]:
        if glob not in self._known:
            self._known[glob] = {
                path for each in self._expand_braces(folded(glob)) for path in self._find(each)
            }
        return self._known[glob]

    def _find(self, glob: str) -> list[str]:
        # Most globs have a plain part that no path has, which one search shows.
        plain = max(glob.partition("[")[0].translate(_WILDCARDS_AS_SLASHES).split("/"), key=len).strip(".")
        self._spend(1 + len(self._all) // 2_000)
        if plain not in self._all:
            return []
        self._spend(len(self._paths) // 10)
        segments = [segment for segment in glob.split("/") if segment not in ("", ".")]
        pattern = segments if "/" in glob.rstrip("/") else ["**", *segments]
        return [
            path
            for path, low in self._paths.items()
            if plain in low and self._matches(pattern, low.split("/"))
        ]

    def _expand_braces(self, glob: str) -> list[str]:
        expanded = alternatives(glob)
        if expanded is None:
            raise MatchLimitError
        self._spend(3 * len(expanded) * (1 + len(glob) // 200))
        return expanded

    def _matches(self, pattern: list[str], names: list[str]) -> bool:
        # How many names the pattern can have consumed so far; tracking all at once avoids backtracking.
        reached = {0}
        for segment in pattern:
            self._spend(1 + len(reached))
            if segment == "**":
                reached = set(range(min(reached), len(names) + 1))
            else:
                reached = {at + 1 for at in reached if at < len(names) and self._fits(names[at], segment)}
            if not reached:
                return False
        return True

    def _fits(self, name: str, segment: str) -> bool:
        # Equality comes first for folders such as `[id]`, which are not meant as a character class.
        if name == segment or not ("*" in segment or "?" in segment or "[" in segment):
            return name == segment
        from fnmatch import fnmatchcase

        if segment not in self._compiled:
            self._spend(_COMPILE_STEPS + 20 * len(segment))
            self._compiled.add(segment)
        self._spend(len(name) * len(segment) // 500)
        return fnmatchcase(name, segment)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise MatchLimitError
