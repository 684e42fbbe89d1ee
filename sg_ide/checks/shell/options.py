"""Tell a program's options from its operands, and whether it is a forbidden command."""

from typing import NamedTuple

from sg_ide.checks.shell.programs import Invocation

MAX_CLUSTER_LETTERS = 4
"""In a rule, a longer word after one dash is a single option, as in `find -delete`."""

# Options whose value must not be taken for another option, or for the subcommand.
_TAKE_A_VALUE = {
    "git": "-C -c --git-dir --work-tree --namespace",
    "git commit": "-m -F -C -c --message --file --author",
    "git merge": "-m --message",
    "git tag": "-m --message",
}
# The option that each of the others is another name for.
_SYNONYMS = {
    "git add": {"-f": "--force", "-A": "--all"},
    "git checkout": {"-f": "--force"},
    "git clean": {"-f": "--force"},
    "git commit": {"-n": "--no-verify", "-a": "--all"},
    "git push": {"-f": "--force", "-d": "--delete"},
    "git rebase": {"-i": "--interactive"},
    "npm install": {"-g": "--global"},
    "rm": {"-f": "--force", "-r": "--recursive", "-R": "--recursive"},
}
_WITHOUT_SUBCOMMANDS = (
    "rm",
    "rmdir",
    "mv",
    "cp",
    "cat",
    "chmod",
    "chown",
    "kill",
    "pkill",
    "killall",
    "touch",
)


class Arguments(NamedTuple):
    options: list[set[str]]
    """For each option, the single options that it may stand for: `-rf` has itself, `-r` and `-f`."""
    operands: list[str]
    first_sure: int
    """The position of the first operand that cannot be an option's value."""


def split_arguments(invocation: Invocation) -> Arguments:
    options: list[set[str]] = []
    operands: list[str] = []
    first_sure, may_be_value, has_ended = None, False, False
    words = iter(invocation.arguments)
    for word in words:
        if word == "--" and not has_ended:
            has_ended, may_be_value = True, False
        elif has_ended or not word.startswith("-") or word == "-":
            if first_sure is None and not may_be_value:
                first_sure = len(operands)
            operands.append(word)
            may_be_value = False
        else:
            with_value = _TAKE_A_VALUE.get(" ".join([invocation.program, *operands[:1]]), "").split()
            names, has_value_next = _names(word, with_value)
            options.append(names)
            if has_value_next:
                next(words, "")
            # Git's few options with a value before the subcommand are all known.
            may_be_value = "=" not in word and invocation.program != "git"
    return Arguments(options, operands, len(operands) if first_sure is None else first_sure)


def is_command(invocation: Invocation, forbidden: Invocation) -> bool:
    """Whether it has all of the forbidden command's options, in any order, and its other words in order."""
    if invocation.program != forbidden.program:
        return False
    given, wanted = split_arguments(invocation), split_arguments(forbidden)
    synonyms = _SYNONYMS.get(" ".join([invocation.program, *given.operands[:1]]))
    synonyms = synonyms or _SYNONYMS.get(invocation.program, {})
    present = {synonyms.get(name, name) for names in given.options for name in names}
    for names in wanted.options:
        whole = max(names, key=len)
        letters = {synonyms.get(name, name) for name in names if len(name) == 2}
        is_cluster = 0 < len(letters) <= len(whole) - 1 <= MAX_CLUSTER_LETTERS
        if not (letters <= present if is_cluster else any(_fits(name, whole) for name in present)):
            return False
    if wanted.operands and _is_subcommand(wanted.operands[0], invocation.program):
        leading = given.operands[: given.first_sure + 1]
        if wanted.operands[0] not in leading:
            return False
    rest = iter(given.operands)
    return all(any(_fits(word, pattern) for word in rest) for pattern in wanted.operands)


def _names(word: str, with_value: list[str]) -> tuple[set[str], bool]:
    """What an option may stand for, and whether the next word is its value."""
    names = {word, word.partition("=")[0]}
    if word.startswith("--"):
        return names, word in with_value
    for at, letter in enumerate(word[1:], start=2):
        if not letter.isalnum():
            break
        names.add(f"-{letter}")
        if f"-{letter}" in with_value:
            return names, at == len(word)
    return names, False


def _is_subcommand(word: str, program: str) -> bool:
    is_plain = word[:1].isalpha() and word.replace("-", "").isalnum()
    return is_plain and program not in _WITHOUT_SUBCOMMANDS


def _fits(word: str, pattern: str) -> bool:
    """A `*` in a longer word stands for any text. Alone it is itself, as in `rm -rf *`."""
    if "*" not in pattern or pattern == "*":
        return _bare(word) == _bare(pattern)
    first, *middle, last = pattern.split("*")
    if not word.startswith(first):
        return False
    rest = word[len(first) :]
    for part in middle:
        if part not in rest:
            return False
        rest = rest[rest.index(part) + len(part) :]
    return rest.endswith(last)


def _bare(word: str) -> str:
    return word.removeprefix("./").rstrip("/") or word
