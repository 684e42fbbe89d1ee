"""The compiler settings that hold in a folder, through `extends` and `references`."""

from collections.abc import Iterator
from typing import NamedTuple

from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import Catalog
from sg_ide.index.linking.paths import folder_of, joined, nearest, outward
from sg_ide.index.linking.project_files import Manifest

MAX_CONFIGS = 16

_NAMES = ("tsconfig.json", "jsconfig.json", "tsconfig.app.json", "tsconfig.base.json")
_OWN_FOLDER = "${configDir}"


class Settings(NamedTuple):
    aliases: dict[str, list[str]]
    """With their targets from the root."""
    base_folder: str | None
    root_folders: list[str]


def settings_for(catalog: Catalog, folder: str) -> Iterator[Settings]:
    """Those of the nearest configuration files, and of the projects beside them that they refer to."""
    for outer in outward(folder, "/"):
        paths = [path for name in _NAMES if _config(catalog, path := joined(outer, name))]
        for config in filter(None, [_config(catalog, path) for path in paths]):
            referred = (_file(catalog, joined(outer, each)) for each in config.references[:MAX_CONFIGS])
            paths += [path for path in referred if path and folder_of(path) == outer and path not in paths]
        yield from (_settings(catalog, path) for path in paths)
        if paths:
            return


def package_folder(catalog: Catalog, name: str, importer: str) -> str | None:
    """Where the workspace has the package of that name."""
    published = [
        each.path for each in catalog.declared("js", keys.PUBLISHED, name, "") if each.role != "test"
    ]
    return folder_of(nearest(published, importer, str)[0]) if published else None


def _settings(catalog: Catalog, path: str) -> Settings:
    """An option replaces the one that it inherits, and is relative to the file that sets it."""
    chain = list(_chain(catalog, path, set()))

    def placed(folder: str, value: str) -> str:
        is_own = value.startswith(_OWN_FOLDER)
        return (
            joined(folder_of(path), "." + value.removeprefix(_OWN_FOLDER))
            if is_own
            else joined(folder, value)
        )

    base = next((placed(folder, config.base_url) for folder, config in chain if config.base_url), None)
    roots = next(([placed(f, root) for root in c.root_folders] for f, c in chain if c.root_folders), [])
    home, aliases = next(((folder, config.aliases) for folder, config in chain if config.aliases), ("", {}))
    start = home if base is None else base
    return Settings(
        {key: [placed(start, to) for to in targets] for key, targets in aliases.items()}, base, roots
    )


def _chain(catalog: Catalog, path: str | None, seen: set[str]) -> Iterator[tuple[str, Manifest]]:
    """The file and those that it extends, each after its folder. The one that wins goes first."""
    if path is None or path in seen or len(seen) >= MAX_CONFIGS or not (config := _config(catalog, path)):
        return
    seen.add(path)
    yield folder_of(path), config
    for base in reversed(config.extends):
        parts, length = base.split("/"), 2 if base.startswith("@") else 1
        package = None if base.startswith(".") else package_folder(catalog, "/".join(parts[:length]), path)
        target = joined(folder_of(path), base) if package is None else joined(package, *parts[length:])
        yield from _chain(catalog, _file(catalog, target), seen)


def _file(catalog: Catalog, base: str) -> str | None:
    return catalog.first_file(base, f"{base}.json", joined(base, "tsconfig.json"))


def _config(catalog: Catalog, path: str) -> Manifest | None:
    outline = catalog.outline(path)
    return outline and outline.manifest
