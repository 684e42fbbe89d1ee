"""Where Rust's paths start: `crate`, `super`, `self` and the workspace's crates."""

from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import Catalog, Module
from sg_ide.index.linking.paths import folder_of, joined, nearest, outward

_FOLDER_FILES = ("mod.rs", "lib.rs", "main.rs")
_CRATE_FOLDERS = ("tests", "examples", "benches")


def locate(catalog: Catalog, importer: str, module: str) -> Module | None:
    """`module` is the first segment of a path; the others are members of what this returns."""
    own = _module_of(importer)
    if module == "self":
        return own
    if module == "super":
        return module_at(catalog, folder_of(own.folder or ""))
    if module == "crate":
        return _crate_of(catalog, importer)
    manifests = catalog.declared("rust", keys.PUBLISHED, module, "")
    for manifest in nearest(manifests, importer, lambda manifest: manifest.path)[:1]:
        outline = catalog.outline(manifest.path)
        entry = (outline and outline.manifest and outline.manifest.entry) or "src/lib.rs"
        if path := catalog.first_file(joined(folder_of(manifest.path), entry)):
            return Module("rust", path, folder_of(path))
    return None


def module_at(catalog: Catalog, base: str) -> Module:
    path = catalog.first_file(f"{base}.rs", *(joined(base, name) for name in _FOLDER_FILES))
    return Module("rust", path, base)


def _module_of(path: str) -> Module:
    folder, _, name = path.rpartition("/")
    owns_folder = name in _FOLDER_FILES or _holds_crates(folder)
    return Module("rust", path, folder if owns_folder else path.removesuffix(".rs"))


def _holds_crates(folder: str) -> bool:
    """Whether each file directly in the folder is a crate of its own."""
    *above, name = folder.split("/")
    return (name in _CRATE_FOLDERS and "src" not in above) or (name == "bin" and above[-1:] == ["src"])


def _crate_of(catalog: Catalog, path: str) -> Module:
    folder = folder_of(path)
    if path.endswith("/main.rs") or _holds_crates(folder):
        return _module_of(path)
    for outer in outward(folder, "/"):
        if root := catalog.first_file(joined(outer, "lib.rs"), joined(outer, "main.rs")):
            return Module("rust", root, outer)
        if outer.rpartition("/")[2] == "src" or _holds_crates(outer):
            return Module("rust", None, outer)
    return Module("rust", None, folder)
