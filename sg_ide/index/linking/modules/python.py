"""Python's relative and absolute imports."""

import sys

from sg_ide.index.linking.catalog import Catalog, Module
from sg_ide.index.linking.modules.by_path import files_ending
from sg_ide.index.linking.paths import folder_of, joined, nearest
from sg_ide.index.parsing.languages import LANGUAGES


def locate(catalog: Catalog, importer: str, module: str) -> Module | None:
    relative = module.lstrip(".").replace(".", "/")
    if dots := len(module) - len(module.lstrip(".")):
        return module_at(catalog, joined(folder_of(importer), *[".."] * (dots - 1), relative))
    roots = [root for root, _ in files_ending(catalog, LANGUAGES["python"], relative)]
    top = relative.partition("/")[0]
    around = [root for root in roots if not root or importer.startswith(f"{root}/")]
    # A folder that is a package is not searched, so `json.py` in one does not hide the standard library's.
    around = [root for root in around if not _is_package(catalog, root)]
    if around and catalog.members:
        around = catalog.split_by_member(around, importer, str)[0]
    if around:
        return module_at(catalog, joined(max(around, key=len), relative))
    if top in sys.stdlib_module_names:
        return None
    installable = {root for root in roots if _is_installable(catalog, importer, root, relative)}
    own, others = catalog.split_by_member(sorted(installable), importer, str)
    closest = nearest(own or others, importer, lambda root: f"{root}/")
    return module_at(catalog, joined(closest[0], relative)) if len(closest) == 1 else None


def module_at(catalog: Catalog, base: str) -> Module:
    path = catalog.first_file(joined(base, "__init__.py"), f"{base}.py")
    return Module("python", path or catalog.first_file(joined(base, "__init__.pyi"), f"{base}.pyi"), base)


def _is_package(catalog: Catalog, folder: str) -> bool:
    return bool(folder) and catalog.outline(f"{folder}/__init__.py") is not None


def _is_installable(catalog: Catalog, importer: str, root: str, relative: str) -> bool:
    """Whether a folder that is not above the importer is likely to be on its search path."""
    if _is_package(catalog, root):
        return False
    top = relative.partition("/")[0]
    package = catalog.outline(joined(root, top, "__init__.py"))
    member = catalog.member_of(root)
    if member != catalog.member_of(importer) and root in (member, joined(member, "src")):
        # Another repository's `config.py` or `tests` is its own affair, unless it is built as a package.
        is_built = top == member.rpartition("/")[2] or catalog.project_of("python", root) is not None
        return package.role != "test" if package else is_built or top != relative
    if package is None:
        return root.rpartition("/")[2] in LANGUAGES["python"].source_roots.split()
    return package.role == "source" or root.partition("/")[0] == importer.partition("/")[0]
