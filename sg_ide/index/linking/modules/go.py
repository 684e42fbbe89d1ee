"""Go's import paths."""

from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import Catalog, Namespace
from sg_ide.index.linking.outline import folder_namespace
from sg_ide.index.linking.paths import folder_of, joined, nearest, outward


def locate(catalog: Catalog, importer: str, module: str) -> Namespace | None:
    for module_name in outward(module, "/"):
        if manifests := catalog.declared("go", keys.PUBLISHED, module_name, ""):
            root = folder_of(nearest(manifests, importer, lambda manifest: manifest.path)[0].path)
            return _package(joined(root, module[len(module_name) + 1 :]))
    if catalog.project_of("go", folder_of(importer)):
        return None
    # With no go.mod, the repository's own path is taken to be `host/owner/name`, or else one word.
    parts = module.split("/")
    inner = parts[3 if "." in parts[0] else 1 :]
    return _package(joined(catalog.member_of(importer), *inner)) if len(parts) > 1 else None


def _package(folder: str) -> Namespace:
    return Namespace("go", folder_namespace(folder))
