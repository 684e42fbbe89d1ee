"""Match paths against the globs of a constraint, which read like `.gitignore` lines."""

from collections.abc import Iterable

MAX_ALTERNATIVES = 64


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


def matches_any(globs: Iterable[str], paths: Iterable[str]) -> str | None:
    """The first of `paths` that a glob names, itself or through a folder above it."""
    patterns = [_segments(alternative) for glob in globs for alternative in _expand_braces(glob.lower())]
    for path in paths:
        names = path.lower().split("/")
        if any(_matches(pattern, names) for pattern in patterns):
            return path
    return None


def _expand_braces(glob: str) -> list[str]:
    pending = [glob]
    expanded: list[str] = []
    while pending and len(expanded) < MAX_ALTERNATIVES:
        current = pending.pop()
        head, brace, tail = current.partition("}")
        before, opening, choices = head.rpartition("{")
        if brace and opening:
            pending += [before + choice.strip() + tail for choice in choices.split(",")[:MAX_ALTERNATIVES]]
        else:
            expanded.append(current)
    return expanded


def _segments(glob: str) -> list[str]:
    segments = [segment for segment in glob.split("/") if segment not in ("", ".")]
    return segments if "/" in glob.rstrip("/") else ["**", *segments]


def _matches(pattern: list[str], names: list[str]) -> bool:
    from fnmatch import fnmatchcase

    # How many names the pattern can have consumed so far; tracking all at once avoids backtracking.
    reached = {0}
    for segment in pattern:
        if segment == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            # Equality comes first for folders such as `[id]`, which are not meant as a character class.
            here = [at for at in reached if at < len(names)]
            reached = {at + 1 for at in here if names[at] == segment or fnmatchcase(names[at], segment)}
        if not reached:
            return False
    return True
