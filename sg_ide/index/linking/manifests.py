"""What build files say about where a project starts and what others import it as."""

import json
import re
from typing import Any, NamedTuple

from sg_ide.index.parsing.languages import LANGUAGES
from sg_ide.index.source import read_source

_FAMILIES = {name: row.family for row in LANGUAGES.values() for name in row.manifests.split()}
_JSON_NOISE = r'(?s)("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)'
_TRAILING_COMMA = r'("(?:[^"\\\n]|\\.)*+"?)|,(?=\s*+[\]}])'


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
    crate = _cargo_value(text, "lib", "name") or _cargo_value(text, "package", "name")
    return Manifest(family, crate.replace("-", "_"), _cargo_value(text, "lib", "path"))


def _typescript_config(config: dict[str, Any]) -> Manifest:
    options = _table(config, "compilerOptions")
    paths = {
        pattern: [target for target in targets if isinstance(target, str)]
        for pattern, targets in _table(options, "paths").items()
        if isinstance(targets, list)
    }
    return Manifest(extends=_text(config, "extends"), base_url=_text(options, "baseUrl"), paths=paths)


def _cargo_value(text: str, table: str, key: str) -> str:
    import tomllib

    try:
        return _text(_table(tomllib.loads(text), table), key)
    except (ValueError, RecursionError):
        return ""


def _json_object(text: str) -> dict[str, Any]:
    """TypeScript allows comments and trailing commas."""
    try:
        value = json.loads(re.sub(_TRAILING_COMMA, r"\1", re.sub(_JSON_NOISE, r"\1", text)))
        json.dumps(value, ensure_ascii=False).encode()  # Half a surrogate pair could not be stored.
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _table(table: dict[str, Any], key: str) -> dict[str, Any]:
    value = table.get(key)
    return value if isinstance(value, dict) else {}


def _text(table: dict[str, Any], key: str) -> str:
    value = table.get(key)
    return value if isinstance(value, str) else ""
