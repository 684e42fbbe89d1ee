"""JavaScript's and TypeScript's relative imports, path aliases and workspace packages."""

import posixpath
import re
from collections.abc import Iterator

from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import Catalog, Module
from sg_ide.index.linking.modules import tsconfig
from sg_ide.index.linking.paths import folder_of, joined, outward
from sg_ide.index.linking.project_files import Manifest

_EXTENSIONS = (
    ".ts",
    ".js",
    ".tsx",
    ".jsx",
    ".mjs",
    ".cjs",
    ".mts",
    ".cts",
    ".vue",
    ".svelte",
    ".astro",
    ".d.ts",
)
_COMPILED_EXTENSIONS = (".js", ".jsx", ".mjs", ".cjs")
_BUILT_FILE = re.compile(
    r"(?:dist|build|lib|out)/(?:(?:esm?|cjs|commonjs|types|src)/)*(.+?)(?:\.d)?(?:\.[cm]?[jt]s)?"
)
_NODE_FOLDERS = ("assert", "dns", "fs", "path", "readline", "stream", "timers", "util")
# Bundlers and frameworks set these up in files that are programs, not data.
_CUSTOMARY_ALIASES = {
    "@": ("src", ""),
    "~": ("src", "app", ""),
    "$lib": ("src/lib",),
    "~~": ("",),
    "@@": ("",),
}


def locate(catalog: Catalog, importer: str, module: str) -> Module | None:
    module = module.partition("?")[0]
    for base in _bases(catalog, importer, module):
        if path := _file_at(catalog, base) or _entry_of(catalog, base):
            return Module("js", path)
    return None


def may_be_own(catalog: Catalog, importer: str, module: str) -> bool:
    """Whether an import that leads to no file still looks like one of the repository's, and not a library."""
    package, subpath = _split(module)
    if module.startswith(("./", "../", "@/", "~", "#")) or catalog.declared(
        "js", keys.PUBLISHED, package, ""
    ):
        return True
    manifests = [
        each for folder in outward(folder_of(importer), "/") if (each := _package_in(catalog, folder))
    ]
    if ":" in module or package in _NODE_FOLDERS or any(package in each.libraries for each in manifests):
        return False
    return module.startswith("$") or bool(manifests and (subpath or module.startswith("@")))


def _bases(catalog: Catalog, importer: str, module: str) -> Iterator[str]:
    folder = folder_of(importer)
    if module.partition("/")[0] in (".", ".."):
        yield (base := joined(folder, module))
        for settings in tsconfig.settings_for(catalog, folder):
            for root in (each for each in settings.root_folders if base.startswith(f"{each}/")):
                yield from (joined(other, base[len(root) + 1 :]) for other in settings.root_folders)
        return
    for settings in tsconfig.settings_for(catalog, folder):
        yield from _matching(settings.aliases, module)
        if settings.base_folder is not None:
            yield joined(settings.base_folder, module)
    project = catalog.project_folder("js", importer)
    if own := _package_in(catalog, project):
        yield from _sources(project, _matching(own.aliases, module))
    first, _, rest = module.partition("/")
    for source_folder in _CUSTOMARY_ALIASES.get(first, ()):
        yield joined(project, source_folder, rest)
    name, subpath = _split(module)
    if (home := tsconfig.package_folder(catalog, name, importer)) is not None:
        if package := _package_in(catalog, home):
            yield from _sources(home, _matching(package.exports, f"./{subpath}".rstrip("/")))
        yield from _sources(home, [subpath, joined("src", subpath)])


def _split(module: str) -> tuple[str, str]:
    """A package's name, and the path in it."""
    parts, length = module.split("/"), 2 if module.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def _matching(table: dict[str, list[str]], module: str) -> list[str]:
    """The targets of the exact key, or else of the pattern with the longest start."""
    if module in table:
        return table[module]
    for pattern in sorted(table, key=lambda pattern: (-pattern.find("*"), -len(pattern))):
        start, star, end = pattern.partition("*")
        if star and module.startswith(start) and module[len(start) :].endswith(end):
            return [to.replace("*", module[len(start) : len(module) - len(end)]) for to in table[pattern]]
    return []


def _sources(folder: str, targets: list[str]) -> Iterator[str]:
    """A package names its built files. What they are built from goes first."""
    paths = [joined("", target) for target in targets]
    for path in paths:
        if built := _BUILT_FILE.fullmatch(path):
            yield from (joined(folder, source, built[1]) for source in ("src", ""))
    yield from (joined(folder, path) for path in paths)


def _package_in(catalog: Catalog, folder: str) -> Manifest | None:
    outline = catalog.outline(joined(folder, "package.json"))
    return outline and outline.manifest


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
    package = _package_in(catalog, folder)
    bases = _sources(folder, [package.entry or "src/index", "src/index"]) if package else ()
    return next(filter(None, (_file_at(catalog, base) for base in bases)), None)
