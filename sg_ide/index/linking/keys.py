"""The keys by which files are looked up, and which of them a change to a file affects.

Linking a file records the key of every lookup, the failed ones too. After a change only the files that
recorded an affected key are linked again, which gives the same edges as linking all of them.
"""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from sg_ide.index.facts import SymbolKind
from sg_ide.index.linking.outline import Outline
from sg_ide.index.linking.paths import dotted, folder_of
from sg_ide.index.parsing.languages import LanguageRow, language_of
from sg_ide.index.roles import Role

# What can be found without knowing its file.
SHARED, METHOD, TOP_LEVEL, INNER, FILE_ENDING, PROJECT, PUBLISHED = "=", ".", ":", ">", "/", "^", "@"

WHOLE_FILE = ""
"""As a name in a file: that it exists, and what it says about itself."""


class Declaration(NamedTuple):
    path: str
    name: str
    kind: SymbolKind | None
    role: Role


def key_in_file(path: str, name: str) -> str:
    return f"{path}\n{name}"


def declaration_key(family: str, category: str, name: str) -> str:
    return f"{family}{category}{name}"


def tokens_of(keys: Iterable[str]) -> list[str]:
    """Each key as one word for the full-text table. A collision only links a file needlessly."""
    return list(map(hex, sorted(map(zlib.crc32, map(str.encode, keys)))))


def declarations_of(outline: Outline | None) -> set[tuple[str, Declaration]]:
    if outline is None:
        return set()
    path, row, manifest = outline.path, outline.row, outline.manifest
    found: list[tuple[str, str, str, str, SymbolKind | None]]
    found = [(row.family, FILE_ENDING, ending, "", None) for ending in _endings(outline)]
    if manifest and manifest.family:
        found.append((manifest.family, PROJECT, folder_of(path), manifest.name, None))
        if manifest.name:
            found.append((manifest.family, PUBLISHED, manifest.name, manifest.name, None))
    namespace = outline.namespace
    for name, (kind, is_private, _) in outline.members.items():
        holder, _, last = name.rpartition(".")
        if is_private or (outline.role == "test" and kind == "method" and last.startswith("test")):
            continue
        is_at_top = not holder or (holder in outline.members and outline.members[holder].kind == "module")
        if row.namespace != "file" or (row.open_types and holder and holder not in outline.members):
            found.append((row.family, SHARED, dotted(namespace, name), name, kind))
        if kind == "method" or (kind == "function" and holder and row.implicit_self):
            found.append((row.family, METHOD, last, name, kind))
        elif row.guesses_globals and kind != "constant" and (is_at_top or row.namespace != "file"):
            found.append((row.family, TOP_LEVEL, last, name, kind))
        elif kind == "function" and outline.role == "source":
            found.append((row.family, INNER, last, name, kind))
    return {
        (declaration_key(family, category, key), Declaration(path, name, kind, outline.role))
        for family, category, key, name, kind in found
    }


def changed_keys_in_file(before: Outline | None, after: Outline | None) -> set[str]:
    old, new = _answers(before), _answers(after)
    return {key for key in old.keys() | new.keys() if old.get(key) != new.get(key)}


def _answers(outline: Outline | None) -> dict[str, object]:
    """What each lookup in the file gives. Positions are left out: edges follow a symbol that moves."""
    if outline is None:
        return {}
    answers: dict[str, object] = {
        key_in_file(outline.path, WHOLE_FILE): (outline.package, outline.default_export, outline.manifest)
    }
    for name in (outline.members.keys() | outline.bindings.keys() | outline.bases.keys()) - {WHOLE_FILE}:
        member = outline.members.get(name)
        shape = member and (member.kind, member.is_private, len(member.positions))
        answers[key_in_file(outline.path, name)] = shape, outline.bindings.get(name), outline.bases.get(name)
    return answers


def _endings(outline: Outline) -> set[str]:
    """The last one and two parts of the path by which it is imported."""
    if not outline.row.family or outline.row.modules not in ("dotted", "path", "include", "python"):
        return set()
    if outline.row.modules != "include" and not language_of(outline.path):
        return set()
    path = module_path(outline.row, outline.path)
    return {ending_of(path), path.rpartition("/")[2]}


def module_path(row: LanguageRow, path: str) -> str:
    return path if row.modules == "include" else path.rpartition(".")[0].removesuffix(f"/{row.folder_file}")


def ending_of(path: str) -> str:
    return "/".join(path.split("/")[-2:])
