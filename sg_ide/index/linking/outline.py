"""What a file offers to other files: its names, imports and base types, with no bodies and no lines."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from sg_ide.index.facts import NO_OWNER, TYPE_KINDS, Definition, Import, ParsedFile, SymbolKind
from sg_ide.index.linking.paths import dotted, folder_of
from sg_ide.index.linking.project_files import Manifest
from sg_ide.index.linking.tables import INHERIT
from sg_ide.index.parsing.languages import LANGUAGES, NAMESAKE_CONSTRUCTOR, LanguageRow, language_of
from sg_ide.index.roles import Role, role_of

MAX_OVERLOADS = 32
MAX_FULL_NAME = 500

# Of several definitions with one name, those of the earliest kind are what the name means.
_KINDS = (
    *("class", "struct", "enum", "function", "method"),
    *("trait", "interface", "module", "type", "constant"),
)
_HEADER_ENDINGS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp")


class Member(NamedTuple):
    kind: SymbolKind
    is_private: bool
    """Whether only its own file can name it."""
    positions: list[int]
    """Its definitions, of which overloads have several."""


class Outline(NamedTuple):
    path: str
    language: str
    role: Role
    package: str
    """As declared, with dots."""
    default_export: str
    members: dict[str, Member]
    """By full name, which unlike a symbol's qualified name includes the modules around it."""
    bases: dict[str, list[str]]
    bindings: dict[str, list[list[str]]]
    """For each imported name, its modules and their members. Under `*` are the imports of everything."""
    imports: list[list[str]]
    manifest: Manifest | None

    @property
    def row(self) -> LanguageRow:
        return LANGUAGES[self.language]

    @property
    def namespace(self) -> str:
        """What goes before its names to make them the same in every file."""
        if self.row.namespace == "folder":
            return folder_namespace(folder_of(self.path))
        return self.package if self.row.namespace == "package" else ""

    def pack(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    @classmethod
    def unpack(cls, packed: str) -> "Outline":
        outline = cls(*json.loads(packed))
        return outline._replace(
            members={name: Member._make(member) for name, member in outline.members.items()},
            manifest=outline.manifest and Manifest._make(outline.manifest),
        )


def outline_of(
    path: str, language: str, parsed: ParsedFile, names: list[str], manifest: Manifest | None = None
) -> Outline:
    """`names` are the `full_names` of the definitions."""
    row, role = LANGUAGES[language], role_of(path, language)
    # Nothing imports a script or a notebook, so other files' names are not guessed to mean theirs.
    role = "example" if role == "source" and not language_of(path) else role
    bases: dict[str, list[str]] = {}
    for reference in parsed.references:
        if reference.kind == INHERIT and reference.owner != NO_OWNER:
            bases.setdefault(names[reference.owner], []).append(dotted(reference.qualifier, reference.name))
    imports = list(_normalised_imports(parsed, row.name))
    bindings: dict[str, list[list[str]]] = {}
    for module, name, alias, _ in imports:
        if bound := alias or (name if name == "*" else ""):
            source = [module, "" if name == "*" else name]
            if source not in bindings.setdefault(bound, []):
                bindings[bound].append(source)
    members = _members(path, parsed.definitions, names, row)
    if row.namespace != "file":
        _drop_bare_namespaces(members, bases)
    return Outline(
        *(path, row.name, role, as_dotted(parsed.package), parsed.default_export),
        *(members, bases, bindings, [[each.module, each.name] for each in imports], manifest),
    )


def full_names(definitions: list[Definition], language: str) -> list[str]:
    has_namesakes = LANGUAGES[language].constructor == NAMESAKE_CONSTRUCTOR
    names: list[str] = []
    for definition in definitions:
        name = definition.qualified
        if definition.parent != NO_OWNER:
            parent = definitions[definition.parent]
            if name.startswith(f"{parent.qualified}."):
                name = names[definition.parent] + name[len(parent.qualified) :]
            elif parent.kind in ("module", "test"):
                name = f"{names[definition.parent]}.{name}"[-MAX_FULL_NAME:]
        if has_namesakes and definition.kind == "method":
            holder = name.rpartition(".")[0]
            if holder.rpartition(".")[2] == definition.name or definition.name == "constructor":
                name = f"{holder}.{NAMESAKE_CONSTRUCTOR}"
        names.append(name)
    return names


def folder_namespace(folder: str) -> str:
    return f"{folder}/"


def as_dotted(name: str) -> str:
    return name.replace("::", ".").replace("\\", ".").strip(".")


def _members(
    path: str, definitions: list[Definition], names: list[str], row: LanguageRow
) -> dict[str, Member]:
    hides_statics = row.family == "c" and not path.endswith(_HEADER_ENDINGS)
    members: dict[str, Member] = {}
    in_tests = set()
    for position, (definition, name) in enumerate(zip(definitions, names, strict=True)):
        kind = definition.kind
        if kind == "test" or definition.parent in in_tests:
            in_tests.add(position)
        if kind not in _KINDS:
            continue
        known = members.get(name)
        if known is None or _KINDS.index(kind) < _KINDS.index(known.kind):
            is_static = hides_statics and kind != "method" and definition.signature.startswith("static ")
            members[name] = Member(kind, is_static or position in in_tests, [position])
        elif kind == known.kind and kind not in TYPE_KINDS and len(known.positions) < MAX_OVERLOADS:
            known.positions.append(position)
    return members


def _drop_bare_namespaces(members: dict[str, Member], bases: dict[str, list[str]]) -> None:
    """A module that only wraps types is repeated in every file, and is nothing to link to."""
    holders = {name.rpartition(".")[0] for name, member in members.items() if member.kind not in TYPE_KINDS}
    wrappers = {name.rpartition(".")[0] for name in members} - holders - bases.keys()
    for name in wrappers:
        if name in members and members[name].kind == "module":
            del members[name]


def _normalised_imports(parsed: ParsedFile, language: str) -> Iterator[Import]:
    """The imports, as they would be written at the top of the file with every alias spelled out."""
    modules = [d for d in parsed.definitions if d.kind in ("module", "test")] if language == "rust" else []
    for each in parsed.imports:
        if language == "go" and each.alias:
            yield from (each._replace(alias=alias) for alias in _go_package_names(each))
        elif language == "rust" and each.module == f"self::{each.alias}":
            yield each._replace(alias="")  # `mod spawn;` must not hide `use spawn::spawn;`.
        elif language in ("c", "cpp") and each.name:
            continue  # Names are found whatever their namespace, so `using` adds nothing.
        elif each.module.startswith("super") and _is_in_inline_module(each.line, modules):
            outer = each.module.removeprefix("super").removeprefix("::")
            yield each._replace(module=outer if outer.startswith("super") else dotted("self", outer))
        else:
            yield each


def _is_in_inline_module(line: int, modules: list[Definition]) -> bool:
    return any(d.start_line <= line <= d.end_line and "mod " in d.signature for d in modules)


def _go_package_names(imported: Import) -> list[str]:
    """By convention `example.com/go-cart/v2` holds the package `cart`, and `api/v1` the package `v1`."""
    name = re.sub(r"^go-|[-.]go$|-", "", imported.alias)
    version = re.search(rf"/{re.escape(imported.alias)}/(v\d+)$", imported.module)
    return [name, version[1]] if version else [name]
