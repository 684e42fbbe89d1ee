"""Where frameworks refer to code by name alone: templates, settings, dotted paths in strings, fixtures."""

import re
import sys
from collections.abc import Iterator

from tree_sitter import Node

from sg_ide.index.meaning.shapes import last_name, receiver_of, text_of
from sg_ide.index.meaning.source_tree import SourceTree
from sg_ide.index.parsing.languages import language_of
from sg_ide.index.store import Index, Symbol
from sg_ide.index.terms import terms_of

_TEMPLATE = re.compile(
    r"(?i)\.(?:html?|jinja2?|j2|njk|twig|liquid|hbs|mustache|erb|ejs|h?eex|jsp|tm?pl|gohtml|txt|xml)$"
)
_TEMPLATE_CODE = re.compile(
    r"(?s)\{\{[^{}]{1,2000}+\}\}|\{%(?:[^%]|%(?!\})){1,2000}+%\}|<%(?!#)(?:[^%]|%(?!>)){1,2000}+%>"
)
_QUOTED = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_SETTINGS = re.compile(r"(?i)settings|conf(?:ig)?\b")


def is_dotted_path(symbol: Symbol, text: str) -> bool:
    """Whether the text is `shop.auth.Guard` or `shop.auth:Guard`, for `Guard` in `shop/auth.py`."""
    module = symbol.path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")
    spelled = text.replace(":", ".")
    return spelled.endswith(f".{symbol.qualified}") and f".{module}.{symbol.qualified}".endswith(
        f".{spelled}"
    )


def is_telling(name: str) -> bool:
    """Whether it has several words, so that a library is unlikely to have it too."""
    return len(terms_of(name)) > 1


def is_named_from_outside(symbol: Symbol, tree: SourceTree, name: Node) -> bool:
    """For a name that seems to be a library's: whether a framework or a search path may lead back here."""
    receiver = receiver_of(name)
    if receiver is None:
        sources = tree.outline.bindings.get(text_of(name), ()) if symbol.language == "python" else ()
        imported = (
            f"{module}.{member}" for module, member in sources if module not in sys.stdlib_module_names
        )
        return any(is_dotted_path(symbol, each) for each in imported)
    # `settings.TAX_RATE` is a constant in a file of settings, which was copied onto an object.
    holder = last_name(receiver)
    is_in_settings = symbol.kind == "constant" and symbol.name.isupper() and _SETTINGS.search(symbol.path)
    return bool(is_in_settings and holder and _SETTINGS.search(text_of(holder)))


def is_fixture_request(index: Index, symbol: Symbol, path: str, name: Node) -> bool:
    """A parameter with the name of a pytest fixture that is in its reach."""
    folder, _, file_name = symbol.path.rpartition("/")
    is_in_reach = path == symbol.path or (file_name == "conftest.py" and f"/{path}".startswith(f"/{folder}"))
    if symbol.language != "python" or not is_in_reach or "parameter" not in (name.parent or name).type:
        return False
    head = (index.lines(symbol.path) or [])[symbol.start_line - 1 : symbol.start_line + 2]
    return any(re.match(r"\s*@[\w.]*fixture\b", line) for line in head)


def may_name_code(path: str) -> bool:
    return bool(_TEMPLATE.search(path)) or language_of(path) == "config"


def lines_outside_code(index: Index, symbol: Symbol, path: str) -> Iterator[tuple[int, bool]]:
    """The lines of a template or a configuration file that name it, each with whether it has its path."""
    if symbol.role == "test" or not may_name_code(path):
        return
    text = "\n".join(index.lines(path) or ())
    if language_of(path) == "config":
        for found in re.finditer(r"[\w.:]{3,300}+", text):
            if is_dotted_path(symbol, found[0]):
                yield text.count("\n", 0, found.start()) + 1, True
    # A template reaches a member through a dot, except in Ruby, and anything else without one.
    before = "" if symbol.language == "ruby" else r"\." if symbol.kind in ("method", "field") else r"(?<!\.)"
    name = re.compile(rf"{before}(?<!\w){re.escape(symbol.name)}(?!\w)")
    for code in _TEMPLATE_CODE.finditer(text) if _TEMPLATE.search(path) else ():
        for found in name.finditer(_QUOTED.sub(lambda quoted: " " * len(quoted[0]), code[0])):
            yield text.count("\n", 0, code.start() + found.start()) + 1, False
