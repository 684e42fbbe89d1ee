"""C's `#include` and Ruby's `require`, which load a file and bind no name."""

from sg_ide.index.linking.catalog import Catalog
from sg_ide.index.linking.modules.places import Module, files_ending
from sg_ide.index.linking.paths import folder_of, joined, nearest


def locate_header(catalog: Catalog, importer: str, module: str) -> Module | None:
    path = catalog.first_file(joined(folder_of(importer), module))
    headers = [] if path else [file.path for _, file in files_ending(catalog, "c", module)]
    return _module("c", [path] if path else nearest(headers, importer, str))


def locate_ruby_file(catalog: Catalog, importer: str, module: str) -> Module | None:
    module = module.removesuffix(".rb")
    if module.startswith("."):
        path = catalog.first_file(joined(folder_of(importer), f"{module}.rb"))
        return _module("ruby", [path] if path else [])
    on_load_path = [
        file.path
        for root, file in files_ending(catalog, "ruby", module)
        if root.rpartition("/")[2] in ("", "lib", "test", "spec")
    ]
    return _module("ruby", nearest(on_load_path, importer, str))


def _module(family: str, paths: list[str]) -> Module | None:
    return Module(family, paths[0]) if len(paths) == 1 else None
