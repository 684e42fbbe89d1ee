"""What the calls and imports in one version of a file refer to, by every name that a rule could use."""

import re
import sys
from collections.abc import Iterator
from functools import cached_property

from sg_ide.checks.additions import Hit
from sg_ide.index.facts import NO_OWNER, Reference
from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import UNDECIDED, Catalog, Entity, Module, Namespace
from sg_ide.index.linking.outline import full_names, outline_of
from sg_ide.index.linking.overlay import OverlaidCatalog
from sg_ide.index.linking.paths import folder_of, joined
from sg_ide.index.linking.reference_groups import ReferenceGroup
from sg_ide.index.linking.resolver import Resolver
from sg_ide.index.linking.tables import INHERIT, UNIQUE, USE
from sg_ide.index.parsing.languages import language_of, row_of
from sg_ide.index.parsing.parse import parse_file

Name = tuple[str, ...]

# Built-in functions that rules often forbid, beyond those that the languages' rows list.
_BUILT_INS = ("eval", "exit", "quit", "breakpoint", "print", "panic", "system", "die", "gets", "sprintf")
# Before one of these, a name is still the built-in.
_GLOBAL_OBJECTS = ("builtins", "window", "globalThis", "global", "Kernel", "std", "_G", "Swift")
_FOLDER_FILES = ("__init__", "index", "mod", "lib", "init")
_SEPARATOR = r"(?:[?!&]?\.|::?|->)"


def name_parts(name: str) -> Name:
    """The same for `a.b`, `a::b`, `a->b`, `a/b` and `a\\b`."""
    return tuple(filter(None, re.split(r"[./\\:]|->", name.removeprefix("node:").removeprefix("package:"))))


