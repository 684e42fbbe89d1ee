"""The rules in `.sg/rules/`. The hook imports this module, so it stays light."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.layers import Layer
from sg_ide.policy.front_matter import Page, read_page

RULES_FOLDER = "rules"
# A package has no block of its own, so its `rules.md` is one more rule for its paths.
PACKAGE_TEXT = "../rules.md"
# Files that come from editors name their paths in these ways.
PATH_KEYS = ("paths", "path", "globs", "glob", "applyto")


class Rule(NamedTuple):
    name: str
    source: str
    page: Page
    paths: tuple[str, ...]
    """From the project's root. With none, it holds everywhere."""
    editors: tuple[str, ...]
    """With none, it is for all."""

    def is_for(self, editor: str) -> bool:
        return not self.editors or editor in self.editors


def read_rules(layers: Iterable[Layer], texts_in: Callable[[Layer], Mapping[str, str]]) -> list[Rule]:
    """`texts_in` gives a layer's rule files by path in its folder. A later rule replaces its namesake."""
    rules: dict[str, Rule] = {}
    for layer in layers:
        for path, text in sorted(texts_in(layer).items()):
            name = path.removeprefix("../").rpartition(".")[0]
            if is_rule_file(path) and (text or path != PACKAGE_TEXT) and not layer.disables("rules", name):
                source = f"{layer.folder}/{RULES_FOLDER}/{path}".replace(f"{RULES_FOLDER}/../", "")
                rule = parse_rule(name, source, text)
                # Editors differ in whether they look into folders, so the name is flat.
                flat = "-".join(part.lstrip(".") for part in f"{layer.package}/{name}".split("/") if part)
                earlier = rules.pop(flat.lower(), None)
                if earlier and not earlier.source.lower().endswith(f"/{RULES_FOLDER}/{path.lower()}"):
                    raise SgError(f"{earlier.source} and {rule.source} would share a name.", "Rename one.")
                if (paths := layer.scope(rule.paths)) is not None and rule.page.body:
                    rules[flat.lower()] = rule._replace(name=flat, paths=paths)
    return list(rules.values())


def is_rule_file(path: str) -> bool:
    return path.lower().endswith((".md", ".mdc")) and path.lower() != "readme.md"


def parse_rule(name: str, source: str, text: str) -> Rule:
    page = read_page(source, text)
    paths = (
        () if page.is_true("alwaysApply") else tuple(glob for key in PATH_KEYS for glob in page.items(key))
    )
    return Rule(name, source, page, () if set(paths) <= {"**", "**/*"} else paths, editors_of(page, source))


def editors_of(page: Page, source: str) -> tuple[str, ...]:
    names = page.items("editors")
    if not names:
        return ()
    from sg_ide.policy.editor_names import editor_name

    try:
        return tuple(map(editor_name, names))
    except SgError as error:
        raise SgError(f"{source}: {error.cause}", error.fix) from error
