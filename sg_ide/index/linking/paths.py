"""Arithmetic on repository paths and dotted names."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Located = TypeVar("Located")


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def joined(folder: str, *relative: str) -> str:
    """The root is the empty string."""
    path = posixpath.normpath(posixpath.join(folder, *relative))
    return "" if path == "." else path


def outward(name: str, separator: str) -> Iterator[str]:
    """`a/b`, `a` and the empty string."""
    while name:
        yield name
        name = name.rpartition(separator)[0]
    yield ""


def dotted(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix and name else prefix or name


def nearest(items: Sequence[Located], origin: str, path_of: Callable[[Located], str]) -> list[Located]:
    """The items that share the most leading folders with the path `origin`."""
    for folder in outward(folder_of(origin), "/"):
        if inside := [item for item in items if path_of(item).startswith(f"{folder}/")]:
            return inside
    return list(items)
