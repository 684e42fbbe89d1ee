"""Restate globs, which read like `.gitignore` lines, for another folder or for an editor."""

from collections.abc import Sequence

MAX_ALTERNATIVES = 256


def from_above(package: str, globs: Sequence[str]) -> tuple[str, ...]:
    """A package's globs as seen from the root. With none, they cover the package."""
    moved = [f"{_sign(glob)}{package}/{_anchored(glob)}" for glob in globs]
    return (*([f"{package}/**"] if not globs or globs[0].startswith("!") else []), *moved)


def from_within(folder: str, globs: Sequence[str]) -> tuple[str, ...] | None:
    """The root's globs as seen from `folder`. None where they name nothing in it."""
    from fnmatch import fnmatchcase

    moved = []
    for glob in globs:
        rests = [tuple(each.rstrip("/").split("/")) for each in alternatives(_anchored(glob)) or ["**"]]
        for name in folder.lower().split("/"):
            rests += [rest[1:] for rest in rests if rest[:1] == ("**",)]
            kept = [rest for rest in rests if rest[:1] in ((), ("**",))]
            named = [rest for rest in rests if rest not in kept and fnmatchcase(name, rest[0].lower())]
            rests = list(dict.fromkeys([*kept, *(rest[1:] for rest in named)]))
        moved += [_sign(glob) + ("/" * (len(rest) == 1) + "/".join(rest) or "**") for rest in rests]
    if globs and not globs[0].startswith("!") and (not moved or moved[0].startswith("!")):
        moved = moved[next((at for at, each in enumerate(moved) if not _sign(each)), len(moved)) :]
        return tuple(moved) or None
    return tuple(moved)


def for_editors(globs: Sequence[str]) -> list[str] | None:
    """Without braces, and from the root. None for what not every editor can say, such as `!glob`."""
    plain = []
    for glob in globs:
        expanded = alternatives(_anchored(glob))
        if expanded is None or _sign(glob) or any("," in each for each in expanded):
            return None
        for each in expanded:
            last = each.rpartition("/")[2]
            # A name such as `src/api` may be a file or a folder.
            may_be_folder = last and "*" not in last and "." not in last[1:]
            plain += [f"{each}**"] if not last else [each, f"{each}/**"] if may_be_folder else [each]
    return list(dict.fromkeys(plain))


def alternatives(glob: str) -> list[str] | None:
    """`glob` with its braces expanded, or None where that gives too many."""
    pending = [glob]
    expanded: list[str] = []
    while pending:
        current = pending.pop()
        head, brace, tail = current.partition("}")
        before, opening, choices = head.rpartition("{")
        options = choices.split(",") if brace and opening else []
        if (
            len(expanded) + len(pending) + len(options) > MAX_ALTERNATIVES
            or glob.count("{") > MAX_ALTERNATIVES
        ):
            return None
        pending += [before + option.strip() + tail for option in reversed(options)]
        expanded += [] if options else [current]
    return expanded


def _sign(glob: str) -> str:
    return "!" * glob.startswith("!")


def _anchored(glob: str) -> str:
    glob = glob.removeprefix("!")
    if "/" in glob.rstrip("/") or glob == "**":
        return glob.removeprefix("./").lstrip("/")
    return f"**/{glob}"
