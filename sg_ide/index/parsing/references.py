"""Calls, instantiations and base types, with what the file says about their receivers."""

import re

from sg_ide.index.facts import NO_OWNER, TYPE_KINDS, Definition, Reference
from sg_ide.index.parsing.languages import LanguageRow
from sg_ide.index.parsing.scopes import NameScope
from sg_ide.index.parsing.sites import REFERENCES, CaptureSite, spelling
from sg_ide.index.parsing.spellings import constructed_type, declared_type, dotted_name

_PATH_BEFORE = re.compile(rb"(?<![\w.:])(\w+(?:(?:\.|::)\w+)*)(?:\.|::)\Z")
_PATH_WINDOW = 80


class References:
    """Takes a file's variables and references in source order."""

    def __init__(self, language: LanguageRow, source: bytes) -> None:
        self._receivers = language.receivers
        self._source = source
        self._found: list[Reference] = []
        self._field_types: dict[tuple[str, str], str] = {}
        # Fields and types may be declared after their use, so these wait for the end of the file.
        self._on_fields: list[tuple[int, tuple[str, str]]] = []
        self._in_extensions: list[tuple[int, str]] = []

    def declare(self, site: CaptureSite, scope: NameScope) -> None:
        name = spelling(self._source, site.node)
        type_name = self._type_of(site)
        if site.role == "field":
            if type_name:
                self._field_types[scope.type, name.lstrip("$@")] = type_name
        elif name != "self" and name not in self._receivers:
            if scope.kind == "constant" and scope.outer:
                scope = scope.outer
            # An assignment of unknown type does not undo a declaration, unless the language rebinds.
            known = "" if "rebinds" in site.settings else scope.variables.get(name)
            scope.variables[name] = type_name or known or ""

    def add(self, site: CaptureSite, scope: NameScope) -> None:
        qualifier, name = self._spelled(site)
        if not name or scope.kind == "opaque":
            return
        kind = REFERENCES[site.role]
        if qualifier:
            qualifier = self._receiver(qualifier, scope)
        elif self._is_variable(name, site.role, scope):
            return
        elif (meaning := self._receivers.get(name, name)) in ("self", "super"):
            if meaning == "super" or not scope.type:
                return
            kind, name = "new", scope.type.rpartition(".")[2]  # `cls()`, `Self { .. }`, `new static`
        if kind == "inherit" and scope.kind == "extension":
            self._in_extensions.append((len(self._found), scope.type))
        self._found.append(Reference(kind, name, qualifier, site.node.start_point[0] + 1, scope.owner))

    def finish(self, definitions: list[Definition]) -> list[Reference]:
        found = self._found
        for position, field in self._on_fields:
            if field in self._field_types:
                found[position] = found[position]._replace(qualifier=self._field_types[field])
        types = {each.qualified: at for at, each in enumerate(definitions) if each.kind in TYPE_KINDS}
        for position, type_name in self._in_extensions:
            found[position] = found[position]._replace(owner=types.get(type_name, NO_OWNER))
        return found

    def _spelled(self, site: CaptureSite) -> tuple[str, str]:
        """The qualifier and the name as they are written. The name is empty if this is no reference."""
        role, node, captures, settings = site
        if "name" in settings:
            return site.setting("qualifier", self._source), site.setting("name", self._source)
        spelled = spelling(self._source, node)
        path = declared_type(spelled) if role == "inherit" else dotted_name(spelled)
        qualifier, _, name = path.rpartition(".")
        if "constructor" in captures and (constructed := self._type_of(site)):
            return constructed, name
        if "qualifier" in captures:
            return dotted_name(spelling(self._source, captures["qualifier"][0]).rstrip("!?")) or "?", name
        if role == "token":
            is_defined = self._source.endswith(b"fn ", 0, node.start_byte)
            is_call = self._source.startswith(b"(", node.end_byte) and not is_defined
            return (self._path_before(node.start_byte), name) if is_call else ("", "")
        return site.setting("qualifier", self._source) if "qualifier" in settings else qualifier, name

    @staticmethod
    def _is_variable(name: str, role: str, scope: NameScope) -> bool:
        """A variable at the top of a file is a symbol, so calling it is a reference; naming it is not."""
        declaring = None if role == "method_call" else scope.declaring(name)
        return declaring is not None and (declaring.in_function or role == "word")

    def _receiver(self, qualifier: str, scope: NameScope) -> str:
        """The qualifier with `self` spelled one way, and a variable replaced by its type."""
        first, dot, rest = self._receivers.get(qualifier, qualifier).partition(".")
        first = self._receivers.get(first, first)
        if declaring := scope.declaring(first):
            type_name = declaring.variables[first]
            if type_name and (type_name == "self" or not rest):
                first = type_name
            elif declaring.in_function:
                return "?"
        elif not rest and scope.type and first != "self":
            self._on_fields.append((len(self._found), (scope.type, first)))
        if first == "self" and rest:
            self._on_fields.append((len(self._found), (scope.type, rest)))
        return first + dot + rest

    def _type_of(self, site: CaptureSite) -> str:
        if "type" in site.captures:
            name = declared_type(spelling(self._source, site.captures["type"][0]))
        elif "constructor" in site.captures:
            name = constructed_type(spelling(self._source, site.captures["constructor"][0]))
        else:
            return ""
        return self._receivers.get(name, name)

    def _path_before(self, start: int) -> str:
        """The qualifier of a name among a macro's arguments, which the grammar leaves as loose tokens."""
        if self._source[start - 1] not in b".:":
            return ""
        path = _PATH_BEFORE.search(self._source, max(0, start - _PATH_WINDOW), start)
        return dotted_name(path[1].decode()) if path else "?"
