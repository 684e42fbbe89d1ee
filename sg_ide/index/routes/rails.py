"""Read Rails' `config/routes.rb`, where one word makes several routes and names their controller."""

import re
from typing import NamedTuple

from tree_sitter import Node

from sg_ide.index.routes.calls import Call, call_at, items, literal
from sg_ide.index.routes.facts import Endpoint, RouteFacts, Router
from sg_ide.index.routes.frameworks import ANY, METHODS
from sg_ide.index.routes.patterns import from_code, joined

ROUTES_FILE = re.compile(r"(?:^|/)config/routes(?:/.+)?\.rb$")
MAX_DEPTH = 60

# Each action's methods, whether it is for one member, and the end of its URL.
_ACTIONS = {
    "index": (["GET"], False, ""),
    "create": (["POST"], False, ""),
    "new": (["GET"], False, "new"),
    "edit": (["GET"], True, "edit"),
    "show": (["GET"], True, ""),
    "update": (["PATCH", "PUT"], True, ""),
    "destroy": (["DELETE"], True, ""),
}


class Nesting(NamedTuple):
    prefix: str = ""
    module: str = ""
    controller: str = ""
    member: str = ""
    collection: str = ""
    depth: int = 0


def rails_routes(root: Node) -> RouteFacts:
    facts = RouteFacts.empty()
    facts.routers.append(Router(is_app=True))
    _visit(root, Nesting(), facts.endpoints)
    return facts


def _visit(node: Node, at: Nesting, found: list[Endpoint]) -> None:
    if at.depth > MAX_DEPTH:
        return
    at, call = at._replace(depth=at.depth + 1), call_at(node)
    if call is None:
        for child in node.named_children:
            _visit(child, at, found)
        return
    if call.name.upper() in METHODS or call.name in ("match", "root"):
        found += _route(call, at)
    is_resource = call.name in ("resources", "resource")
    for inner in (
        [_resource(call, n, at, found) for n in _texts(call.arguments)]
        if is_resource
        else [_nested(call, at)]
    ):
        for block in call.inner:
            _visit(block, inner, found)


def _nested(call: Call, at: Nesting) -> Nesting:
    first = next(iter(_texts(call.arguments)), "")
    if call.name in ("namespace", "scope"):
        module = _option(call, "module", first if call.name == "namespace" else "")
        return at._replace(
            prefix=joined(at.prefix, _option(call, "path", first)),
            module=joined(at.module, module),
            controller=_option(call, "controller", at.controller),
        )
    if call.name == "controller":
        return at._replace(controller=first)
    return at._replace(prefix={"member": at.member, "collection": at.collection}.get(call.name, at.prefix))


def _resource(call: Call, name: str, at: Nesting, found: list[Endpoint]) -> Nesting:
    is_many, key = call.name == "resources", _option(call, "param", "id")
    collection = joined(at.prefix, _option(call, "path", name))
    member = joined(collection, f":{key}" * is_many)
    at = at._replace(
        prefix=joined(collection, f":{_singular(name)}_{key}" * is_many),
        module=joined(at.module, _option(call, "module", "")),
        controller=_option(call, "controller", name if is_many else _plural(name)),
        member=member,
        collection=collection,
    )
    only = _texts(items(call.keywords["only"])) if "only" in call.keywords else _ACTIONS
    left_out = [*_texts(items(call.keywords.get("except"))), *["index"] * (not is_many)]
    for action, (methods, is_member, end) in _ACTIONS.items():
        if action in only and action not in left_out:
            path = joined(member if is_member else collection, end)
            found.append(_endpoint(call, methods, path, at.module, f"{at.controller}#{action}"))
    return at


def _route(call: Call, at: Nesting) -> list[Endpoint]:
    paths, target = _texts(call.arguments[:1]), _option(call, "to", "")
    if call.name == "root":
        paths, target = [""], target or "".join(paths)
    elif not paths and call.keywords:  # `get "/a" => "b#c"`
        paths = list(call.keywords)[:1]
        target = _option(call, paths[0], "")
    via = [each.upper() for each in _texts(items(call.keywords.get("via")))]
    methods = [each for each in (*via, call.name.upper().replace("ROOT", "GET")) if each in METHODS] or [ANY]
    prefix = {"member": at.member, "collection": at.collection}.get(_option(call, "on", ""), at.prefix)
    endpoints = []
    for path in paths:
        folder, _, last = path.strip("/").rpartition("/")
        is_foreign = not target and ("to" in call.keywords or path in call.keywords)
        controller = _option(call, "controller", at.controller or folder)
        action = target if "#" in target else f"{controller}#{target or _option(call, 'action', last)}"
        endpoints += [
            _endpoint(call, methods, joined(prefix, each), at.module, "" if is_foreign else action)
            for each in _forms(path)
        ]
    return endpoints


def _forms(path: str) -> list[str]:
    """`/top(/:days)` is `/top` and `/top/:days`."""
    path = path.replace("(.:format)", "")
    shortest = re.sub(r"\(.*\)", "", path)
    parts = path.replace(")", "").split("(")
    return (
        [path]
        if path == shortest
        else list({shortest: 0} | {"".join(parts[:n]): 0 for n in range(2, len(parts) + 1)})
    )


def _endpoint(call: Call, methods: list[str], path: str, module: str, target: str) -> Endpoint:
    controller, _, action = target.partition("#")
    folders = (controller if controller.startswith("/") else joined(module, controller)).split("/")
    name = ".".join(each.title().replace("_", "") for each in folders if each) + "Controller"
    line = call.node.start_point[0] + 1
    return Endpoint(
        0,
        methods,
        from_code(path),
        line,
        line,
        [f"{name}.{action.replace('-', '_')}", name] if target else [],
    )


def _option(call: Call, name: str, default: str) -> str:
    text = literal(call.keywords.get(name), {})
    return default if text is None else text


def _texts(nodes: list[Node]) -> list[str]:
    return [text for node in nodes if (text := literal(node, {})) is not None]


def _singular(name: str) -> str:
    return re.sub(r"(?<=ss|ch|sh)es$|s$", "", re.sub(r"ies$", "y", name))


def _plural(name: str) -> str:
    return name if name.endswith("s") else re.sub(r"(?<=[^aeiou])y$", "ie", name) + "s"
