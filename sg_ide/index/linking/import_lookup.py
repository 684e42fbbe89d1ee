"""What a file's imports bind, through any chain of re-exports."""

from enum import Enum
from functools import partial
from typing import Final

from sg_ide.index.facts import REEXPORTED
from sg_ide.index.linking.catalog import Catalog, Entity, Module, Namespace
from sg_ide.index.linking.modules import by_path, dart, go, javascript, python, rust
from sg_ide.index.linking.outline import Outline, as_dotted
from sg_ide.index.linking.paths import dotted, folder_of, joined
from sg_ide.index.parsing.languages import LANGUAGES

MAX_REEXPORT_DEPTH = 24

_RUST_PATH_STARTS = ("self", "super", "crate")
_OWN_LOCATORS = {
    "python": python.locate,
    "js": javascript.locate,
    "go": go.locate,
    "rust": rust.locate,
    "dart": dart.locate,
}


class Outside(Enum):
    LIBRARY = "a library that is not in the repository"


OUTSIDE: Final = Outside.LIBRARY

Meaning = Entity | Module | Namespace | Outside


class ImportLookup:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._located = catalog.remembered(self._locate)
        self._may_be_own = catalog.remembered(partial(javascript.may_be_own, catalog))
        self._walked = catalog.remembered(self._walk)
        self._visited: dict[tuple[str, str], Meaning | None] = {}
        self._depth = 0

    def opened(self, file: Outline) -> list[Meaning]:
        """What the file imports everything from."""
        return [self.imported(file, module, "") for module, _ in self._catalog.bindings(file, "*")]

    def bound(self, file: Outline, name: str) -> Meaning | None:
        """What the name means in the file by its imports alone."""
        family = file.row.family
        sources = self._catalog.bindings(file, name)
        for module, member in sources:
            meaning = self.imported(file, module, member)
            if family == "python" and not member and module.startswith(f"{name}."):
                meaning = self._top_package(meaning, module)
            if meaning is not OUTSIDE:
                return meaning
        if sources:
            return OUTSIDE
        if file.row.namespace != "file":
            return None
        if family == "rust" and (start := self._rust_path_start(file, name)):
            return start
        return self._in_any(file, "*", name) or self._in_any(file, REEXPORTED, name)

    def _in_any(self, file: Outline, alias: str, name: str) -> Meaning | None:
        for module, _ in self._catalog.bindings(file, alias):
            if (found := self._member(self.imported(file, module, ""), name)) not in (None, OUTSIDE):
                return found
        return None

    def unfollowed(self, file: Outline, name: str) -> tuple[str, str] | None:
        """The module and member of an import that leads nowhere, and does not seem to be a library's."""
        folder = f"{folder_of(file.path)}/"
        for module, member in self._catalog.bindings(file, name) if file.row.modules == "js" else ():
            if self.imported(file, module, member) is OUTSIDE and self._may_be_own(folder, module):
                return module, member
        return None

    def imported(self, file: Outline, module: str, name: str) -> Meaning:
        family = file.row.family
        if file.row.modules == "declared":
            return Namespace(family, dotted(as_dotted(module), name.strip("*")))
        if family == "rust":
            return self._rust_path(file, dotted(as_dotted(module), name.strip("*")).split("."))
        folder = f"{folder_of(file.path)}/"
        place = self._located(file.language, folder, module) if module else Module(family, file.path)
        if name in ("", "*"):
            return place or OUTSIDE
        if place is None and family == "python":
            # A package with no `__init__.py` shows only in the paths of its modules.
            return self._located(file.language, folder, f"{module}.{name}") or OUTSIDE
        return (place and self._member(place, name)) or OUTSIDE

    def exported(self, module: Module, name: str) -> Meaning | None:
        if self._depth == 0:
            return self._walked(module, name)
        found = None
        if module.path is not None and self._depth < MAX_REEXPORT_DEPTH:
            if (module.path, name) not in self._visited:
                self._visited[module.path, name] = None
                self._depth += 1
                self._visited[module.path, name] = self._in_module(module, module.path, name)
                self._depth -= 1
            found = self._visited[module.path, name]
        return found or self._submodule(module, name)

    def path_member(self, holder: Meaning, name: str) -> Meaning | None:
        """A member that a path goes on through. In Rust that is a module before a function of its name."""
        child = isinstance(holder, Module) and holder.family == "rust" and self._submodule(holder, name)
        return child or self._member(holder, name)

    def _locate(self, language: str, importer: str, module: str) -> Module | Namespace | None:
        """Except in Rust the importer is a folder and a slash, so that its files share their answers."""
        row = LANGUAGES[language]
        if row.modules in _OWN_LOCATORS:
            return _OWN_LOCATORS[row.modules](self._catalog, importer, module)
        return by_path.locate(self._catalog, row, importer, module)

    def _walk(self, module: Module, name: str) -> Meaning | None:
        """Partial answers depend on where a cycle was entered, so they end with the walk."""
        self._visited, self._depth = {}, 1
        found = self.exported(module, name)
        self._depth = 0
        return found

    def _in_module(self, module: Module, path: str, name: str) -> Meaning | None:
        file = self._catalog.outline(path)
        if file is None:
            return None
        is_default = file.row.exports_value and name == "default"
        held = self._catalog.entity(file, f"{file.default_export}.{name}") if file.default_export else None
        # JavaScript can export its top-level names too. Elsewhere they come second to the value's members.
        if held and module.family != "js":
            return held
        own_name = (is_default and file.default_export) or name
        entity = self._catalog.entity(file, own_name)
        if entity and not (entity.kind == "constant" and self._catalog.bindings(file, own_name)):
            return entity
        if file.row.modules == "dart":
            return self._in_any(file, REEXPORTED, name)
        if found := self.bound(file, own_name):
            return found
        # `module.exports` is both the default export and the holder of the named ones.
        return module if is_default else held

    def _member(self, holder: Meaning, name: str) -> Meaning | None:
        if isinstance(holder, Module):
            return self.exported(holder, name)
        if isinstance(holder, Entity):
            file = self._catalog.outline_of(holder)
            inner = self._catalog.entity(file, f"{holder.name}.{name}")
            # A file's imports are not kept apart by the inline module that they are in.
            is_reexport = inner is None and holder.kind == "module" and self._catalog.bindings(file, name)
            return self.exported(Module(file.row.family, file.path), name) if is_reexport else inner
        return None

    def _submodule(self, module: Module, name: str) -> Module | None:
        if module.folder is None:
            return None
        if name == "super" and module.family == "rust":
            return rust.module_at(self._catalog, folder_of(module.folder))
        module_at = rust.module_at if module.family == "rust" else python.module_at
        child = module_at(self._catalog, joined(module.folder, name))
        # Below a namespace package there may be another.
        return child if child.path or (module.path is None and module.family == "python") else None

    def _top_package(self, imported: Meaning, module: str) -> Meaning:
        """`import a.b.c` binds `a`."""
        if not isinstance(imported, Module) or imported.folder is None:
            return imported
        folder = joined(imported.folder, *[".."] * module.count("."))
        return python.module_at(self._catalog, folder)

    def _rust_path(self, file: Outline, segments: list[str]) -> Meaning:
        own = Module("rust", file.path)
        meaning = self._rust_path_start(file, segments[0]) or self.exported(own, segments[0])
        for position, segment in enumerate(segments[1:], start=2):
            step = self._member if position == len(segments) else self.path_member
            meaning = meaning and step(meaning, segment)
        return meaning or OUTSIDE

    def _rust_path_start(self, file: Outline, name: str) -> Module | Namespace | None:
        """A keyword, a child module or a crate of the workspace."""
        if name in _RUST_PATH_STARTS:
            return self._located("rust", file.path, name)
        own = self._located("rust", file.path, "self")
        child = self._submodule(own, name) if isinstance(own, Module) and name.islower() else None
        return child or self._located("rust", file.path, name)
