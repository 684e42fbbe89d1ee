"""What a name can mean and an expression can hold. A type stands for its instances too."""

from enum import Enum
from typing import Final, NamedTuple

from tree_sitter import Node

from sg_ide.index.linking.import_lookup import Meaning
from sg_ide.index.meaning.source_tree import SourceTree


class Foreign(Enum):
    INSTANCE = "an instance of a type that is not in the repository"


FOREIGN: Final = Foreign.INSTANCE


class Declared(NamedTuple):
    """The name of a variable or a field, where it is declared. These are no symbols."""

    tree: SourceTree
    name: Node


class Literal(NamedTuple):
    """A type, an object or a function that is written out, and is no symbol."""

    node: Node
    tree: SourceTree


class Collection(NamedTuple):
    element: "Value"


class Several(NamedTuple):
    """The alternatives of a union, or with `is_tuple` the items of a tuple."""

    values: "tuple[Value, ...]"
    is_tuple: bool = False


Named = Meaning | Declared | None
Value = Meaning | Foreign | Literal | Collection | Several | None
"""None is unknown."""


def one_of(*values: Value) -> Value:
    known = tuple(dict.fromkeys(value for value in values if value is not None))
    return Several(known) if len(known) > 1 else known[0] if known else None


def element_of(value: Value) -> Value:
    if isinstance(value, Several):
        return one_of(*(value.values if value.is_tuple else map(element_of, value.values)))
    return value.element if isinstance(value, Collection) else None


def item_of(value: Value, position: int) -> Value:
    if isinstance(value, Several) and value.is_tuple:
        return value.values[position] if position < len(value.values) else None
    return element_of(value)
