"""The constraints of all the layers: presets, the root and packages."""

import os
from typing import NamedTuple

from sg_ide.config import CONFIG_PATH
from sg_ide.errors import SgError
from sg_ide.layers import Layer, all_layers, member_layers
from sg_ide.memory.constraints import find_constraint
from sg_ide.memory.constraints_parser import Constraint
from sg_ide.memory.layer_parse import layer_constraints
from sg_ide.repo import read_document


class LayerConstraints(NamedTuple):
    layer: Layer
    constraints: list[Constraint]
    problems: list[SgError]


def every_layers_constraints(root: str) -> list[LayerConstraints]:
    texts = {
        each: read_document(each.root, each.constraints_path, allow_conflicts=True)
        for each in (*all_layers(root), *member_layers(root, (), only_holding=False))
    }
    return [LayerConstraints(layer, *layer_constraints(layer, text or "")) for layer, text in texts.items()]


def folder_with(root: str, reference: str) -> str:
    """The root or the package whose file has this constraint."""
    layers = {rule: layer for layer, rules, _ in every_layers_constraints(root) for rule in rules}
    rule = find_constraint(list(layers), reference)
    layer = layers[rule]
    if layer.is_preset:
        fix = f'Put `disable = ["constraints/{rule.id}"]` under its [[extends]] in {CONFIG_PATH}.'
        raise SgError(f"That constraint is from the preset in {layer.folder}.", fix)
    return os.path.normpath(os.path.join(layer.root, layer.package))
