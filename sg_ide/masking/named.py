"""Secrets that follow a telling name. No pattern is compiled until something that may be a value does."""

from collections.abc import Iterator

from sg_ide.masking.basics import Span
from sg_ide.masking.names import OWNERS, kind_of

_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_REACH = 100


def named_secrets(text: str, positions: list[int], path: str) -> Iterator[Span]:
    done, settings = 0, None
    for at in positions:
        if at < done:
            continue
        before, after = text[max(0, at - _REACH) : at], text[at : at + _REACH]
        start = at - len(before) + len(before.rstrip(_NAME_CHARACTERS))
        name = text[start : at + len(after) - len(after.lstrip(_NAME_CHARACTERS))].rstrip(".")
        done = start + len(name)
        before = text[max(0, start - 30) : start]
        is_folder = name in ("PWD", "OLDPWD") and not before.endswith(";")
        is_in_a_path = before.endswith("/") and before[-2:-1] not in ("/", " ", ":")
        kind = kind_of(before[-14:] + name if name.lower() == "key" else name)
        if not kind or is_folder or is_in_a_path:
            continue
        if path or _may_have_a_value(before, name, text[done : done + _REACH], kind):
            from sg_ide.masking.forms import secrets_beside
            from sg_ide.masking.mention import Mention
            from sg_ide.masking.settings import Settings

            settings = settings or Settings(text, path)
            for span in secrets_beside(Mention(text, start, name, kind, settings.at(start))):
                done = max(done, span[1])
                yield span


def _may_have_a_value(before: str, name: str, after: str, kind: str) -> bool:
    """False where a prompt merely mentions a token or a password."""
    if after.lstrip("`() \t").startswith((*":=\"'\\<>[]|*",)) or name.startswith("-") or name.isupper():
        return True
    words = [word.strip(".,?!()`") for word in after.lower().split()[:6]]
    if "=" in words or words[:1] == ["value:"] or any(word.startswith(("'", '"', "“")) for word in words):
        return True
    if kind == "password" and {"is", "was"} & {*words} and OWNERS & {*before.lower().split()[-3:]}:
        return True
    shortest = 4 if kind == "password" else 8
    return any(len(word) >= shortest and not _is_plain(word) for word in after.split()[:6])


def _is_plain(word: str) -> bool:
    letters = "".join(letter for letter in word.rstrip("?!") if letter not in "_-./'`(),:;")
    return letters.isalpha() and sum(map(str.isupper, letters)) < 4
