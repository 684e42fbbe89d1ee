"""JavaScript's and TypeScript's relative imports, path aliases and workspace packages."""

import posixpath
from collections.abc import Iterator

from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import Catalog, Module
from sg_ide.index.linking.paths import folder_of, joined, nearest, outward
from sg_ide.index.linking.project_files import Manifest

MAX_EXTENDED_CONFIGS = 4

_EXTENSIONS = (".ts", ".js", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".vue", ".svelte", ".d.ts")
_COMPILED_EXTENSIONS = (".js", ".jsx", ".mjs", ".cjs")
_CONFIG_NAMES = ("tsconfig.json", "jsconfig.json", "tsconfig.app.json")
# Bundlers and frameworks set these up in files that are programs, not data.
_CUSTOMARY_ALIASES = {"@": ("src", ""), "~": ("src", "app", ""), "$lib": ("src/lib",)}


def locate(catalog: Catalog, importer: str, module: str) -> Module | None:
    folder = folder_of(importer)
    is_relative = module.partition("/")[0] in (".", "..")
    for base in [joined(folder, module)] if is_relative else _bases(catalog, importer, module):
        if path := _file_at(catalog, base) or _entry_of(catalog, base):
            return Module("js", path)
    return None


def _bases(catalog: Catalog, importer: str, module: str) -> Iterator[str]:
    for folder, config in _configs(catalog, folder_of(importer)):
        for pattern, targets in sorted(config.paths.items(), key=lambda alias: -len(alias[0])):
            start, star, end = pattern.partition("*")
            if module == pattern or (star and module.startswith(start) and module.endswith(end)):
                middle = module[len(start) : len(module) - len(end)]
                yield from (joined(folder, config.base_url, to.replace("*", middle)) for to in targets)
        if config.base_url:
            yield joined(folder, config.base_url, module)
    first, _, rest = module.partition("/")
    for source_folder in _CUSTOMARY_ALIASES.get(first, ()):
        yield joined(catalog.project_folder("js", importer), source_folder, rest)
    parts = module.split("/")
    length = 2 if module.startswith("@") else 1
    published = catalog.declared("js", keys.PUBLISHED, "/".join(parts[:length]), "")
    packages = [each.path for each in published if each.role != "test"]
    for manifest in nearest(packages, importer, str)[:1]:
        yield joined(folder_of(manifest), *parts[length:])
        yield joined(folder_of(manifest), "src", *parts[length:])


def _configs(catalog: Catalog, folder: str) -> Iterator[tuple[str, Manifest]]:
    """The nearest compiler settings and those that they extend, each after its folder."""
    for outer in outward(folder, "/"):
        paths = [path for name in _CONFIG_NAMES if catalog.outline(path := joined(outer, name))]
        for path in paths:
            for _ in range(MAX_EXTENDED_CONFIGS):
                outline = catalog.outline(path)
                if outline is None or outline.manifest is None:
                    break
                yield folder_of(path), outline.manifest
                path = joined(folder_of(path), outline.manifest.extends.removesuffix(".json") + ".json")
        if paths:
            return


def _file_at(catalog: Catalog, base: str) -> str | None:
    stem, extension = posixpath.splitext(base)
    if extension in _EXTENSIONS and catalog.outline(base):
        return base
    # TypeScript imports `./cart.ts` as `./cart.js`.
    stem = stem if extension in _COMPILED_EXTENSIONS else base
    return catalog.first_file(*(stem + ending for ending in _EXTENSIONS))


def _entry_of(catalog: Catalog, folder: str) -> str | None:
    if path := _file_at(catalog, joined(folder, "index")):
        return path
    package = catalog.outline(joined(folder, "package.json"))
    if package is None or package.manifest is None:
        return None
    entry = package.manifest.entry and _file_at(catalog, joined(folder, package.manifest.entry))
    return entry or _file_at(catalog, joined(folder, "src/index"))
