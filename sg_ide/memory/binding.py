"""The constraints in force, for the hook: parsed once for each change to the file, and then stored."""

from collections.abc import Iterable
from functools import partial

from sg_ide.errors import SgError
from sg_ide.layers import Layer, known_layers
from sg_ide.memory.stored_parse import stored_parse
from sg_ide.repo import read_document

BindingRule = tuple[str, str, list[str], list[str]]
"""Its key, its whole text with its paths, its globs, and its `Constraint.enforced_check`."""


def binding_constraints(
    root: str, paths: Iterable[str] = (), *, may_store: bool = True
) -> tuple[list[BindingRule], list[str]]:
    """The confirmed rules, and what the user must be told about their files.

    The packages that hold `paths` count even if they are new since the last `wire` or `index`.
    """
    return constraints_in(known_layers(root, paths), may_store=may_store)


def constraints_in(layers: Iterable[Layer], *, may_store: bool = True) -> tuple[list[BindingRule], list[str]]:
    rules: dict[str, BindingRule] = {}
    problems: list[str] = []
    for layer in layers:
        is_main = layer == Layer(layer.root)
        try:
            text = read_document(layer.root, layer.constraints_path, allow_conflicts=True)
        except (SgError, OSError) as error:
            if is_main:
                raise
            text = None
            problems.append(f"In {layer.member}: {error}" if layer.member else str(error))
        if text:
            parse, variant = partial(_parse, layer), "" if is_main else repr(layer[1:])
            found, told = stored_parse(
                layer.root, layer.constraints_path, text, parse, may_store=may_store, variant=variant
            )
            rules |= {rule[0]: rule for rule in found}
            problems += told
    return list(rules.values()), problems


def _parse(layer: Layer, text: str) -> tuple[list[BindingRule], list[str]]:
    from sg_ide.memory.layer_parse import layer_constraints

    constraints, problems = layer_constraints(layer, text)
    rules = [
        (rule.key, rule.scoped_text, list(rule.paths), rule.enforced_check)
        for rule in constraints
        if rule.confirmed
    ]
    return rules, list(map(str, problems))
