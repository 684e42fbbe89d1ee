"""What build files say about where a project starts and what others import it as."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from sg_ide.index.loose_json import parse_loose_json
from sg_ide.index.parsing.languages import LANGUAGES
from sg_ide.index.source import read_source

_FAMILIES = {name: row.family for row in LANGUAGES.values() for name in row.manifests.split()}
_NAME_LINES = {"go": r'(?m)^[ \t]*module[ \t]+"?([^\s"]+)', "dart": r"""(?m)^name:[ \t]*["']?(\w+)"""}
MAX_CONDITION_DEPTH = 8


class Manifest(NamedTuple):
    family: str = ""
    """Set if the file marks the root of a project."""
    name: str = ""
    """The Go module, npm or Dart package, or Rust crate."""
    entry: str = ""
    """The file that the package's name stands for."""
    aliases: dict[str, list[str]] = {}  # noqa: RUF012
    """A tsconfig's `paths`, or a package's `imports`."""
    exports: dict[str, list[str]] = {}  # noqa: RUF012
    """For each subpath of a package, its files under every condition."""
    libraries: list[str] = []  # noqa: RUF012
    """What a package depends on."""
    base_url: str = ""
    root_folders: list[str] = []  # noqa: RUF012
    extends: list[str] = []  # noqa: RUF012
    references: list[str] = []  # noqa: RUF012


def read_manifest(root: str, path: str) -> Manifest | None:
    """None for any other file. One that cannot be understood still marks a project."""
    name = path.rpartition("/")[2]
    if name.endswith(".json") and name != "package.json":
        text = read_source(root, path) or ""
        if name.startswith(("tsconfig", "jsconfig")) or '"compilerOptions"' in text:
            return _typescript_config(_json_object(text))
    family = _FAMILIES.get(name) or _FAMILIES.get("*." + name.rpartition(".")[2])
    if family not in ("js", "go", "rust", "dart"):
        return Manifest(family) if family else None
    text = read_source(root, path) or ""
    if family == "js":
        return _package(_json_object(text))
    if family in _NAME_LINES:
        module = re.search(_NAME_LINES[family], text)
        return Manifest(family, module[1] if module else "")
    cargo = _toml_table(text)
    crate = _text(cargo, "lib", "name") or _text(cargo, "package", "name")
    return Manifest(family, crate.replace("-", "_"), _text(cargo, "lib", "path"))


def _package(package: object) -> Manifest:
    exports = _value(package, "exports")
    if exports and not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
        exports = {".": exports}
    groups = (_value(package, key) for key in ("dependencies", "devDependencies", "peerDependencies"))
    return Manifest(
        "js",
        _text(package, "name"),
        next(filter(None, (_text(package, key) for key in ("source", "main", "module", "types"))), ""),
        aliases=_targets(_value(package, "imports")),
        exports=_targets(exports),
        libraries=sorted({name for group in groups if isinstance(group, dict) for name in group}),
    )


def _typescript_config(config: object) -> Manifest:
    return Manifest(
        aliases=_targets(_value(config, "compilerOptions", "paths")),
        base_url=_text(config, "compilerOptions", "baseUrl"),
        root_folders=list(_strings(_value(config, "compilerOptions", "rootDirs"))),
        extends=list(_strings(_value(config, "extends"))),
        references=list(_strings(_value(config, "references"))),
    )


def _targets(table: object) -> dict[str, list[str]]:
    return {key: list(_strings(value)) for key, value in table.items()} if isinstance(table, dict) else {}


def _strings(value: object, depth: int = 0) -> Iterator[str]:
    """Those in any nest of lists and conditions, in order."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict) and depth < MAX_CONDITION_DEPTH:
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner, depth + 1)


def _toml_table(text: str) -> object:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def _json_object(text: str) -> object:
    try:
        value = parse_loose_json(text)
        json.dumps(value, ensure_ascii=False).encode()  # Half a surrogate pair could not be stored.
    except (ValueError, RecursionError):
        return None
    return value


def _value(document: object, *keys: str) -> object:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def _text(document: object, *keys: str) -> str:
    return value if isinstance(value := _value(document, *keys), str) else ""
