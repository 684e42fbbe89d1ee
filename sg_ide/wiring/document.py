"""A settings file that is edited by splicing text, and parsed again after each edit."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from sg_ide.wiring.text import MalformedError

Keys = tuple[str | int, ...]


class Document(ABC):
    def __init__(self, text: str) -> None:
        self.text = text
        self.data = self._load(text)

    def get(self, keys: Keys) -> Any:
        """The value at `keys`, or None."""
        value: Any = self.data
        for key in keys:
            in_list = isinstance(value, list) and isinstance(key, int) and key < len(value)
            if not in_list and not (isinstance(value, dict) and key in value):
                return None
            value = value[key]
        return value

    def require(self, keys: Keys, kind: type) -> None:
        """Refuse a file in which the place at `keys`, or one above it, holds another kind of value."""
        for depth in range(1, len(keys) + 1):
            parent, expected = self.get(keys[: depth - 1]), kind if depth == len(keys) else dict
            if parent and keys[depth - 1] in parent and not isinstance(parent[keys[depth - 1]], expected):
                name, wanted = ".".join(map(str, keys[:depth])), "a list" if expected is list else "a table"
                raise MalformedError(f'has something other than {wanted} under "{name}"')

    def put(self, keys: Keys, value: Any) -> None:
        """Set the value at `keys`, creating what is missing above it. An index past the end appends."""
        if self.get(keys) != value:
            self._accept(self._with(keys, value), lambda data: _set(data, keys, value))

    def remove(self, keys: Keys) -> None:
        self._accept(self._without(keys), lambda data: _parent(data, keys).pop(keys[-1]))

    def prune(self, keys: Keys) -> None:  # noqa: B027
        """Remove the containers at and above `keys` that are empty now and that the user did not have."""

    def _accept(self, text: str, edit: Callable[[Any], object]) -> None:
        expected = dict(self.data)
        edit(expected)
        try:
            data = self._load(text)
        except MalformedError:
            data = None
        if data is None or (data != expected and _essence(data) != _essence(expected)):
            raise MalformedError("is laid out in a way that sg-ide cannot edit without changing its meaning")
        self.text, self.data = text, data

    @abstractmethod
    def _load(self, text: str) -> dict[str, Any]: ...

    @abstractmethod
    def _with(self, keys: Keys, value: Any) -> str: ...

    @abstractmethod
    def _without(self, keys: Keys) -> str: ...


def _parent(data: Any, keys: Keys) -> Any:
    """The container of the value at `keys`. Those on the way are copied, so the rest stays shared."""
    for key, following in pairwise(keys):
        child = data[key] if isinstance(key, int) else data.get(key, [] if following == 0 else {})
        data[key] = copy.copy(child)
        data = data[key]
    return data


def _set(data: Any, keys: Keys, value: Any) -> None:
    parent, key = _parent(data, keys), keys[-1]
    if isinstance(key, int):
        parent[key : key + 1] = [value]
    else:
        parent[key] = value


def _essence(value: Any) -> Any:
    """`value` without empty tables, which TOML implies and drops by itself."""
    if not isinstance(value, dict):
        return value
    return {key: kept for key, item in value.items() if (kept := _essence(item)) != {}}
