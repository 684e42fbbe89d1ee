"""The programs that a command line starts, through wrappers such as `sudo` and `bash -c`."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from sg_ide.checks.shell.lexer import split_commands
from sg_ide.errors import SgError

MAX_WRAPPERS = 20
MAX_INVOCATIONS = 5_000

_KEYWORDS = ("if", "then", "elif", "else", "while", "until", "do", "!", "{")
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish")
_POWERSHELLS = ("pwsh", "powershell")
# Each program that runs its arguments, with those of its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("command", "builtin", "nohup", "time", "setsid", "stdbuf", "bunx", "pnpx", "rtk"), ""),
    **dict.fromkeys(("bundle exec", "pnpm exec", "pnpm dlx", "npm exec", "yarn dlx", "yarn exec"), ""),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "pipx run"), ""),
    **dict.fromkeys(("uv run", "uvx"), "-p --python --with --from --project --directory --extra --group"),
    **dict.fromkeys(("sudo", "doas"), "-u -g -h -p -C -D -R -T -U --user --group"),
    "env": "-u -C --unset --chdir",
    "exec": "-a",
    "nice": "-n",
    "npx": "-p --package",
    "timeout": "-k -s --kill-after --signal",
    "watch": "-n --interval",
    "xargs": "-a -d -E -I -L -n -P -s",
}


class Invocation(NamedTuple):
    program: str
    """Without its folder and extension. Empty where there are only redirects."""
    arguments: list[str]
    redirects: list[tuple[str, str]]
    folder: str
    """Where a `cd` before it has led, from the folder in which the line starts."""


def invocations(line: str, escape: str = "\\") -> list[Invocation]:
    """A wrapper is listed, and then what it runs."""
    found: list[Invocation] = []
    for invocation in _in_line(line, escape, "", 0):
        found.append(invocation)
        if len(found) > MAX_INVOCATIONS:
            raise SgError(f"The command has more than {MAX_INVOCATIONS:,} parts.")
    return found


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    stem, _, extension = name.rpartition(".")
    name = stem if extension in ("exe", "cmd", "bat") else name
    # `pip3.12` is pip, and `npx tool@2` runs the tool.
    unversioned = name.rstrip("0123456789.")
    return unversioned if unversioned in ("python", "pip") else name.partition("@")[0] or name


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def _in_line(line: str, escape: str, folder: str, wrappers: int) -> Iterator[Invocation]:
    folders = [folder]
    for words, redirects, depth in split_commands(line, escape):
        folders = (folders + folders[-1:] * depth)[: depth + 1]
        for invocation in _in_words(words, redirects, folders[-1], wrappers):
            yield invocation
            if invocation.program in ("cd", "pushd", "set-location"):
                target = next((word for word in invocation.arguments if not word.startswith("-")), "~")
                folders[-1] = os.path.join(folders[-1], os.path.expanduser(target.replace("\0", "")))


def _in_words(
    words: list[str], redirects: list[tuple[str, str]], folder: str, wrappers: int
) -> Iterator[Invocation]:
    if wrappers > MAX_WRAPPERS:
        raise SgError(f"The command has more than {MAX_WRAPPERS} wrappers.")
    start = next(
        (at for at, w in enumerate(words) if w not in _KEYWORDS and not is_assignment(w)), len(words)
    )
    name, *arguments = words[start:] or [""]
    program = program_name(name)
    yield Invocation(program, arguments, redirects, folder)
    if script := _script(program, arguments, redirects):
        yield from _in_line(script, "`" if program in _POWERSHELLS else "\\", folder, wrappers + 1)
    elif inner := _wrapped(program, arguments):
        yield from _in_words(inner, [], folder, wrappers + 1)


def _script(program: str, arguments: list[str], redirects: list[tuple[str, str]]) -> str:
    if program == "eval":
        return " ".join(arguments)
    if program not in (*_SHELLS, *_POWERSHELLS, "cmd"):
        return ""
    for at, word in enumerate(arguments):
        if program in _SHELLS and word[:1] == "-" != word[1:2] and "c" in word:
            return next((each for each in arguments[at:] if not each.startswith("-")), "")
        if word.lower() in ("-c", "-command", "/c"):
            return " ".join(arguments[at + 1 :])
    has_file = any(not word.startswith("-") for word in arguments)
    return "" if has_file else "\n".join(text for operator, text in redirects if operator.startswith("<<"))


def _wrapped(program: str, arguments: list[str]) -> list[str]:
    if program in ("python", "py", "find"):
        marks = ("-exec", "-execdir") if program == "find" else ("-m",)
        for at, word in enumerate(arguments):
            if word in marks:
                return arguments[at + 1 :]
            if program != "find" and not word.startswith("-"):
                break
    if (pair := " ".join([program, *arguments[:1]])) in _WRAPPERS and arguments:
        program, arguments = pair, arguments[1:]
    # `command -v` only looks a program up.
    if program not in _WRAPPERS or (program == "command" and arguments[:1] in (["-v"], ["-V"])):
        return []
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 1 + (arguments[at] in _WRAPPERS[program].split())
    return arguments[at + (program == "timeout") :]
