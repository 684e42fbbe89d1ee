"""What parsing one file yields."""

from typing import Literal, NamedTuple, get_args

NO_OWNER = -1

PartKind = Literal["selector", "template", "table", "service", "job", "dependency"]
SymbolKind = Literal[
    "function", "method", "test", "class", "interface", "struct", "enum", "trait", "type", "module",
    "constant", "section", "block", "field", PartKind,
]  # fmt: skip
"""A `section` is under a heading, and a `block` is a window of lines outside every definition.
The index holds no `field`: one is found when a query names it."""
Relation = Literal["call", "new", "inherit", "use"]
"""A `use` is stored only for languages that have nothing to call, such as Terraform."""
REEXPORTED = "+"
"""The alias of an import of everything that the file passes on, where it passes on no other."""

CALLABLE_KINDS = frozenset[SymbolKind]({"function", "method", "test"})
TYPE_KINDS = frozenset[SymbolKind]({"class", "interface", "struct", "enum", "trait", "type", "module"})
PART_KINDS = frozenset[SymbolKind](get_args(PartKind))


def part_name(kind: PartKind, spelled: str) -> str:
    """No name in code has this form, so the table `users` is never taken for a function."""
    return f"{kind} {spelled}"


class Definition(NamedTuple):
    name: str
    qualified: str
    """Dotted within its file, in every language: `Class.method`. No package or namespace."""
    kind: SymbolKind
    start_line: int
    """1-based. Includes decorators and attributes, not the comment above."""
    end_line: int
    signature: str
    doc: str = ""
    parent: int = NO_OWNER
    """The position of the enclosing definition in `ParsedFile.definitions`."""


class Reference(NamedTuple):
    kind: Relation
    name: str
    qualifier: str
    """Empty for a bare name; `self` for any language's own receiver; `super`; a dotted name as
    written (`os.path`, `self.cache`); the receiver's type in place of a variable or field that plainly has
    one; or `?` for any other local variable or expression."""
    line: int
    owner: int
    """The position of the innermost enclosing definition, or `NO_OWNER`."""


class Import(NamedTuple):
    module: str
    """As written, without quotes: `..models`, `./util.js`, `crate::a::b`, `java.util`, `a/b.h`."""
    name: str
    """The member taken from it: empty for the module itself, `*` for all, `default` in JavaScript."""
    alias: str
    """The name that it binds in this file, or empty."""
    line: int


class ParsedFile(NamedTuple):
    definitions: list[Definition]
    """In source order, each parent before its children. Parts come after the code's own."""
    references: list[Reference]
    imports: list[Import]
    package: str = ""
    """The declared package or namespace, where the language has one."""
    default_export: str = ""
    """The name that a JavaScript module exports as its default, or assigns to `module.exports`."""
