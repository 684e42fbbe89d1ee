"""The lines that use a symbol or a field, found by parsing the files that have its name."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from sg_ide.errors import SgError
from sg_ide.index.facts import PART_KINDS, TYPE_KINDS
from sg_ide.index.linking.catalog import Catalog, Entity
from sg_ide.index.linking.resolver import Resolver
from sg_ide.index.linking.tables import AMBIGUOUS, FILE, IMPORT, UNIQUE, USE, WORKSPACE
from sg_ide.index.meaning import shapes
from sg_ide.index.meaning.names import Names
from sg_ide.index.meaning.source_tree import SourceTree
from sg_ide.index.meaning.values import Declared, Named
from sg_ide.index.parsing.languages import LANGUAGES
from sg_ide.index.store import Index, Symbol
from sg_ide.retrieval import conventions
from sg_ide.retrieval.covering import importers
from sg_ide.retrieval.graph import GUESSES, files_with_name
from sg_ide.retrieval.part_uses import import_lines, spelling_lines
from sg_ide.retrieval.requests import Requests
from sg_ide.retrieval.verdicts import Wanted

PLACE_COST = 1_000
"""Resolving one place takes about as long as parsing this many bytes."""


class Found(NamedTuple):
    path: str
    line: int
    relation: str
    grade: str
    """Empty where the name is known to mean something else."""


class ReferenceSearch:
    """One question's search. `budget` is in bytes parsed, and holds for all the symbols asked about."""

    def __init__(self, index: Index, budget: int, catalog: Catalog | None = None) -> None:
        self.unsearched: set[str] = set()
        self.names = Names(index, Resolver(catalog or Catalog(index.db)))
        self.requests = Requests(index)
        self._index = index
        self._budget = budget
        self._parsed: set[str] = set()

    def find(self, symbol: Symbol, paths: Sequence[str] | None = None, named: Named = None) -> list[Found]:
        """In `paths`, or else wherever its name or an alias of it occurs."""
        home, member_of = self._index.member_of(symbol.path), self._index.member_of
        return [
            each._replace(grade=WORKSPACE)
            if each.grade and each.grade not in GUESSES and member_of(each.path) != home
            else each
            for each in self._find(symbol, paths, named)
        ]

    def _find(self, symbol: Symbol, paths: Sequence[str] | None, named: Named) -> list[Found]:
        if symbol.kind in PART_KINDS:
            imports = import_lines(self._index, [symbol]).lines if symbol.kind == "dependency" else []
            return [
                *(Found(line.path, line.start_line, IMPORT, IMPORT) for line in imports),
                *(Found(*place, USE, UNIQUE) for place in spelling_lines(self._index, symbol)),
            ]
        wanted = self._wanted(symbol, named)
        if wanted is None or LANGUAGES[symbol.language].stores_every_use:
            return []
        found: list[Found] = []
        family, spellings = LANGUAGES[symbol.language].family, [symbol.name]
        is_nameless = symbol.qualified == "default" and family == "js"
        homes = [] if is_nameless else paths or files_with_name(self._index, symbol.name)
        queue = [(symbol.name, path) for path in homes]
        if paths is None and self._is_default_export(wanted):
            # Each importer gives it a name of its own.
            queue += [("", path) for path in importers(self._index, [symbol.path])]
        for name, path in queue:
            if self._is_too_large(path, family):
                continue
            tree = self.names.tree(path)
            if tree is None or tree.row.family != family:
                if name == symbol.name:
                    found += self._outside_code(wanted, path)
                continue
            for alias in self._aliases(tree, name, wanted):
                if alias not in spellings:
                    spellings.append(alias)
                    queue += [(alias, each) for each in paths or files_with_name(self._index, alias)]
            if name and wanted.is_visible(tree) and self._can_afford(tree, offsets := tree.offsets(name)):
                with contextlib.suppress(SgError, RecursionError):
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

    def _wanted(self, symbol: Symbol, named: Named) -> Wanted | None:
        tree = self.names.tree(symbol.path)
        if named is not None or tree is None or symbol.kind in ("block", "section", "test"):
            return None if named is None else Wanted(self.names, symbol, named, None)
        if symbol.kind == "field":
            holder = tree.entity_of(next(s for s in tree.symbols if s.id == symbol.parent_id))
            nodes = tree.names(symbol.name, *tree.span_of(symbol))
            named = holder and self.names.member(tree, self.names.types.of_named(holder), symbol.name)
            named = named or (Declared(tree, nodes[0]) if nodes else None)
            return named and Wanted(self.names, symbol, named, holder)
        entity = tree.entity_of(symbol)
        if entity is None:
            return None
        outer = entity.name.rpartition(".")[0]
        found = self.names.resolver.names.find(tree.outline, "", outer.split(".")) if outer else None
        holder = found.meaning if found and isinstance(found.meaning, Entity) and not found.rest else None
        return Wanted(self.names, symbol, entity, holder)

    def _is_too_large(self, path: str, family: str) -> bool:
        """For what is left of the budget. It is known without reading, which a common name does most of."""
        query = "SELECT language, size FROM files JOIN entries USING (path) WHERE path = ?"
        row = None if path in self._parsed else self._index.db.execute(query, (path,)).fetchone()
        if row is None or row[1] <= self._budget:
            return False
        if LANGUAGES[row[0]].family == family or conventions.may_name_code(path):
            self.unsearched.add(path)
        return True

    def _can_afford(self, tree: SourceTree, offsets: list[int]) -> bool:
        cost = len(offsets) * PLACE_COST + len(tree.source) * (tree.path not in self._parsed)
        if offsets and cost > self._budget:
            self.unsearched.add(tree.path)
        elif offsets:
            self._budget -= cost
            self._parsed.add(tree.path)
            return True
        return False

    def _is_default_export(self, wanted: Wanted) -> bool:
        tree = self.names.tree(wanted.symbol.path)
        return tree is not None and wanted.symbol.qualified in ("default", tree.outline.default_export)

    def _aliases(self, tree: SourceTree, name: str, wanted: Wanted) -> Iterator[str]:
        imports = self.names.resolver.names.imports
        for alias, sources in tree.outline.bindings.items():
            if alias not in (name, "*") and any(member in (name, "default", "") for _, member in sources):
                meaning = (
                    imports.bound(tree.outline, alias)
                    if tree.row.exports_value or any(member for _, member in sources)
                    else None
                )
                if self.names.as_value(tree, meaning) == wanted.named:
                    yield alias

    def _in_file(self, tree: SourceTree, name: str, offsets: list[int], wanted: Wanted) -> Iterator[Found]:
        for offset in offsets:
            node = tree.node_at(offset)
            line = node.start_point[0] + 1
            if node.start_byte == offset and shapes.text_of(node) == name and shapes.is_a("name", node.type):
                if verdict := wanted.judge(tree, node):
                    yield Found(tree.path, line, *verdict)
            elif "string" in node.type:
                line += tree.source.count(b"\n", node.start_byte, offset)
                if _is_in_annotation(node) and self.names.outer_meaning(tree, node, name) == wanted.named:
                    yield Found(tree.path, line, USE, FILE if tree.path == wanted.symbol.path else IMPORT)
                elif conventions.is_dotted_path(wanted.symbol, shapes.text_of(node)):
                    yield Found(tree.path, line, USE, UNIQUE)

    def _has_namesakes(self, queue: Iterable[tuple[str, str]], wanted: Wanted) -> bool:
        """Whether something else of the field's name is declared, in the files that were searched."""
        name = wanted.symbol.name
        if self.unsearched or not conventions.is_telling(name):
            return True
        for tree in filter(None, (self.names.tree(path) for _, path in queue if path in self._parsed)):
            for node, scope in tree.declarations(name, tree.root):
                if scope and shapes.is_a("type body", scope.type) and Declared(tree, node) != wanted.named:
                    return True
        return False

    def _outside_code(self, wanted: Wanted, path: str) -> Iterator[Found]:
        symbol = wanted.symbol
        for line, is_sure in conventions.lines_outside_code(self._index, symbol, path):
            is_alone = symbol.kind != "field" and len(self._index.symbols_named(symbol.name)) == 1
            yield Found(path, line, USE, UNIQUE if is_sure or is_alone else AMBIGUOUS)


def _is_in_annotation(text: Node) -> bool:
    for outer in shapes.ancestors(text):
        if outer.type in ("generic_type", "subscript") and shapes.text_of(outer).startswith("Literal"):
            return False
        if outer.type == "type" and outer.parent and outer.parent.type != "type_parameter":
            return True
    return False
