"""Naming, nesting and merging the definitions of one file."""

import re
from operator import attrgetter

from sg_ide.index.facts import CALLABLE_KINDS, TYPE_KINDS, Definition, SymbolKind
from sg_ide.index.parsing.headers import MAX_SIGNATURE, Header, Headers, clean_doc, last_row
from sg_ide.index.parsing.languages import LanguageRow
from sg_ide.index.parsing.scopes import NameScope
from sg_ide.index.parsing.sites import DEFINITIONS, CaptureSite, spelling
from sg_ide.index.parsing.spellings import declared_type, dotted_name, unquoted

_TEST_ATTRIBUTE = re.compile(
    rb"#\[(?:\w+::)*(?:test|rstest|test_case|bench|cfg\((?:all\()?test)\b"
    rb"|@(?:\w+\.)*(?:Parameterized|Repeated)?Test\b"
    rb"|[\[,] ?(?:Test|TestCase|TestMethod|Fact|Theory)[\](,]"
)
_OVERLOAD_ATTRIBUTE = re.compile(rb"@(?:\w+\.)?overload\b")
_MODULE_PLUMBING = re.compile(r"^(?:module\.)?exports\.|\.prototype\b")
_identity = attrgetter("qualified", "kind", "parent")
_MAX_ATTRIBUTES = 2000
_MAX_QUALIFIED = 300


class Definitions:
    """Takes a file's definition sites in source order."""

    def __init__(self, language: LanguageRow, source: bytes, headers: Headers) -> None:
        self.found: list[Definition] = []
        self._language = language
        self._source = source
        self._headers = headers
        self._continued: int | None = None
        """The overload or clause that the next definition joins, if it has the same name."""

    def enter(self, site: CaptureSite, header: Header, outer: NameScope) -> NameScope:
        """Records the definition, if it is a symbol, and returns the scope of its body."""
        kind = DEFINITIONS[site.role]
        holder, name = self._spelled_name(site, kind)
        if not name or not outer.has_symbols or (kind == "constant" and outer.in_function):
            if name and not holder:
                outer.variables[name] = ""
            return outer if kind == "constant" else _inner_scope(kind, site, outer)
        if not holder:
            outer.variables[name] = None

        named = site.captures.get("name")
        name_start, name_end = named[0].byte_range if named else (site.node.start_byte,) * 2
        attributes = self._headers.without_comments(
            max(header.start_byte, name_start - _MAX_ATTRIBUTES), name_start
        )
        prefix = self._prefix(kind, holder, outer)
        qualified = f"{prefix}.{name}"[-_MAX_QUALIFIED:] if prefix else name
        scope = NameScope(outer, kind, site.last_node.end_byte)
        scope.prefix = qualified
        scope.has_symbols = kind != "test" and (kind not in CALLABLE_KINDS or self._language.inner_functions)
        if kind in TYPE_KINDS or kind == "constant":
            scope.type = qualified
        elif holder:
            scope.type = prefix
        if "receiver" in site.captures:
            scope.variables[spelling(self._source, site.captures["receiver"][0])] = "self"

        signature = self._headers.signature(site.node, name_end, kind in ("constant", "test"))
        lines = header.start_row + 1, last_row(site.last_node) + 1
        kind = _refined_kind(kind, holder, outer, attributes)
        scope.owner = self._add(
            Definition(name, qualified, kind, *lines, signature, header.doc, outer.owner),
            site.settings.get("overload"),
            attributes,
        )
        return scope

    def enter_extension(self, site: CaptureSite, outer: NameScope) -> NameScope:
        """The scope of a block, such as `impl Foo`, that names its members without being a symbol."""
        scope = NameScope(outer, "extension", site.node.end_byte)
        spelled = spelling(self._source, site.captures["name"][0])
        name = (dotted_name(spelled) or declared_type(spelled)).rpartition(".")[2] or spelled
        prefix = "" if outer.is_namespace else outer.prefix
        scope.prefix = scope.type = f"{prefix}.{name}"[-_MAX_QUALIFIED:] if prefix else name
        return scope

    def add_docstring(self, site: CaptureSite, scope: NameScope) -> None:
        if scope.kind in CALLABLE_KINDS or scope.kind in TYPE_KINDS:
            doc = clean_doc(self._source[site.node.start_byte : site.node.end_byte])
            self.found[scope.owner] = self.found[scope.owner]._replace(doc=doc)

    def _spelled_name(self, site: CaptureSite, kind: SymbolKind) -> tuple[str, str]:
        """What the definition says that it is a member of, and its own name."""
        if "name" in site.settings:
            return site.setting("holder", self._source), site.setting("name", self._source)
        node = site.captures["name"][0]
        if kind == "test":
            title = unquoted(self._source[node.start_byte : node.end_byte].decode(errors="ignore"))
            return "", " ".join(title[:MAX_SIGNATURE].split())
        spelled = unquoted(spelling(self._source, node))
        holder, name = "", spelled
        if not spelled.isidentifier():
            holder, _, name = _MODULE_PLUMBING.sub("", dotted_name(spelled)).rpartition(".")
        if not name:  # an operator, a computed key or a quoted one
            holder, _, name = " ".join(spelled.split()).rpartition("::")
            holder = dotted_name(holder)
        if "holder" in site.captures:
            holder = declared_type(spelling(self._source, site.captures["holder"][0])).rpartition(".")[2]
        return holder, name

    def _prefix(self, kind: SymbolKind, holder: str, outer: NameScope) -> str:
        if kind == "test":
            return ""
        if self._language.receivers.get(holder, holder) == "self" or (holder and holder == outer.type):
            return outer.type or outer.prefix
        prefix = "" if outer.is_namespace and (holder or kind in TYPE_KINDS) else outer.prefix
        return f"{prefix}.{holder}" if prefix and holder else prefix or holder

    def _add(self, definition: Definition, overload: str | None, attributes: bytes) -> int:
        """Appends the definition or joins it to the one before, and returns its position."""
        position = self._continued
        if position is not None and _identity(self.found[position]) == _identity(definition):
            first = self.found[position]
            signature = first.signature if overload == "clause" else definition.signature
            self.found[position] = definition._replace(
                start_line=first.start_line, signature=signature, doc=definition.doc or first.doc
            )
        else:
            position = len(self.found)
            self.found.append(definition)
        self._continued = position if overload or _OVERLOAD_ATTRIBUTE.search(attributes) else None
        return position


def _inner_scope(kind: SymbolKind, site: CaptureSite, outer: NameScope) -> NameScope:
    """The scope of a definition that is only a part of the function around it."""
    scope = NameScope(outer, "closure", site.last_node.end_byte)
    if kind in TYPE_KINDS:
        scope.type = ""
    return scope


def _refined_kind(kind: SymbolKind, holder: str, outer: NameScope, attributes: bytes) -> SymbolKind:
    if kind in ("function", "method", "module") and _TEST_ATTRIBUTE.search(attributes):
        return "test"
    if kind == "method" and not holder and not outer.prefix:
        return "function"
    in_type = outer.kind == "extension" or (outer.kind in TYPE_KINDS and not outer.is_namespace)
    return "method" if kind == "function" and (holder or in_type) else kind
