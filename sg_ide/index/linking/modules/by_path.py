"""Imports that spell a file's path: C's `#include`, Ruby's `require`, and a new language's by default."""

from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import Catalog, Module, Namespace
from sg_ide.index.linking.outline import folder_namespace
from sg_ide.index.linking.paths import folder_of, joined, nearest
from sg_ide.index.parsing.languages import LanguageRow


def locate(catalog: Catalog, row: LanguageRow, importer: str, module: str) -> Module | Namespace | None:
    is_header, is_relative = row.modules == "include", module.startswith(".")
    if row.modules == "folder":
        folder = joined(folder_of(importer), module)
        return Namespace(row.family, folder_namespace(folder)) if is_relative else None
    extension = "" if is_header else f".{row.extensions.split()[0]}"
    is_dotted = row.modules == "dotted" and not is_relative
    module = module.replace(".", "/") if is_dotted else module.removesuffix(extension)
    if is_header or is_relative:
        beside = catalog.first_file(joined(folder_of(importer), module + extension))
        if beside or not is_header:
            return Module(row.family, beside) if beside else None
    # One word is often a library's name, but `a.b` seldom matches a path by chance.
    may_be_anywhere = is_header or (is_dotted and "/" in module)
    paths = [
        path
        for root, path in files_ending(catalog, row, module)
        if may_be_anywhere
        or root in catalog.members
        or root.rpartition("/")[2] in ("", *row.source_roots.split())
    ]
    own, others = catalog.split_by_member(paths, importer, str)
    closest = nearest(own or others, importer, str)
    return Module(row.family, closest[0]) if len(closest) == 1 else None


def files_ending(catalog: Catalog, row: LanguageRow, ending: str) -> list[tuple[str, str]]:
    """The files that could be imported as `ending`, each after the folder that would have to be searched."""
    found = []
    for file in catalog.declared(row.family, keys.FILE_ENDING, keys.ending_of(ending), ""):
        path = f"/{keys.module_path(row, file.path)}"
        if path.endswith(f"/{ending}"):
            found.append((path[1 : -len(ending) - 1], file.path))
    return found
