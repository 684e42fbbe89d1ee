"""Dart's imports: `package:shop/cart.dart` is in the `lib` of the package `shop`, and others are relative."""

from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import Catalog, Module
from sg_ide.index.linking.paths import folder_of, joined, nearest


def locate(catalog: Catalog, importer: str, module: str) -> Module | None:
    folder = folder_of(importer)
    if module.startswith("package:"):
        package, _, module = module.removeprefix("package:").partition("/")
        manifests = catalog.declared("dart", keys.PUBLISHED, package, "")
        if not manifests:
            return None
        folder = joined(
            folder_of(nearest(manifests, importer, lambda manifest: manifest.path)[0].path), "lib"
        )
    path = catalog.first_file(joined(folder, module))
    return Module("dart", path) if path else None
