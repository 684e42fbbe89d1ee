"""A check as it is written in a constraint's bullet: ``(forbid-call: `eval`)``."""

import re
import shlex
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.memory.globs import MatchLimitError, PathMatcher
from sg_ide.memory.guards import CHECK_KINDS, ON_PATHS, CheckKind

MAX_VALUE_CHARS = 500

_KINDS = "|".join(CHECK_KINDS)
# It stands at the end, or before the paths. Backticks keep Markdown from changing a pattern.
_WRITTEN = rf"""(?ix) \( \s* (?:--)? forbid [-_ ] ({_KINDS}) s? \b \s* :? \s*
    (?: (`+) (.{{1,{MAX_VALUE_CHARS + 2}}}?) \2 (?!`) | ((?!`) .{{0,{MAX_VALUE_CHARS}}}?) ) \s* \)
    (?= [.\s]* (?: \Z | \( \s? (?:path|glob)s? \s? : | \( \s* forbid- ) )"""
_LOOKS_LIKE_ONE = r"(?i)(?:\(\s*|[,;]\s*|^)(?:--)?forbid-\w"
_NAME = r"\.?[\w$\\:]+(?:(?:\.|->|/)[\w$:@-]+)*(?:[!?]|\(\))?"


class Check(NamedTuple):
    kind: CheckKind
    value: str = ""

    def __str__(self) -> str:
        if not self.value:
            return f"(forbid-{self.kind})"
        ticks = "`" * (1 + max(map(len, re.findall("`+", self.value)), default=0))
        padding = " " * ("`" in (self.value[0], self.value[-1]))
        return f"(forbid-{self.kind}: {ticks}{padding}{self.value}{padding}{ticks})"


def split_check(text: str) -> tuple[str, Check | None]:
    """The text without its check."""
    found = re.search(_WRITTEN, text) if "forbid" in text.lower() else None
    if not found:
        return text, None
    kind = next(kind for kind in CHECK_KINDS if kind == found[1].casefold())
    value = found[3] or found[4]
    is_padded = found[3] and "`" in value and value[0] == value[-1] == " "
    if is_padded or (not found[3] and re.fullmatch(r"""(["'])[^"']*\1""", value)):
        value = value[1:-1]
    rest = text[found.end() :].lstrip(". ")
    return f"{text[: found.start()].rstrip()} {rest}".rstrip(), Check(
        kind, value if kind == "text" else value.strip()
    )


def typed_check(kind: CheckKind, value: str) -> Check:
    """From an argument. A bullet keeps no run of white space, so a pattern's is spelled out."""
    if len(value) > MAX_VALUE_CHARS:
        raise SgError(f"A check has at most {MAX_VALUE_CHARS} characters; this one has {len(value):,}.")
    if not value.replace("\t", "").isprintable():
        raise SgError("A check is one line of printable text.")
    if kind != "text":
        return Check(kind, " ".join(value.split()))
    return Check(kind, re.sub(r"(?<= ) ", r"\\x20", value.replace("\t", r"\t")))


def check_problem(text: str, paths: Sequence[str], check: Check | None) -> SgError | None:
    """Why a rule's check cannot be enforced. `text` is what `split_check` left."""
    if any(re.search(_LOOKS_LIKE_ONE, each) for each in (text, *paths)):
        cause = "A constraint carries at most one check." if check else "Its check was not understood."
        return SgError(cause, f"End the bullet with one such as {Check('call', 'eval')} or {Check('edit')}.")
    if check is None:
        return None
    try:
        PathMatcher(["a"]).first_match(paths)
    except MatchLimitError:
        return SgError("Its paths have too many alternatives.")
    if check.kind in ON_PATHS:
        fix = "Give them with --glob, or as (paths: ...) in the bullet."
        return SgError(f"forbid-{check.kind} needs paths.", fix) if check.value or not paths else None
    if not check.value.strip():
        return SgError(f"forbid-{check.kind} needs to say what it forbids.")
    return _VALUE_PROBLEMS[check.kind](check.value)


def _pattern_problem(pattern: str) -> SgError | None:
    try:
        with warnings.catch_warnings(action="error"):
            compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError, Warning) as error:
        fix = "Python's syntax applies. Put a backslash before a bracket or a star that is meant as text."
        return SgError(f"`{pattern}` is no regular expression: {error}.", fix)
    if compiled.search("") and compiled.search("any \0 line"):
        return SgError(
            f"`{pattern}` matches every line.", "Look for an empty alternative, or a star too many."
        )
    if r"\n" in re.sub(r"\\[^n]|\[(?:\\.|[^\]])*\]", "", pattern):
        return SgError(f"`{pattern}` has a line end, and each line is searched alone.")
    return None


def _command_problem(command: str) -> SgError | None:
    bare = re.sub(r"""'[^']*'|"[^"]*"|\\.""", "x", command)
    try:
        program = shlex.split(command)[0]
    except ValueError as error:
        return SgError(f"`{command}` is no command: {str(error).lower()}.")
    if re.search(r"[;&|<>()`]|(?:^| )#", bare) or not re.fullmatch(r"[\w./][\w./+-]*", program):
        return SgError(
            f"`{command}` is not one plain command.", "Give a program and its words: git push --force"
        )
    return None


def _name_problem(name: str) -> SgError | None:
    if re.fullmatch(_NAME, name) and re.search(r"\w", name):
        return None
    return SgError(f"`{name}` is no name of a function.", "Give one such as eval, os.system or .unwrap.")


def _module_problem(module: str) -> SgError | None:
    if re.fullmatch(r"(?!\.\.|\.\w)[\w@$~#./\\:+-]+", module) and re.search(r"\w", module):
        return None
    fix = "Give one such as requests, shop.db or src/db, from the root. What is inside it counts too."
    return SgError(f"`{module}` is no name of a module.", fix)


_VALUE_PROBLEMS = {
    "text": _pattern_problem,
    "command": _command_problem,
    "call": _name_problem,
    "import": _module_problem,
}
