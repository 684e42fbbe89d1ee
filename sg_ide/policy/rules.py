"""The rules in `.sg/rules/`. The hook imports this module, so it stays light."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.layers import PRESETS_DIR, Layer
from sg_ide.members import below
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


def read_rules(
    layers: Iterable[Layer], texts_in: Callable[[Layer], Mapping[str, str]], problems: list[SgError]
) -> list[Rule]:
    """`texts_in` gives a layer's rule files by path in its folder. A later rule replaces its namesake."""
    rules: dict[str, Rule] = {}
    for layer in layers:
        for path, text in sorted(texts_in(layer).items()):
            name = path.removeprefix("../").rpartition(".")[0]
            if layer.disables("rules", name) or (path == PACKAGE_TEXT and not text):
                continue
            source = f"{layer.folder}/{RULES_FOLDER}/{path}".replace(f"{RULES_FOLDER}/../", "")
            source = below(layer.member, source)
            try:
                rule = parse_rule(flat_name(f"{layer.member}/{layer.package}/{name}"), source, text)
            except SgError as error:
                problems.append(error)
                continue
            earlier = rules.pop(rule.name.lower(), None)
            if earlier and PRESETS_DIR not in earlier.source and earlier.source != source:
                problems.append(SgError(f"{earlier.source} and {source} would share a name.", "Rename one."))
            if (paths := layer.scope(rule.paths)) is not None and rule.page.body:
                rules[rule.name.lower()] = rule._replace(paths=paths)
    return list(rules.values())


def flat_name(path: str) -> str:
    """Editors differ in whether they look into folders. Our rules block has the one name that is taken."""
    name = "-".join(part.lstrip(".") for part in path.split("/") if part)
    return f"{name}-rule" if name.lower() == "sg-ide" else name


def is_rule_file(path: str) -> bool:
    return path.lower().endswith((".md", ".mdc")) and path.lower() != "readme.md"


def parse_rule(name: str, source: str, text: str) -> Rule:
    page = read_page(source, text)
    for key in page.fields.keys() - {*PATH_KEYS, "editors", "description", "name", "alwaysapply"}:
        from sg_ide.policy.editor_names import suggestion

        # Other keys are harmless, but a slip in these would make the rule hold everywhere.
        if fix := suggestion(key, ("paths", "editors")):
            raise SgError(f"{source} has the unknown key {key!r}.", fix)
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
