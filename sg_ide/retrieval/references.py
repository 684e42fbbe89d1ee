"""Every line that uses a symbol or a field: the files with its name are parsed, and each place is resolved."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from sg_ide.errors import SgError
from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.linking.catalog import UNDECIDED, Catalog, Entity, Module
from sg_ide.index.linking.import_lookup import OUTSIDE
from sg_ide.index.linking.reference_groups import ReferenceGroup
from sg_ide.index.linking.resolver import Resolver
from sg_ide.index.linking.tables import AMBIGUOUS, CALL, FILE, IMPORT, NEW, PACKAGE, QUALIFIER, UNIQUE
from sg_ide.index.meaning import shapes
from sg_ide.index.meaning.names import Names
from sg_ide.index.meaning.source_tree import SourceTree
from sg_ide.index.meaning.values import Collection, Declared, Named
from sg_ide.index.parsing.languages import LANGUAGES
from sg_ide.index.store import Index, Symbol
from sg_ide.retrieval import conventions
from sg_ide.retrieval.covering import importers
from sg_ide.retrieval.graph import OVERRIDE, USE, files_with_name

PLACE_COST = 1_000
"""Resolving one place takes about as long as parsing this many bytes."""


class Found(NamedTuple):
    path: str
    line: int
    relation: str
    grade: str
    """Empty where the name is known to mean something else."""


class _Wanted(NamedTuple):
    symbol: Symbol
    named: Named
    holder: Entity | None
    """The type or object that it is a member of."""


class ReferenceSearch:
    """One question's search. `budget` is in bytes parsed, and holds for all the symbols asked about."""

    def __init__(self, index: Index, budget: int, catalog: Catalog | None = None) -> None:
        self.unsearched: set[str] = set()
        self.names = Names(index, Resolver(catalog or Catalog(index.db)))
        self._index = index
        self._budget = budget
        self._parsed: set[str] = set()

    def find(self, symbol: Symbol, paths: Sequence[str] | None = None, named: Named = None) -> list[Found]:
        """In `paths`, or else wherever its name or an alias of it occurs."""
        wanted = self._wanted(symbol, named)
        if wanted is None:
            return []
        found: list[Found] = []
        family, spellings = LANGUAGES[symbol.language].family, [symbol.name]
        queue = [(symbol.name, path) for path in paths or files_with_name(self._index, symbol.name)]
        if paths is None and self._is_default_export(wanted):
            queue += [("default", path) for path in importers(self._index, [symbol.path])]
        for name, path in queue:
            tree = self.names.tree(path)
            if tree is None or tree.row.family != family:
                if name == symbol.name:
                    found += self._outside_code(wanted, path)
                continue
            for alias in self._aliases(tree, name, wanted):
                if alias not in spellings:
                    spellings.append(alias)
                    queue += [(alias, each) for each in paths or files_with_name(self._index, alias)]
            if name != "default" and self._can_afford(tree, offsets := tree.offsets(name)):
                with contextlib.suppress(SgError):
                    self.unsearched.add(path)
                    found += self._in_file(tree, name, offsets, wanted)
                    self.unsearched.remove(path)
        if symbol.kind == "field" and not self._has_namesakes(queue, wanted):
            return [each._replace(grade=UNIQUE) if each.grade == AMBIGUOUS else each for each in found]
        return found

    def field(self, holder: Symbol, name: str) -> Symbol | None:
        """The field as a symbol. Its parent is the definition that it is declared in."""
        tree = self.names.tree(holder.path)
        entity = tree and tree.entity_of(holder)
        named = tree and entity and self.names.member(tree, self.names.types.of_named(entity), name)
        if not isinstance(named, Declared):
            return None
        line = named.name.start_point[0] + 1
        around = [s for s in named.tree.symbols if s.start_line <= line <= s.end_line]
        owner = ([s for s in around if s.kind in (*TYPE_KINDS, "constant")] or around or [holder])[-1]
        text = (self._index.lines(owner.path) or [""] * line)[line - 1].strip()[:200]
        return owner._replace(
            id=-1,
            name=name,
            qualified=f"{owner.qualified}.{name}",
            kind="field",
            signature=text,
            doc="",
            parent_id=owner.id,
            start_line=line,
            end_line=line,
        )

    def _wanted(self, symbol: Symbol, named: Named) -> _Wanted | None:
        tree = self.names.tree(symbol.path)
        if named is not None or tree is None or symbol.kind in ("block", "section", "test"):
            return None if named is None else _Wanted(symbol, named, None)
        if symbol.kind == "field":
            holder = tree.entity_of(next(s for s in tree.symbols if s.id == symbol.parent_id))
            nodes = tree.names(symbol.name, *tree.span_of(symbol))
            named = holder and self.names.member(tree, self.names.types.of_named(holder), symbol.name)
            named = named or (Declared(tree, nodes[0]) if nodes else None)
            return named and _Wanted(symbol, named, holder)
        entity = tree.entity_of(symbol)
        if entity is None:
            return None
        outer = entity.name.rpartition(".")[0]
        found = self.names.resolver.names.find(tree.outline, "", outer.split(".")) if outer else None
        holder = found.meaning if found and isinstance(found.meaning, Entity) and not found.rest else None
        return _Wanted(symbol, entity, holder)

    def _can_afford(self, tree: SourceTree, offsets: list[int]) -> bool:
        cost = len(offsets) * PLACE_COST + len(tree.source) * (tree.path not in self._parsed)
        if offsets and cost > self._budget:
            self.unsearched.add(tree.path)
        elif offsets:
            self._budget -= cost
            self._parsed.add(tree.path)
            return True
        return False

    def _is_default_export(self, wanted: _Wanted) -> bool:
        tree = self.names.tree(wanted.symbol.path)
        return tree is not None and wanted.symbol.qualified in ("default", tree.outline.default_export)

    def _aliases(self, tree: SourceTree, name: str, wanted: _Wanted) -> Iterator[str]:
        imports = self.names.resolver.names.imports
        for alias, sources in tree.outline.bindings.items():
            if alias not in (name, "*") and any(member in (name, "default", "") for _, member in sources):
                meaning = (
                    imports.bound(tree.outline, alias)
                    if tree.row.exports_value or any(member for _, member in sources)
                    else None
                )
                if self._as_value(tree, meaning) == wanted.named:
                    yield alias

    def _as_value(self, tree: SourceTree, named: Named) -> Named:
        """`require("./total")` is the function that the module is."""
        if isinstance(named, Module) and tree.row.exports_value:
            return self.names.resolver.names.imports.exported(named, "default")
        return named

    def _in_file(self, tree: SourceTree, name: str, offsets: list[int], wanted: _Wanted) -> Iterator[Found]:
        for offset in offsets:
            node = tree.node_at(offset)
            line = node.start_point[0] + 1
            if node.start_byte == offset and shapes.text_of(node) == name and shapes.is_a("name", node.type):
                if verdict := self._judge(tree, node, wanted):
                    yield Found(tree.path, line, *verdict)
            elif "string" in node.type:
                line += tree.source.count(b"\n", node.start_byte, offset)
                if _is_in_annotation(node) and self.names.outer_meaning(tree, node, name) == wanted.named:
                    yield Found(tree.path, line, USE, FILE if tree.path == wanted.symbol.path else IMPORT)
                elif conventions.is_dotted_path(wanted.symbol, shapes.text_of(node)):
                    yield Found(tree.path, line, USE, UNIQUE)

    def _judge(self, tree: SourceTree, node: Node, wanted: _Wanted) -> tuple[str, str] | None:
        """The relation and the grade. None where the name is declared, or is no name of code."""
        position, name = tree.position_of(node), shapes.text_of(node)
        if position == "import":
            return (IMPORT, IMPORT) if self._imports(tree, node, wanted) else None
        if wanted.holder and (position == "key" or node.type in shapes.SHORTHANDS or _is_literal_key(node)):
            key = self.names.key_meaning(tree, node)
            if key == wanted.named and tree.entity_defined_by(node) != key and key != Declared(tree, node):
                return USE, QUALIFIER
            if position == "key" or (_is_literal_key(node) and key is not OUTSIDE):
                is_open = key is None and wanted.symbol.kind == "field" and tree.row.family == "go"
                return (USE, AMBIGUOUS) if is_open else None
        elif _is_literal_key(node) and node.parent and node.parent.parent and node.parent.parent.parent:
            whole = self.names.types.expected(tree, node.parent.parent.parent)
            if not isinstance(self.names.types.underlying(whole), Collection):
                return None
        if position == "declaration":
            if conventions.is_fixture_request(self._index, wanted.symbol, tree.path, node):
                return USE, UNIQUE
            return (IMPORT, IMPORT) if self._is_loaded(tree, node, wanted) else None
        if (
            position in ("key", "other")
            or tree.entity_defined_by(node)
            or wanted.named == Declared(tree, node)
        ):
            return None
        is_called = shapes.is_called(node)
        relation = (NEW if wanted.symbol.kind in TYPE_KINDS else CALL) if is_called else USE
        named = self.names.meaning(tree, node)
        if (self._as_value(tree, named) if position == "bare" else named) == wanted.named:
            return relation, self._grade(tree, node, wanted)
        if (
            position == "member"
            and not isinstance(named, Entity | Declared)
            and conventions.is_setting(wanted.symbol, node)
        ):
            return relation, UNIQUE
        if named is None or named is UNDECIDED:
            return relation, self._guess(tree, node, name, wanted)
        return relation, self._through_base(tree, named, wanted)

    def _imports(self, tree: SourceTree, node: Node, wanted: _Wanted) -> bool:
        name, imports = shapes.text_of(node), self.names.resolver.names.imports
        if any(
            member == name and imports.imported(tree.outline, module, member) == wanted.named
            for module, member in tree.outline.imports
        ):
            return True
        is_module_part = tree.row.family == "python" and not any(
            name == member for _, member in tree.outline.imports
        )
        return (
            not is_module_part
            and self._as_value(tree, self.names.outer_meaning(tree, node, name)) == wanted.named
        )

    def _is_loaded(self, tree: SourceTree, node: Node, wanted: _Wanted) -> bool:
        return self.names.is_loaded(tree, node) and self._imports(tree, node, wanted)

    def _grade(self, tree: SourceTree, node: Node, wanted: _Wanted) -> str:
        if wanted.holder and shapes.receiver_of(node):
            return QUALIFIER
        if tree.path == wanted.symbol.path:
            return FILE
        is_shared = tree.row.namespace != "file" and not shapes.receiver_of(node)
        return PACKAGE if is_shared and shapes.text_of(node) not in tree.outline.bindings else IMPORT

    def _guess(self, tree: SourceTree, node: Node, name: str, wanted: _Wanted) -> str:
        """The grade of a name that could not be followed."""
        symbol, has_receiver = wanted.symbol, shapes.receiver_of(node) is not None
        is_member = symbol.kind in ("method", "field") or (wanted.holder and wanted.holder.kind in TYPE_KINDS)
        if name != symbol.name or (
            symbol.role == "test" and tree.outline.role != "test" and tree.path != symbol.path
        ):
            return ""
        if is_member and not has_receiver and not tree.row.implicit_self:
            return ""
        if tree.row.family == "go" and not (
            is_member
            and (name[0].isupper() or tree.outline.namespace == f"{symbol.path.rpartition('/')[0]}/")
        ):
            return ""
        group = ReferenceGroup(tree.scope_at(node), CALL, "?" if has_receiver else "", name, [])
        guess = self.names.resolver.resolve(tree.outline, group)
        if guess and guess.target == wanted.named:
            return UNIQUE if shapes.is_called(node) or not has_receiver else AMBIGUOUS
        if is_member or not guess:
            return "" if has_receiver and not is_member and tree.row.is_standard_method(name) else AMBIGUOUS
        return AMBIGUOUS if guess.target is UNDECIDED and not has_receiver else ""

    def _through_base(self, tree: SourceTree, named: Named, wanted: _Wanted) -> str:
        """A use of a base type's or an interface's member may be one of this."""
        holder, resolver = wanted.holder, self.names.resolver
        if holder is None or holder.kind not in TYPE_KINDS or not isinstance(named, Entity | Declared):
            return ""
        if wanted.symbol.name == tree.row.constructor:
            return ""
        bases = resolver.inheritance.ancestry(holder).ancestors
        if any(self.names.member(tree, base, wanted.symbol.name) == named for base in bases):
            # In Go a method hides that of an embedded type, and does not override it.
            if tree.row.family != "go":
                return OVERRIDE
        if isinstance(named, Entity) and tree.row.family == "go":
            home = resolver.catalog.outline_of(named)
            interface = named.name.rpartition(".")[0]
            if interface in home.members and home.members[interface].kind == "interface":
                methods = [
                    name.rpartition(".")[2] for name in home.members if name.startswith(f"{interface}.")
                ]
                return OVERRIDE if all(resolver.inheritance.member(holder, name) for name in methods) else ""
        return ""

    def _has_namesakes(self, queue: Iterable[tuple[str, str]], wanted: _Wanted) -> bool:
        """Whether something else of the field's name is declared, in the files that were searched."""
        name = wanted.symbol.name
        if self.unsearched or LANGUAGES[wanted.symbol.language].is_standard_method(name):
            return True
        for tree in filter(None, (self.names.tree(path) for _, path in queue if path in self._parsed)):
            for node, scope in tree.declarations(name, tree.root):
                if scope and shapes.is_a("type body", scope.type) and Declared(tree, node) != wanted.named:
                    return True
        return len(name) < conventions.MIN_TELLING_NAME

    def _outside_code(self, wanted: _Wanted, path: str) -> Iterator[Found]:
        symbol = wanted.symbol
        for line, is_sure in conventions.lines_outside_code(self._index, symbol, path):
            is_alone = symbol.kind != "field" and len(self._index.symbols_named(symbol.name)) == 1
            yield Found(path, line, USE, UNIQUE if is_sure or is_alone else AMBIGUOUS)


def _is_literal_key(node: Node) -> bool:
    """The `Total` of Go's `Cart{Total: 1}`, which is a field unless the literal is a map."""
    element = node.parent
    entry = element.parent if element and element.type == "literal_element" else None
    return entry is not None and entry.type == "keyed_element" and entry.start_byte == node.start_byte


def _is_in_annotation(text: Node) -> bool:
    for outer in shapes.ancestors(text):
        if outer.type in ("generic_type", "subscript") and shapes.text_of(outer).startswith("Literal"):
            return False
        if outer.type == "type" and outer.parent and outer.parent.type != "type_parameter":
            return True
    return False
