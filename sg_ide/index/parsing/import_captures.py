"""Imports, from the captures of one match."""

import re
from collections.abc import Iterator

from sg_ide.index.facts import Import
from sg_ide.index.parsing.sites import CaptureSite
from sg_ide.index.parsing.spellings import unquoted

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_PATH_TOKEN = re.compile(r"[{},*]|[\w$#]+")
_MAX_SEGMENTS = 32


def read_imports(site: CaptureSite, source: bytes) -> Iterator[Import]:
    """A capture goes before the setting of the same name.

    `@import.module` is taken whole. `@import.path` ends in the member, and may branch: `a::{b, c as d}`.
    The setting `binds` says that, with no alias, the import binds its own name (`name`), the `first` or
    `last` part of its module, or nothing (`none`). `keyword` and `strip` are taken off the start of a
    path and of a module, and `wildcard` is another word for `*`.
    """
    parts, line = {key: site.setting(key, source) for key in site.settings}, site.node.start_point[0] + 1
    for capture, (node, *_) in site.captures.items():
        if capture.startswith("import."):
            parts[capture] = source[node.start_byte : node.end_byte].decode(errors="ignore")
    if "import.path" in parts:
        separator = parts.get("separator", ".")
        tree = parts["import.path"].removeprefix(parts.get("keyword", "")).replace("=>", " as ")
        for segments, alias in _branches(tree):
            if segments[-1] == parts.get("wildcard"):
                segments = [*segments[:-1], "*"]
            if "import.name" in parts:
                segments = [*segments, parts["import.name"]]
            module, name = separator.join(segments[:-1]), segments[-1]
            alias = alias or parts.get("import.alias") or ("" if name == "*" else name)
            yield Import(module, name, alias, line) if module else Import(name, "", alias, line)
        return
    module = unquoted(parts["import.module"]).lstrip(parts.get("strip", ""))
    if not module.startswith("."):
        module = parts.get("prefix", "") + module
    name = unquoted(parts.get("import.name", ""))
    bound = {
        "name": "" if name == "*" else name,
        "first": module.partition(".")[0],
        "last": re.sub(r"[./]v\d+$", "", module).rpartition("/")[2],
        "none": "",
    }
    yield Import(module, name, parts.get("import.alias") or bound[parts.get("binds", "name")], line)


def _branches(tree: str) -> Iterator[tuple[list[str], str]]:
    """The segments and the alias of each full path in the tree."""
    stems: list[list[str]] = [[]]
    segments: list[str] = []
    for token in [*_PATH_TOKEN.findall(_COMMENT.sub("", tree)), ","]:
        if token == "{":
            stems.append((stems[-1] + segments)[:_MAX_SEGMENTS])
        elif token not in (",", "}"):
            segments.append(token)
            continue
        elif segments:
            alias = ""
            if segments[-2:-1] == ["as"]:
                segments, alias = segments[:-2], segments[-1]
            if path := stems[-1] + ([] if segments == ["self"] else segments):
                yield path, alias
        if token == "}" and len(stems) > 1:
            stems.pop()
        segments = []
