"""Which definition, field or variable a name in a syntax tree stands for."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.linking.catalog import UNDECIDED, Entity, Module, Namespace
from sg_ide.index.linking.import_lookup import OUTSIDE
from sg_ide.index.linking.resolver import Resolver
from sg_ide.index.linking.tables import IMPORT
from sg_ide.index.meaning.inference import Inference
from sg_ide.index.meaning.shapes import (
    SHORTHANDS,
    ancestors,
    child,
    first_part,
    is_a,
    parts,
    receiver_of,
    text_of,
)
from sg_ide.index.meaning.source_tree import SourceTree
from sg_ide.index.meaning.values import FOREIGN, Collection, Declared, Literal, Named, Several, Value, one_of
from sg_ide.index.store import Index

_LOADER = re.compile(r"(?:await\s+)?(?:require|import)\s*\(")


class Names:
    def __init__(self, index: Index, resolver: Resolver) -> None:
        self.resolver = resolver
        self.types = Inference(self)
        self.index = index
        self._trees: dict[str, SourceTree | None] = {}
        self._members: dict[tuple[Value, str], Named] = {}

    def tree(self, path: str) -> SourceTree | None:
        """None for a file with no grammar, or one that has changed since it was indexed."""
        if path not in self._trees:
            outline = self.resolver.catalog.outline(path)
            lines = self.index.lines(path) if outline and outline.row.family else None
            self._trees[path] = SourceTree(self.index, outline, lines) if outline and lines else None
        return self._trees[path]

    def definition(self, entity: Entity) -> Declared | None:
        tree = None if entity is UNDECIDED else self.tree(entity.path)
        symbol = tree.symbol_of(entity) if tree else None
        name = tree.name_of(symbol) if tree and symbol else None
        return Declared(tree, name) if tree and name else None

    def meaning(self, tree: SourceTree, name: Node) -> Named:
        """Of a name that is used, with or without a receiver."""
        spelled = text_of(name)
        if receiver := receiver_of(name):
            return self.member(tree, self.types.value(tree, receiver), spelled)
        if (declared := tree.variable(name)) and not self.is_loaded(tree, declared):
            return tree.entity_defined_by(declared) or Declared(tree, declared)
        return self.outer_meaning(tree, name, spelled)

    def outer_meaning(self, tree: SourceTree, place: Node, spelled: str) -> Named:
        """Of a bare name that is no local variable."""
        if tree.row.implicit_self:
            own = self.member(tree, self.own_type(tree, place), spelled)
            if isinstance(own, Entity | Declared):
                return own
        found = self.resolver.names.find(
            tree.outline, "" if tree.row.family == "go" else tree.scope_at(place), [spelled]
        )
        if found and isinstance(found.meaning, Entity) and found.meaning.path == tree.path:
            # A class or an object does not lend its members' names to the code inside it.
            holder = tree.outline.members.get(found.meaning.name.rpartition(".")[0])
            if holder and holder.kind in ("class", "constant") and not tree.row.implicit_self:
                found = self.resolver.names.find(tree.outline, "", [spelled])
        if found and isinstance(found.meaning, Namespace):
            found = self.resolver.names.follow(tree.outline, found.meaning, [], IMPORT)
        if (
            found
            and found.meaning is OUTSIDE
            and self.resolver.names.imports.unfollowed(tree.outline, spelled)
        ):
            return None
        if found is None and tree.row.family == "js":
            declared = [node for node, scope in tree.declarations(spelled, tree.root) if scope is None]
            if declared:
                return Declared(tree, declared[0])
        return found.meaning if found else OUTSIDE if tree.row.is_standard_global(spelled) else None

    def as_value(self, tree: SourceTree, named: Named) -> Named:
        """`require("./total")` is the function that the module is."""
        if isinstance(named, Module) and tree.row.exports_value:
            return self.resolver.names.imports.exported(named, "default")
        return named

    def key_meaning(self, tree: SourceTree, name: Node) -> Named:
        """The field that is set or taken by `Cart(total=1)`, `Cart{Total: 1}` or `const { total } = cart`."""
        entry = name.parent
        if entry is None:
            return None
        if entry.type == "literal_element" or entry.type == "object_assignment_pattern":
            entry = entry.parent
        whole = entry if name.type in SHORTHANDS else entry and entry.parent
        if whole is None:
            return None
        if whole.type == "object_pattern":
            return self.member(tree, self.types.bound_value(tree, whole), text_of(name))
        return self.member(tree, self.types.expected(tree, whole), text_of(name))

    def member(self, tree: SourceTree, holder: Value, name: str) -> Named:
        """`OUTSIDE` if it is a library's, and None if that cannot be told."""
        if holder is None:
            return None
        if holder in (OUTSIDE, FOREIGN) or isinstance(holder, Collection):
            return OUTSIDE
        if isinstance(holder, Namespace):
            found = self.resolver.names.follow(tree.outline, holder, [name], IMPORT)
            is_prefix = tree.row.family != "go" and name[:1].islower()
            return (
                found.meaning
                if not found.rest
                else Namespace(holder.family, f"{holder.prefix}.{name}")
                if is_prefix
                else OUTSIDE
            )
        if (holder, name) not in self._members:
            self._members[holder, name] = None
            self._members[holder, name] = self._member(tree, holder, name)
        return self._members[holder, name]

    def own_type(self, tree: SourceTree, place: Node) -> Value:
        """What `self` is there."""
        inner = place
        for outer in ancestors(place):
            if outer.type == "object" and inner.type == "method_definition":
                return Literal(outer, tree)
            if outer.type in ("class_definition", "class_declaration", "abstract_class_declaration", "class"):
                name = outer.child_by_field_name("name")
                return (name and tree.entity_defined_by(name)) or Literal(outer, tree)
            inner = outer
        return next(iter(self.resolver.enclosing_types(tree.outline, tree.scope_at(place))), None)

    def bases(self, holder: Value) -> Value:
        if isinstance(holder, Entity):
            ancestry = self.resolver.inheritance.ancestry(holder)
            return one_of(*ancestry.ancestors, None if ancestry.is_complete else FOREIGN)
        if isinstance(holder, Literal):
            node, tree = holder
            clauses = [
                clause for each in parts(node) if each.type == "class_heritage" for clause in parts(each)
            ]
            spelled = parts(node.child_by_field_name("superclasses"))
            spelled += [child(clause, "value") or clause for clause in clauses]
            return one_of(*(self.types.value(tree, base) for base in spelled))
        return None

    def _member(self, tree: SourceTree, holder: Value, name: str) -> Named:
        if isinstance(holder, Module):
            imports = self.resolver.names.imports
            if found := imports.exported(holder, name):
                return found
            default = imports.exported(holder, "default") if tree.row.exports_value else None
            return self.member(tree, self.types.of_named(default), name) if default != holder else None
        if isinstance(holder, Several):
            members = [self.member(tree, each, name) for each in holder.values]
            if ours := [each for each in members if each not in (None, OUTSIDE)]:
                return ours[0]
            return None if None in members and not holder.is_tuple else OUTSIDE
        if isinstance(holder, Literal):
            own = self._field(holder.tree, holder.node, name)
            return own or self.member(tree, self.bases(holder) or self._spread(holder), name)
        return self._member_of_entity(tree, holder, name) if isinstance(holder, Entity) else None

    def _member_of_entity(self, tree: SourceTree, holder: Entity, name: str) -> Named:
        if holder is UNDECIDED:
            return None
        if holder.kind not in TYPE_KINDS:
            return self.resolver.names.member(holder, name)
        ancestry = self.resolver.inheritance.ancestry(holder)
        for each in (holder, *ancestry.ancestors):
            if found := self.resolver.names.member(each, name) or self._field_of_entity(each, name):
                return found
            if each.kind == "type" and (found := self.member(tree, self.types.underlying(each), name)):
                return found
        return None if ancestry.is_complete else OUTSIDE

    def _field_of_entity(self, holder: Entity, name: str) -> Named:
        tree = self.tree(holder.path)
        symbol = tree.symbol_of(holder) if tree else None
        if tree is None or symbol is None or not tree.offsets(name, *tree.span_of(symbol)):
            return None
        declared = tree.name_of(symbol)
        return self._field(tree, declared.parent, name) if declared and declared.parent else None

    def _field(self, tree: SourceTree, holder: Node, name: str) -> Named:
        found = next(self._field_declarations(tree, holder, name), None)
        return found and (tree.entity_defined_by(found) or Declared(tree, found))

    def _field_declarations(self, tree: SourceTree, holder: Node, name: str) -> Iterator[Node]:
        """Those in the type's body, and then the assignments to `self.name` in its methods."""
        assigned = []
        for node in tree.names(name, *holder.byte_range):
            parent, position = node.parent or node, tree.position_of(node)
            around = [
                outer
                for outer in ancestors(node)
                if holder.start_byte <= outer.start_byte and outer.end_byte <= holder.end_byte
            ]
            around = (
                around[1:]
                if parent != holder
                and node == parent.child_by_field_name("name")
                and parent.type != "enum_body"
                else around
            )
            bodies = sum(is_a("type body", outer.type) for outer in around)
            if bodies == 1 and _is_embedded(node, around):
                yield node
            elif position == "member":
                receiver, statement = receiver_of(node), parent.parent or parent
                statement = (
                    statement.parent if statement.type == "pattern_list" and statement.parent else statement
                )
                left = statement.child_by_field_name("left") if "assignment" in statement.type else None
                if (
                    receiver
                    and left
                    and left.end_byte >= node.end_byte
                    and text_of(receiver) in ("self", "this", "cls")
                ):
                    assigned.append(node)
            elif node == holder.child_by_field_name("name") or bodies != 1:
                continue
            elif _is_parameter_property(parent):
                yield node
            elif not any(is_a("function", outer.type) for outer in around):
                is_entry = holder.type == "object" and (position == "key" or node.type in SHORTHANDS)
                if position == "declaration" or is_entry:
                    yield node
        yield from assigned

    def _spread(self, holder: Literal) -> Value:
        spread = [first_part(each) for each in parts(holder.node) if each.type == "spread_element"]
        return one_of(*(self.types.value(holder.tree, each) for each in spread))

    def is_loaded(self, tree: SourceTree, declared: Node) -> bool:
        """Whether the variable is an import: `const { total } = await import("./cart")`."""
        if text_of(declared) not in tree.outline.bindings:
            return False
        declarator = next((each for each in ancestors(declared) if not each.type.endswith("pattern")), None)
        value = declarator and declarator.child_by_field_name("value")
        return bool(value and _LOADER.match(text_of(value)))


def _is_embedded(name: Node, around: list[Node]) -> bool:
    """A Go field with no name has that of its type."""
    field = next((each for each in around[:3] if each.type == "field_declaration"), None)
    return field is not None and name.type == "type_identifier" and not child(field, "name", "declarator")


def _is_parameter_property(parameter: Node) -> bool:
    """`constructor(private cart: Cart)`."""
    first = parameter.child(0) if parameter.type.endswith("_parameter") else None
    return first is not None and first.type in ("accessibility_modifier", "readonly")
