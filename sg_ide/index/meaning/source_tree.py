"""One indexed file's syntax tree, parsed only once a name is found in its text."""

import re
from functools import cached_property

from tree_sitter import Node

from sg_ide.index.file_types import for_parser
from sg_ide.index.linking.catalog import Entity
from sg_ide.index.linking.outline import Outline
from sg_ide.index.meaning import shapes
from sg_ide.index.meaning.shapes import Position, holds, is_a
from sg_ide.index.parsing.parse import code_of
from sg_ide.index.parsing.syntax import parse_tree
from sg_ide.index.schema import FILE_POSITION
from sg_ide.index.store import Index, Symbol

_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")


class SourceTree:
    def __init__(self, index: Index, outline: Outline, lines: list[str]) -> None:
        self.outline = outline
        self.path, self.row = outline.path, outline.row
        self._index = index
        self._language, self.source = code_of(*for_parser(self.path, "\n".join(lines) + "\n"))
        self._declarations: dict[tuple[str, int, int], list[tuple[Node, Node | None]]] = {}

    @cached_property
    def root(self) -> Node:
        return parse_tree(self._language, self.source)

    @cached_property
    def symbols(self) -> list[Symbol]:
        return self._index.symbols_in(self.path)

    def offsets(self, name: str, start: int = 0, end: int | None = None) -> list[int]:
        """Where the name stands as a whole word, in code or not."""
        source = self.source
        found = re.compile(re.escape(name.encode()) + rb"(?!\w)").finditer(source, start, end or len(source))
        return [at for each in found if not (at := each.start()) or source[at - 1] not in _WORD_BYTES]

    def node_at(self, offset: int) -> Node:
        return self.root.descendant_for_byte_range(offset, offset + 1) or self.root

    def names(self, name: str, start: int = 0, end: int | None = None) -> list[Node]:
        spans = [(at, at + len(name.encode())) for at in self.offsets(name, start, end)]
        nodes = ((self.node_at(span[0]), span) for span in spans)
        return [node for node, span in nodes if node.byte_range == span and is_a("name", node.type)]

    def position_of(self, name: Node) -> Position:
        return shapes.position_of(name, self.row.assignment_declares)

    def declarations(self, name: str, within: Node) -> list[tuple[Node, Node | None]]:
        """Each place in the node that declares the name, with its scope."""
        key = name, *within.byte_range
        if key not in self._declarations:
            self._declarations[key] = [
                (node, shapes.scope_of(node, self.row.assignment_declares))
                for node in self.names(*key)
                if self.position_of(node) == "declaration"
            ]
        return self._declarations[key]

    def variable(self, use: Node) -> Node | None:
        """The declaration in a function or block that a bare name means."""
        name, statement = shapes.text_of(use), self.root.child_with_descendant(use) or self.root
        if self.row.assignment_declares and re.search(
            rb"\bglobal\b[^\n]*\b%b\b" % re.escape(name.encode()), statement.text or b""
        ):
            return None
        found = [
            (scope.start_byte - scope.end_byte, _precedence(node, use), node.start_byte, node)
            for node, scope in self.declarations(name, statement)
            if scope and holds(scope, use) and self._is_in_reach(node, scope, use)
        ]
        return max(found)[-1] if found else None

    def symbol_at(self, line: int) -> Symbol | None:
        return self._owners.get(line)

    def scope_at(self, node: Node) -> str:
        """The full name of the definition around the node, as the resolver takes it."""
        symbol = self.symbol_at(node.start_point[0] + 1)
        while symbol and self.entity_of(symbol) is None:
            symbol = self._by_position.get(symbol.parent_id & FILE_POSITION) if symbol.parent_id else None
        entity = symbol and self.entity_of(symbol)
        return entity.name if entity else ""

    def entity_of(self, symbol: Symbol) -> Entity | None:
        name = self._full_names.get(symbol.id & FILE_POSITION, symbol.qualified)
        member = self.outline.members.get(name)
        return member and Entity(self.path, name, member.kind)

    def symbol_of(self, entity: Entity) -> Symbol | None:
        member = self.outline.members.get(entity.name)
        return member and self._by_position.get(member.positions[0])

    def span_of(self, symbol: Symbol) -> tuple[int, int]:
        starts = self._line_starts
        return starts[min(symbol.start_line, len(starts)) - 1], starts[min(symbol.end_line, len(starts) - 1)]

    def name_of(self, symbol: Symbol) -> Node | None:
        """The name in its definition."""
        names = self.names(symbol.name, *self.span_of(symbol))
        if names and symbol.kind == "constant":
            return names[0]
        defining = (node for node in names if self.position_of(node) in ("declaration", "key"))
        return next(defining, names[0] if names else None)

    def entity_defined_by(self, name: Node) -> Entity | None:
        line, spelled = name.start_point[0] + 1, shapes.text_of(name)
        for symbol in self._by_name.get(spelled, ()):
            if symbol.start_line <= line <= symbol.end_line and self.name_of(symbol) == name:
                return self.entity_of(symbol)
        return None

    def _is_in_reach(self, declared: Node, scope: Node, use: Node) -> bool:
        if is_a("type body", scope.type) and "type_parameter" not in (declared.parent or scope).type:
            # Only the statements of a Python class see its names.
            is_direct = shapes.scope_of(use, True) == scope
            return self.row.assignment_declares and is_direct and _precedence(declared, use) > 0
        parameters = scope.child_by_field_name("parameters")
        if self.row.assignment_declares and parameters:
            body = scope.child_by_field_name("body")
            return body is not None and holds(body, use)
        is_type = use.type == "type_identifier" or use.type == "package_identifier"
        if is_type and declared.type == "identifier":
            return "type_parameter" in (declared.parent or scope).type
        return self.row.family != "go" or _precedence(declared, use) > 0

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(b"\n", self.source)), len(self.source)]

    @cached_property
    def _owners(self) -> dict[int, Symbol]:
        owners: dict[int, Symbol] = {}
        for symbol in self.symbols:
            owners.update(dict.fromkeys(range(symbol.start_line, symbol.end_line + 1), symbol))
        return owners

    @cached_property
    def _by_position(self) -> dict[int, Symbol]:
        return {symbol.id & FILE_POSITION: symbol for symbol in self.symbols}

    @cached_property
    def _by_name(self) -> dict[str, list[Symbol]]:
        named: dict[str, list[Symbol]] = {}
        for symbol in self.symbols:
            named.setdefault(symbol.name, []).append(symbol)
        return named

    @cached_property
    def _full_names(self) -> dict[int, str]:
        return {at: name for name, member in self.outline.members.items() for at in member.positions}


def _precedence(declared: Node, use: Node) -> int:
    """A declaration with a type goes first, then one that has taken effect. In `a = a.b` it has not."""
    statement = declared.parent or declared
    statement = (statement.parent or statement) if statement.type in shapes.LISTS else statement
    value = shapes.child(statement, "value", "right")
    if declared.start_byte > use.start_byte or (value and holds(value, use)):
        return 0
    return 2 if statement.child_by_field_name("type") else 1
