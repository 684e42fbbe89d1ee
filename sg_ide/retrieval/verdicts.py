"""Whether one name in a syntax tree means the wanted symbol, and how sure that is."""

from typing import NamedTuple

from tree_sitter import Node

from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.linking.catalog import UNDECIDED, Entity
from sg_ide.index.linking.paths import folder_of
from sg_ide.index.linking.reference_groups import ReferenceGroup
from sg_ide.index.linking.tables import AMBIGUOUS, CALL, FILE, IMPORT, NEW, PACKAGE, QUALIFIER, UNIQUE, USE
from sg_ide.index.meaning import shapes
from sg_ide.index.meaning.names import Names
from sg_ide.index.meaning.source_tree import SourceTree
from sg_ide.index.meaning.values import Collection, Declared, Named
from sg_ide.index.store import Symbol
from sg_ide.retrieval import conventions
from sg_ide.retrieval.graph import OVERRIDE

Verdict = tuple[str, str]
"""A relation and a grade. The grade is empty where the name is known to mean something else."""


class Wanted(NamedTuple):
    names: Names
    symbol: Symbol
    named: Named
    holder: Entity | None
    """The type or object that it is a member of."""

    def judge(self, tree: SourceTree, node: Node) -> Verdict | None:
        """None where the name is declared, or is no name of code."""
        position = tree.position_of(node)
        if position == "import" or (position == "declaration" and self.names.is_loaded(tree, node)):
            return (IMPORT, IMPORT) if self._is_imported(tree, node) else None
        is_key = position == "key" or self._is_struct_key(tree, node)
        if (is_key or node.type in shapes.SHORTHANDS) and (grade := self._as_key(tree, node)):
            return USE, grade
        if position == "declaration":
            is_fixture = conventions.is_fixture_request(self.names.index, self.symbol, tree.path, node)
            return (USE, UNIQUE) if is_fixture else None
        if (
            is_key
            or position == "other"
            or tree.entity_defined_by(node)
            or self.named == Declared(tree, node)
        ):
            return None
        relation = (NEW if self.symbol.kind in TYPE_KINDS else CALL) if shapes.is_called(node) else USE
        if position == "bare" and self._is_member and tree.row.family in ("go", "js"):
            return relation, ""
        named = self.names.meaning(tree, node)
        if (self.names.as_value(tree, named) if position == "bare" else named) == self.named:
            return relation, self._grade(tree, node)
        if not isinstance(named, Entity | Declared) and conventions.is_named_from_outside(
            self.symbol, tree, node
        ):
            return relation, UNIQUE
        return relation, self._guess(tree, node) if named in (None, UNDECIDED) else self._through_base(
            tree, named
        )

    @property
    def _is_member(self) -> bool:
        return self.symbol.kind in ("method", "field")

    def _is_struct_key(self, tree: SourceTree, node: Node) -> bool:
        """The `Total` of Go's `Cart{Total: 1}`. In a map it would be a constant."""
        element = node.parent
        entry = element.parent if element and element.type == "literal_element" else None
        if not (
            entry and entry.parent and entry.type == "keyed_element" and entry.start_byte == node.start_byte
        ):
            return False
        return not isinstance(
            self.names.types.underlying(self.names.types.expected(tree, entry.parent)), Collection
        )

    def _as_key(self, tree: SourceTree, node: Node) -> str:
        """The grade of a name that sets or takes a member without a dot."""
        if self.named == Declared(tree, node) or tree.entity_defined_by(node) == self.named:
            return ""
        key = self.names.key_meaning(tree, node)
        if key == self.named:
            return QUALIFIER
        is_taken = node.parent is not None and node.parent.type.endswith("pattern")
        may_be_meant = self.symbol.kind == "field" or (is_taken and self.holder)
        return AMBIGUOUS if key is None and may_be_meant else ""

    def _is_imported(self, tree: SourceTree, node: Node) -> bool:
        name, file, imports = shapes.text_of(node), tree.outline, self.names.resolver.names.imports
        if modules := [module for module, member in file.imports if member == name]:
            return any(imports.imported(file, module, name) == self.named for module in modules)
        return (
            tree.row.family != "python"
            and self.names.as_value(tree, self.names.outer_meaning(tree, node, name)) == self.named
        )

    def _grade(self, tree: SourceTree, node: Node) -> str:
        if self.holder and shapes.receiver_of(node):
            return QUALIFIER
        if tree.path == self.symbol.path:
            return FILE
        is_shared = tree.row.namespace != "file" and not shapes.receiver_of(node)
        return PACKAGE if is_shared and shapes.text_of(node) not in tree.outline.bindings else IMPORT

    def is_visible(self, tree: SourceTree) -> bool:
        """Source does not use a test's members, and Go keeps a name in small letters within its package."""
        symbol = self.symbol
        if (
            symbol.role == "test"
            and tree.outline.role == "source"
            and tree.path != symbol.path
            and self._is_member
        ):
            return False
        is_private = tree.row.family == "go" and not symbol.name[0].isupper()
        return not is_private or folder_of(tree.path) == folder_of(symbol.path)

    def _guess(self, tree: SourceTree, node: Node) -> str:
        """The grade of a name that could not be followed."""
        name, has_receiver = shapes.text_of(node), shapes.receiver_of(node) is not None
        is_member = self._is_member or (self.holder is not None and self.holder.kind in TYPE_KINDS)
        if name != self.symbol.name:
            return ""
        if not (has_receiver or tree.row.implicit_self) if is_member else tree.row.family == "go":
            return ""
        group = ReferenceGroup(tree.scope_at(node), CALL, "?" if has_receiver else "", name, [])
        guess = self.names.resolver.resolve(tree.outline, group)
        if guess and guess.target == self.named:
            is_telling = shapes.is_called(node) or not has_receiver or conventions.is_telling(name)
            return UNIQUE if is_telling else AMBIGUOUS
        if is_member:
            return AMBIGUOUS
        if has_receiver:
            return "" if guess or tree.row.is_standard_method(name) else AMBIGUOUS
        if guess is None and len(self.names.index.symbols_named(name)) == 1:
            return UNIQUE if self.names.resolver.names.imports.unfollowed(tree.outline, name) else AMBIGUOUS
        return "" if guess and guess.target is not UNDECIDED else AMBIGUOUS

    def _through_base(self, tree: SourceTree, named: Named) -> str:
        """A use of a base type's or an interface's member may be one of this."""
        holder, resolver, name = self.holder, self.names.resolver, self.symbol.name
        if holder is None or holder.kind not in TYPE_KINDS or name == tree.row.constructor:
            return ""
        if tree.row.family != "go":
            inherited = (
                self.names.member(tree, base, name)
                for base in resolver.inheritance.ancestry(holder).ancestors
            )
            return OVERRIDE if isinstance(named, Entity | Declared) and named in inherited else ""
        # A Go type has every interface whose methods it has.
        if not isinstance(named, Entity):
            return ""
        members, interface = resolver.catalog.outline_of(named).members, named.name.rpartition(".")[0]
        if interface not in members or members[interface].kind != "interface":
            return ""
        methods = [each.rpartition(".")[2] for each in members if each.startswith(f"{interface}.")]
        return OVERRIDE if all(resolver.inheritance.member(holder, each) for each in methods) else ""
