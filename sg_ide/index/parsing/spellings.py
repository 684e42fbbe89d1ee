"""Dotted names and type names, from the ways that languages spell them."""

import re
from functools import lru_cache

MAX_SPELLING = 200
"""Longer expressions are not read as names."""

_SEPARATOR = re.compile(r"\s*(?:[?&!]{0,2}\.|::|\??->|\\)\s*")
_TYPE_ARGUMENTS = re.compile(r"(?:::)?<[^<>]*>")
_DOTTED = re.compile(r"[$#~]?[\w$]+(?:\.[$#~]?[\w$]+)*[?!=]?")
_TYPE = re.compile(
    r"""(?:[\s:&*?"'(\\]|(?<=')\w+\s|(?:mut|dyn|impl|const|struct|readonly|any|some|inout)\s
          |(?:\w+(?:::|\.))*(?:Box|Arc|Rc|Pin|Optional|unique_ptr|shared_ptr)[<\[])*+
        ([\w$]+(?:(?:\.|::|\\)[\w$]+)*+)(?!\[\]|\s*\|(?!\s*(?:None|null|undefined)\b))""",
    re.VERBOSE,
)
_FACTORY = re.compile(r"\.(?:new|default|from|(?:new|with|from)_\w+)$")
_VAGUE_TYPES = frozenset({"var", "auto", "dynamic", "any", "Any", "unknown", "object", "Object", "Union"})


@lru_cache(maxsize=4096)
def dotted_name(spelling: str) -> str:
    """`a.b.c` for `a::b<T>::c`, `a->b?.c` and the like; empty for any other expression."""
    if spelling.isidentifier():
        return spelling
    if spelling.startswith("super(") and spelling.find(")") == len(spelling) - 1:
        return "super"
    removed = "<" in spelling
    while removed:
        spelling, count = _TYPE_ARGUMENTS.subn("", spelling)
        removed = count > 0
    if spelling.startswith("@"):
        spelling = "self." + spelling.lstrip("@")
    name = _SEPARATOR.sub(".", spelling).lstrip(".:")
    return name if _DOTTED.fullmatch(name) else ""


@lru_cache(maxsize=4096)
def declared_type(spelling: str) -> str:
    """The type whose methods a value declared as `&mut Box<a::Foo<T>>` has: `a.Foo`. Empty if unclear."""
    found = _TYPE.match(spelling)
    return dotted_name(found[1]) if found and found[1] not in _VAGUE_TYPES else ""


def constructed_type(callee: str) -> str:
    """The type that a call of `Foo`, `a.Foo` or `Foo::new` makes. Empty for other functions."""
    name = _FACTORY.sub("", dotted_name(callee))
    last = name.rpartition(".")[2]
    return name if last.lstrip("_")[:1].isupper() and last not in ("Box", "Arc", "Rc", "Some", "Ok") else ""


def unquoted(literal: str) -> str:
    """The content of a string, a symbol or an `<include>`; other text as it is."""
    if len(literal) > 1 and literal[0] + literal[-1] in ('""', "''", "``", "<>"):
        return literal[1:-1]
    return literal if literal.startswith("::") else literal.removeprefix(":")