class FileNames:
    """`catalog` describes the other files. Without one, names are followed only as far as this file shows."""

    def __init__(self, path: str, text: str, catalog: Catalog | None) -> None:
        self._lines = text.split("\n")
        self._parsed = parse_file(path, text)
        self._scopes = full_names(self._parsed.definitions, row_of(path).name)
        self._file = outline_of(path, row_of(path).name, self._parsed, self._scopes)
        self._resolver = Resolver(OverlaidCatalog(catalog, self._file))

    def calls_of(self, name: str) -> list[Hit]:
        wanted = name_parts(name.removesuffix("()").removesuffix("!" if self._is("rust") else ""))
        is_method = name.startswith(".")
        return [
            Hit(call.line)
            for call, target in self._calls
            if (
                call.name == wanted[-1] and call.qualifier
                if is_method
                else self._is_call(call, target, wanted)
            )
        ]

    def imports_of(self, module: str) -> list[Hit]:
        hits = [
            Hit(each.line, f"{self._absolute(each.module)} {each.name}")
            for each in self._parsed.imports
            if self._is_import(each.module, each.name, module)
        ]
        if hits or self._file.row.modules not in ("declared", "rust"):
            return hits
        # These can use a module by its full name, or after an import of all that is in a package.
        return [Hit(use.line) for use in self._parsed.references if self._names_module(use, module)]

    @cached_property
    def _calls(self) -> list[tuple[Reference, Entity | None]]:
        """Each with its definition, where that is in the repository and no guess."""
        calls = []
        for call in self._parsed.references:
            if call.kind not in (INHERIT, USE):
                scope = "" if call.owner == NO_OWNER else self._scopes[call.owner]
                group = ReferenceGroup(scope, call.kind, call.qualifier, call.name, [])
                found = self._resolver.resolve(self._file, group)
                is_sure = found and found.stage != UNIQUE and found.target is not UNDECIDED
                calls.append((call, found.target if found and is_sure else None))
        return calls

    def _is_call(self, call: Reference, target: Entity | None, wanted: Name) -> bool:
        written = (*name_parts(call.qualifier), *(name_parts(call.name) or [call.name]))
        names = [*self._through_imports(written, is_own=bool(target)), *self._of_definition(target)]
        if len(wanted) == 1:
            return self._is_bare_call(written, names, target, wanted[0])
        if any(name[-len(wanted) :] == wanted for name in names):
            return True
        if call.name != wanted[-1] or not call.qualifier:
            return False
        # The rule may spell a variable or a customary alias, as in `db.execute` and `np.load`.
        if self._is_standard(wanted[0]) and (wanted[0] in self._file.bindings or written[0] == "?"):
            return False
        spelled = rf"(?<!\w){_SEPARATOR.join(map(re.escape, wanted))}\b"
        return written[-len(wanted) :] == wanted or bool(re.search(spelled, self._lines[call.line - 1]))

    def _is_bare_call(self, written: Name, names: list[Name], target: Entity | None, wanted: str) -> bool:
        if not any(name[-1] == wanted for name in names):
            return False
        if wanted in _BUILT_INS or self._file.row.is_standard_global(wanted):
            is_global = (name[-1] == wanted and {*name[:-1]} <= {*_GLOBAL_OBJECTS} for name in names)
            return target is None and any(is_global)
        is_method = target.kind == "method" if target else len(written) > 1
        if not is_method or (not target and written[0] in self._file.bindings):
            return True
        # Where the project has a function of that name, a method that shares it is something else.
        declared = self._resolver.catalog.declared(self._file.row.family, keys.TOP_LEVEL, wanted, "")
        return not declared and wanted not in self._file.bindings

    def _through_imports(self, written: Name, *, is_own: bool) -> Iterator[Name]:
        """The name with its first part replaced by what the file imports under it."""
        head, *rest = written
        sources = self._file.bindings.get(head, [])
        for module, member in sources:
            start = name_parts(self._absolute(module))
            if self._is("python") and not member and start[:1] == (head,):
                start = (head,)
            yield (*start, *([] if member in ("", "default") else [member]), *rest) or written
            if member in ("", "default") and not rest:
                yield (*start, head)
        if not sources:
            yield written
            for module, _ in [] if is_own else self._file.bindings.get("*", []):
                yield (*name_parts(self._absolute(module)), *written)

    def _of_definition(self, target: Entity | None) -> Iterator[Name]:
        if target:
            package = self._resolver.catalog.outline_of(target).package
            for place in (_module_path(target.path), folder_of(target.path), package, target.path):
                yield name_parts(f"{place}.{target.name}")

    def _is_import(self, module: str, member: str, forbidden: str) -> bool:
        wanted, absolute = self._module_parts(forbidden), self._absolute(module)
        own = () if self._file.row.modules in ("js", "dotted") or member == "*" else name_parts(member)
        if absolute == module and (*self._module_parts(module), *own)[: len(wanted)] == wanted:
            return True
        if self._is("rust") and module.startswith("self::") and not member:
            return False  # `mod name;` declares the module.
        places = [*self._places(module, member), *([joined(absolute, *own)] if absolute != module else [])]
        homes = [*self._places(forbidden, "")] if not forbidden.startswith(".") else []
        return any(
            self._lies_in(place, forbidden) or any(f"{place}/".startswith(f"{home}/") for home in homes)
            for place in places
        )

    def _places(self, module: str, member: str) -> Iterator[str]:
        """The module's path in the repository. What it passes on from other modules does not count."""
        imports = self._resolver.names.imports
        whole = imports.imported(self._file, module, member)
        if isinstance(whole, Namespace):
            whole = self._resolver.names.follow(self._file, whole, [], UNIQUE).meaning
            if isinstance(whole, Entity) and whole is not UNDECIDED:
                yield _module_path(whole.path)
        holder = imports.imported(self._file, module, "")
        if isinstance(holder, Module) and holder.path:
            yield _module_path(holder.path)
        if isinstance(whole, Module) and whole.path and (whole.folder or "").endswith(f"/{member}"):
            yield _module_path(whole.path)
        if isinstance(holder, Namespace) and self._file.row.namespace == "folder":
            yield holder.prefix.strip("/")

    def _lies_in(self, place: str, forbidden: str) -> bool:
        """A path counts from any folder, and one word only from where the language's names start."""
        is_file = "/" in forbidden and language_of(forbidden)
        wanted = name_parts(_module_path(forbidden) if is_file else forbidden)
        wanted = wanted[wanted[0] == "crate" and len(wanted) > 1 :]
        parts = name_parts(place)
        roots = self._file.row.source_roots.split() if not self._is("js") else []
        return any(
            parts[at : at + len(wanted)] == wanted and (len(wanted) > 1 or at == 0 or parts[at - 1] in roots)
            for at in range(len(parts))
        )

    def _names_module(self, use: Reference, module: str) -> bool:
        written, wanted = (*name_parts(use.qualifier), use.name), name_parts(module)
        if self._is("rust") and written[0] in ("crate", "super"):
            return self._is_import("::".join(written[:-1]), "", module)
        if written[0] in self._file.members:
            return False
        names = self._through_imports(written, is_own=False)
        # After an import of everything, only a type's own name shows where it is from.
        return any(
            name[: len(wanted)] == wanted and len(name) > 1 and len(name) - len(written) < len(wanted)
            for name in names
        )

    def _module_parts(self, module: str) -> Name:
        """Where modules are paths, a dot is part of a name: `lodash.get` is not in `lodash`."""
        is_path = self._file.row.modules in ("js", "go", "include", "path", "folder")
        return tuple(module.removeprefix("node:").strip("/").split("/")) if is_path else name_parts(module)

    def _absolute(self, module: str) -> str:
        """A relative module as a path from the root."""
        if not module.startswith("."):
            return module
        if self._is("python"):
            name = module.lstrip(".")
            module = "../" * (len(module) - len(name) - 1) + name.replace(".", "/")
            return joined(folder_of(self._file.path), module)
        return _module_path(joined(folder_of(self._file.path), module))

    def _is(self, family: str) -> bool:
        return self._file.row.family == family

    def _is_standard(self, name: str) -> bool:
        is_library = self._is("python") and name in sys.stdlib_module_names
        return is_library or self._file.row.is_standard_global(name)


def _module_path(path: str) -> str:
    """Without an extension, and the folder for a file that stands for its folder."""
    stem = path.rpartition(".")[0] if row_of(path).family and "." in path else path
    folder, _, name = stem.rpartition("/")
    return folder if folder and name in _FOLDER_FILES and stem != path else stem
