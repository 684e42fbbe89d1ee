"""Match paths against lines in the syntax of `.gitignore`.

A line becomes a regular expression for one path, which ends in "/" if it is a folder. Wildcards take their
earliest match and keep it, so no line of a clone's can make matching slow.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_TOKEN = re.compile(r"\\.|\[[!^]?+(?:\[:\w+:\]|\\.|.)(?:\[:\w+:\]|\\.|[^\]])*+\]|\*+|.", re.DOTALL)
_CLASS_ITEM = re.compile(r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_NAMED_CLASSES = {
    "alpha": "a-zA-Z",
    "digit": "0-9",
    "alnum": "a-zA-Z0-9",
    "upper": "A-Z",
    "lower": "a-z",
    "space": r"\s",
    "blank": r" \t",
    "xdigit": "0-9a-fA-F",
    "punct": r"!-/:-@\[-`{-~",
    "graph": "!-~",
    "print": " -~",
    "cntrl": r"\x00-\x1f\x7f",
}


class Pattern(NamedTuple):
    regex: str
    is_exception: bool
    text: str
    """As its author wrote it."""


class PatternList:
    def __init__(self, patterns: Sequence[Pattern], flags: int = 0) -> None:
        self._patterns = patterns[::-1]
        # A group in front of each alternative would make a long list take quadratic time.
        either = "|".join(f"{pattern.regex}\\Z()" for pattern in self._patterns)
        self._regex = re.compile(either or "(?!)", flags | re.DOTALL)

    def last_match(self, path: str) -> Pattern | None:
        match = self._regex.match(path)
        return self._patterns[match.lastindex - 1] if match and match.lastindex else None


def ignore_patterns(lines: Iterable[str], prefix: str = "") -> list[Pattern]:
    """`prefix` is the folder that the lines are relative to, with its closing "/"."""
    patterns = []
    for line in lines:
        text = line.rstrip(" ")
        text += " " * (text.endswith("\\") and text != line)
        glob = text.removeprefix("!")
        if glob.strip("/") and not text.startswith("#"):
            patterns.append(Pattern(re.escape(prefix) + glob_regex(glob), glob != text, text))
    return patterns


def glob_regex(glob: str) -> str:
    """With no "/" before its end, a glob matches at any depth."""
    end = "/" if glob.endswith("/") else "/?"
    names = glob.strip("/").split("/")
    if "/" not in glob.rstrip("/"):
        names.insert(0, "**")
    if names[-1] == "**":
        names.append("*")
    runs: list[list[str]] = [[]]
    for name in names:
        if name == "**":
            runs.append([])
        else:
            runs[-1].append("(?=[^/])" + wildcard_regex(_TOKEN.findall(name), "[^/]"))
    *leading, last = runs
    folders = ["".join(f"{name}/" for name in run) for run in leading]
    start = "".join([*folders[:1], *(f"(?>(?:[^/]++/)*?{run})" for run in folders[1:])])
    return start + "(?:[^/]++/)*" * bool(leading) + "/".join(last) + end


def wildcard_regex(tokens: Iterable[str], any_character: str) -> str:
    parts = [""]
    for token in tokens:
        if token.startswith("*"):
            parts.append("")
        elif token.startswith("[") and len(token) > 1:
            parts[-1] += _class_regex(token[1:-1])
        else:
            parts[-1] += any_character if token == "?" else re.escape(token[-1])
    middle = "".join(f"(?>{any_character}*?{part})" for part in parts[1:-1])
    return parts[0] + middle + f"{any_character}*{parts[-1]}" * (len(parts) > 1)


def _class_regex(body: str) -> str:
    is_negated = body[0] in "!^"
    items = "".join(
        _NAMED_CLASSES.get(name, "") if name else "-".join(map(re.escape, (low, max(low, high))))
        for name, low, high in _CLASS_ITEM.findall(body[is_negated:])
    )
    return f"(?!/)[{'^' * is_negated}{items}]" if items else "(?!)"
