"""Load a language's grammar and its query."""

import os
import re
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

from tree_sitter import Language, Query

from sg_ide.index.parsing.languages import LANGUAGES, QUERY_FOLDER


@cache
def load_language(name: str) -> Language:
    name = LANGUAGES[name].grammar or name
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
    with open(os.path.join(QUERY_FOLDER, f"{name}.scm"), encoding="utf-8") as file:
        return re.sub(r"(?m)^; include: (\w+)$", lambda line: _query_source(line[1]), file.read())
