"""What build files say about where a project starts and what others import it as."""

import json
import re
from typing import NamedTuple

from sg_ide.index.loose_json import parse_loose_json
from sg_ide.index.parsing.languages import LANGUAGES
from sg_ide.index.source import read_source

_FAMILIES = {name: row.family for row in LANGUAGES.values() for name in row.manifests.split()}


class Manifest(NamedTuple):
    family: str = ""
    """Set if the file marks the root of a project."""
    name: str = ""
    """The Go module, npm package or Rust crate."""
    entry: str = ""
    """The file that the package's name stands for."""
    extends: str = ""
    base_url: str = ""
    paths: dict[str, list[str]] = {}  # noqa: RUF012
    """TypeScript's import aliases."""


def read_manifest(root: str, path: str) -> Manifest | None:
    """None for any other file. One that cannot be understood still marks a project."""
    name = path.rpartition("/")[2]
    if name.startswith(("tsconfig", "jsconfig")) and name.endswith(".json"):
        return _typescript_config(_json_object(read_source(root, path) or ""))
    family = _FAMILIES.get(name) or _FAMILIES.get("*." + name.rpartition(".")[2])
    if family not in ("js", "go", "rust"):
        return Manifest(family) if family else None
    text = read_source(root, path) or ""
    if family == "js":
        package = _json_object(text)
        return Manifest(family, _text(package, "name"), _text(package, "source") or _text(package, "main"))
    if family == "go":
        module = re.search(r'(?m)^[ \t]*module[ \t]+"?([^\s"]+)', text)
        return Manifest(family, module[1] if module else "")
    cargo = _toml_table(text)
    crate = _text(cargo, "lib", "name") or _text(cargo, "package", "name")
    return Manifest(family, crate.replace("-", "_"), _text(cargo, "lib", "path"))


def _typescript_config(config: object) -> Manifest:
    aliases = _value(config, "compilerOptions", "paths")
    paths = {
        pattern: [target for target in targets if isinstance(target, str)]
        for pattern, targets in (aliases.items() if isinstance(aliases, dict) else ())
        if isinstance(targets, list)
    }
    base_url = _text(config, "compilerOptions", "baseUrl")
    return Manifest(extends=_text(config, "extends"), base_url=base_url, paths=paths)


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
