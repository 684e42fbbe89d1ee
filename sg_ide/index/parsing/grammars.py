"""The registry of grammars, and loading one with its query."""

import os
import re
from collections.abc import Mapping
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import NamedTuple

from tree_sitter import Language, Query

_QUERIES = os.path.join(os.path.dirname(__file__), "queries")
_THIS = {"this": "self"}
_C_MACROS = rb"""(?mx)
    (?:(?<=class\ )|(?<=struct\ )) [A-Z][A-Z0-9_]++ (?=\ (?!final)[A-Za-z]\w*+\s*+(?:[{:]|final))
  | \b (?:CALLBACK|WINAPI|APIENTRY) (?=\ \w)
  | ^ [ \t]*+ [A-Z][A-Z0-9]*+_[A-Z0-9_]++ $ (?!\s*+[),?:|&+\]])
"""


class Grammar(NamedTuple):
    name: str
    """Its name in the language pack, and that of its query file."""
    receivers: Mapping[str, str] = {}
    """The language's other words for `self` and `super`."""
    inner_functions: bool = False
    """Whether what is defined inside a function is a symbol of its own."""
    noise: bytes = b""
    """A pattern for text that misleads the grammar. It is blanked before the parse."""


GRAMMARS = {
    grammar.name: grammar
    for grammar in (
        Grammar("python", {"cls": "self", "self.__class__": "self"}),
        Grammar("javascript", _THIS, inner_functions=True),
        Grammar("typescript", _THIS, inner_functions=True),
        Grammar("tsx", _THIS, inner_functions=True),
        Grammar("go"),
        Grammar("rust", {"Self": "self"}),
        Grammar("java", _THIS),
        Grammar("csharp", {"this": "self", "base": "super"}),
        Grammar("c", noise=_C_MACROS),
        Grammar("cpp", _THIS, noise=_C_MACROS),
        Grammar("ruby", {"new": "self", "self.class": "self"}),
        Grammar("php", {"$this": "self", "static": "self", "parent": "super"}),
        Grammar("kotlin", _THIS),
        Grammar("swift", {"Self": "self"}),
        Grammar("elixir", {"__MODULE__": "self"}),
    )
}


@cache
def load_language(name: str) -> Language:
    try:
        return Language(_load_binding(name))
    except ImportError:
        # The pack knows which grammars are in other packages, and how to load a mismatched DLL.
        from tree_sitter_language_pack import get_language

        return get_language(name)  # type: ignore[arg-type]


@cache
def load_query(name: str) -> Query:
    return Query(load_language(name), _query_source(name))


def _load_binding(name: str) -> object:
    """One grammar from the pack, without the pack's `__init__`, which is slower to import than it."""
    pack = find_spec("tree_sitter_language_pack")
    folders = (pack and pack.submodule_search_locations) or []
    spec = PathFinder.find_spec(name, [os.path.join(folder, "bindings") for folder in folders])
    if spec is None or spec.loader is None:
        raise ImportError(name)
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.language()


def _query_source(name: str) -> str:
    with open(os.path.join(_QUERIES, f"{name}.scm"), encoding="utf-8") as file:
        return re.sub(r"(?m)^; include: (\w+)$", lambda line: _query_source(line[1]), file.read())
