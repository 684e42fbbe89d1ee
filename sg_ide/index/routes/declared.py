"""Follow a file's calls and decorators to its routers, its routes and what it mounts."""

import re
from typing import NamedTuple

from tree_sitter import Node

from sg_ide.index.facts import TYPE_KINDS, ParsedFile
from sg_ide.index.meaning.shapes import text_of
from sg_ide.index.routes import patterns
from sg_ide.index.routes.arguments import (
    after_receiver,
    handler_names,
    included_by,
    methods_in,
    operands,
    start_of,
)
from sg_ide.index.routes.calls import (
    CLOSURES,
    Call,
    call_at,
    dotted_name,
    items,
    literal,
    unknown,
)
from sg_ide.index.routes.facts import Endpoint, Mount, RouteFacts, RouterName
from sg_ide.index.routes.frameworks import METHODS, Framework
from sg_ide.index.routes.routers import FileRouters

MAX_DEPTH = 120

_ASSIGNMENTS = {
    *("assignment", "augmented_assignment", "assignment_expression", "variable_declarator"),
    *("short_var_declaration", "assignment_statement", "var_spec", "const_spec"),
    *("public_field_definition", "keyed_element"),
}
_FUNCTIONS = {"function_definition", "function_declaration", "method_declaration", "method_definition"}
_DEFAULT_EXPORT = "default"


class Scope(NamedTuple):
    routers: dict[str, RouterName]
    """By variable. Under the empty name is the router of the calls that have no receiver."""
    parameters: frozenset[str] = frozenset()
    variable: str = ""
    """The one that is being assigned."""
    depth: int = 0


def declared_routes(root: Node, parsed: ParsedFile, language: str, frameworks: list[Framework]) -> RouteFacts:
    routers = FileRouters(parsed, language)
    _Reader(routers, parsed, frameworks).visit(root, Scope({}))
    return routers.finish()


class _Reader:
    def __init__(self, routers: FileRouters, parsed: ParsedFile, frameworks: list[Framework]) -> None:
        self._routers = routers
        self._facts = routers.facts
        self._frameworks = frameworks
        self._imported = {each.alias for each in parsed.imports}
        self._constants: dict[str, str] = {}
        self._declarations: dict[str, str] = {}

    def visit(self, node: Node, scope: Scope) -> RouterName | None:
        """Returns the router that the expression gives, if it plainly gives one."""
        if scope.depth > MAX_DEPTH or not node.child_count:
            return scope.routers.get(dotted_name(node) or "?")
        scope = scope._replace(depth=scope.depth + 1)
        if call := call_at(node):
            return self._call(call, scope)
        if node.type in _ASSIGNMENTS or (
            node.type == "export_statement" and node.child_by_field_name("value")
        ):
            self._assignment(node, scope)
            return None
        if node.type in _FUNCTIONS or node.type in CLOSURES:
            scope = self._entered(node, scope)
        values = [self.visit(child, scope) for child in node.named_children]
        return values[0] if len(values) == 1 else scope.routers.get(dotted_name(node) or "?")

    def _entered(self, function: Node, scope: Scope) -> Scope:
        names = self._parameters(function)
        routers = {name: router for name, router in scope.routers.items() if name not in names}
        return Scope(routers, scope.parameters.union(names), "", scope.depth)

    def _parameters(self, function: Node) -> list[str]:
        names = []
        for field in ("parameters", "parameter", "receiver"):
            listed = function.child_by_field_name(field)
            for parameter in (listed.named_children or [listed]) if listed else ():
                text = start_of(parameter)
                names += re.findall(r"\w+", text)[:1]
                self._declarations |= dict.fromkeys(names[-1:], text)
        return names

    def _assignment(self, node: Node, scope: Scope) -> None:
        field = node.child_by_field_name
        target, value = field("left") or field("name"), field("right") or field("value")
        if value is None:
            return
        if node.type == "keyed_element":  # Go's `Server{router: chi.NewRouter()}`
            if (made := self.visit(value, scope)) is not None:
                self._facts.names[f".{dotted_name(field('key'))}"] = made
            return
        name = re.sub(r"^(?:module\.)?exports\.|,.*", "", start_of(target)) if target else _DEFAULT_EXPORT
        name = _DEFAULT_EXPORT if name == "module.exports" else name
        name = f"this.{name}" if node.type == "public_field_definition" else name
        single = value.named_children[0] if value.type == "expression_list" else value
        self._declarations[name] = start_of(single)
        if (text := literal(single, self._constants)) is not None:
            self._constants[name] = text
        router = self.visit(single, scope._replace(variable=name))
        if any(name == each.root_list for each in self._frameworks):
            router = self._variable_router(name, scope, is_app=True)
            self._mount_all(router, operands(single), scope)
        if router is not None:
            scope.routers[name] = router
            if not self._routers.owner(node) or "." in name:
                self._facts.names[name] = router

    def _call(self, call: Call, scope: Scope) -> RouterName | None:
        given = self.visit(call.receiver, scope) if call.receiver else scope.routers.get("")
        spellings = {call.name, f"{dotted_name(call.receiver)}.{call.name}"}
        for framework in self._frameworks:
            is_app = not spellings.isdisjoint(framework.apps.split())
            if is_app or call.name in framework.routers.split():
                router = self._routers.new(self._prefix(call, None), is_app=is_app)
                self._routers.homes[router] = self._routers.owner(call.node)
                return router
            if call.name in framework.groups.split() and (not call.is_decorator or self._is_on_class(call)):
                return self._nest(call, self._receiver(call, given, scope), framework, scope, is_group=True)
            if call.name in framework.mounts.split():
                return self._nest(call, self._receiver(call, given, scope), framework, scope, is_group=False)
            is_verb = call.name in framework.verbs or call.name in framework.resources.split()
            if is_verb and (router_name := self._route(call, given, framework, scope)) is not None:
                return router_name
        if call.name == "Methods" and given is not None and self._facts.endpoints:
            last = self._facts.endpoints[-1]
            self._facts.endpoints[-1] = last._replace(methods=methods_in(call.arguments) or last.methods)
        self._pass_on(call, scope)
        return given if call.receiver else None

    def _pass_on(self, call: Call, scope: Scope) -> None:
        """A function that is given a router adds its routes to that."""
        callee = dotted_name(call.node.child_by_field_name("function"))
        for argument in (*call.arguments, *call.keywords.values(), *call.inner):
            router = self.visit(argument, scope)
            if router is None and callee and dotted_name(argument) in scope.parameters:
                is_router = re.search(
                    r"(?i)rout|group|mux|engine|echo\b|app\b",
                    self._declarations[text_of(argument).lstrip("&")],
                )
                router = self._routers.of_function(self._routers.owner(call.node)) if is_router else None
            if router is not None and callee:
                self._facts.mounts.append(Mount(router, callee))

    def _route(
        self, call: Call, given: RouterName | None, framework: Framework, scope: Scope
    ) -> RouterName | None:
        """None if the call only has a route's name."""
        first = call.keyword("path value rule") or next(iter(call.arguments), None)
        paths = [text for each in items(first) if (text := literal(each, self._constants)) is not None]
        is_chained = given is not None and call.receiver is not None and not dotted_name(call.receiver)
        is_element = call.is_element
        if not paths and not (is_chained or is_element or (call.is_decorator and not framework.needs_slash)):
            return None
        arguments = call.arguments if is_chained and not paths else call.arguments[1:]
        handler = call.keyword("view_func view handler element component Component") or (
            arguments[min(framework.handler_at - 1, len(arguments) - 1) if framework.handler_at > 0 else -1]
            if arguments and not call.is_decorator and not is_element
            else None
        )
        method, _, rest = paths[0].partition(" ") if paths else ("", "", "")
        paths = [rest.strip()] if method in METHODS else paths or [""]
        is_unknown_client = (
            given is None
            and not re.search(framework.receivers, dotted_name(call.receiver))
            and not (handler and handler.type in CLOSURES)
        )
        if is_unknown_client or (framework.needs_slash and paths[0][:1] not in ("/", "", "*", "{")):
            return None
        if not (call.is_decorator or is_element) and (handler is None or literal(handler, {}) is not None):
            return None
        router = self._receiver(call, given, scope)
        spell = patterns.from_regex if call.name in ("re_path", "url") else patterns.from_code
        included = call_at(handler) if handler else None
        if included and included.name in framework.includes.split():
            self._mount_all(
                self._routers.below(router, spell(paths[0])), included_by(included, framework), scope
            )
            return router
        if call.name in framework.resources.split():
            paths = [paths[0], f"{paths[0]}/{{pk}}"]
        methods = [method] if method in METHODS else methods_in(items(call.keyword("methods method")))
        methods = methods or [framework.verbs.get(call.name, "ANY")]
        for path in paths if handler or not is_element else ():
            self._add_endpoint(call, router, methods, spell(path), handler)
        if call.inner:
            inner = self._routers.below(
                None if paths[0].startswith("/") else router, spell(paths[0]).removesuffix("{rest*}")
            )
            for child in call.inner:
                self.visit(child, scope._replace(routers={**scope.routers, "": inner}))
        return router

    def _add_endpoint(
        self, call: Call, router: RouterName, methods: list[str], pattern: str, handler: Node | None
    ) -> None:
        owner = self._routers.owner(call.node)
        names = [owner] if call.is_decorator else handler_names(handler, 0)
        holder = next((name.rpartition(".")[0] for name in names if "." in name), "")
        hint = f"{holder} {self._declarations.get(holder, '')}" if holder else ""
        first, last = call.node.start_point[0] + 1, call.node.end_point[0] + 1
        first = call.receiver.end_point[0] + 1 + (b"\n" in after_receiver(call)) if call.receiver else first
        is_nested = call.is_decorator and not self._is_on_symbol(call)
        if is_nested and call.node.parent and call.node.parent.parent:
            names, last = [], call.node.parent.parent.end_point[0] + 1
        self._facts.endpoints.append(Endpoint(router, methods, pattern, first, last, names, owner, hint))

    def _nest(
        self, call: Call, parent: RouterName, framework: Framework, scope: Scope, *, is_group: bool
    ) -> RouterName:
        first = next(iter(items(call.keyword("value path") or next(iter(call.arguments), None))), None)
        prefix = self._prefix(call, first)
        has_prefix_first = literal(first, self._constants) is not None
        if is_group and first and not has_prefix_first and first.type not in CLOSURES:
            prefix, has_prefix_first = unknown(first), True
        if call.is_decorator:
            self._facts.names[self._routers.owner(call.node, TYPE_KINDS)] = self._routers.new(
                prefix, is_app=True
            )
            return parent
        router = self._routers.below(parent, prefix)
        children = call.arguments[has_prefix_first:]
        self._mount_all(router, children, scope, replaces=framework.mount_replaces_prefix and bool(prefix))
        return router if is_group or not children else parent

    def _mount_all(
        self, parent: RouterName, children: list[Node], scope: Scope, *, replaces: bool = False
    ) -> None:
        inside = scope._replace(routers={**scope.routers, "": parent}, depth=scope.depth + 1)
        for child in children:
            if child.type in CLOSURES:
                entered = self._entered(child, inside)
                entered.routers.update(dict.fromkeys(self._parameters(child)[:1], parent))
                for part in child.named_children:
                    self.visit(part, entered)
            elif (router := self._mounted(child, inside)) not in (None, parent):
                self._facts.mounts.append(Mount(parent, router, replaces))

    def _mounted(self, node: Node, scope: Scope) -> RouterName | None:
        """The router of a variable, of `router.urls`, of a module, or of the function that is called."""
        if (router := self.visit(node, scope)) is not None:
            return router
        if call := call_at(node):
            if call.name in ("require", "import") and call.arguments:
                return f"{literal(call.arguments[0], {})}:{_DEFAULT_EXPORT}"
            return dotted_name(node.child_by_field_name("function")) or None
        if module := literal(node, self._constants):
            return next((f"{module}:{each.root_list}" for each in self._frameworks if each.root_list), None)
        name = dotted_name(node)
        return scope.routers.get(name.rpartition(".")[0] or "?", name or None)

    def _receiver(self, call: Call, given: RouterName | None, scope: Scope) -> RouterName:
        name = dotted_name(call.receiver)
        if given is not None:
            return given
        if call.is_decorator and not name:
            return self._facts.names.setdefault(
                self._routers.owner(call.node, TYPE_KINDS), self._routers.new(is_app=True)
            )
        if not call.receiver:
            is_root = not scope.variable or call.is_element
            return self._routers.new(is_app=True) if is_root else self._variable_router(scope.variable, scope)
        for spelling in (name, f".{name.partition('.')[2]}"):
            if spelling in self._facts.names:
                return self._facts.names[spelling]
        if name.partition(".")[0] in self._imported - scope.parameters:
            return name
        return self._routers.of_function(self._routers.owner(call.node) or _DEFAULT_EXPORT)

    def _variable_router(self, name: str, scope: Scope, *, is_app: bool = False) -> RouterName:
        if name not in scope.routers:
            is_app = is_app or any(name == each.root_list for each in self._frameworks)
            scope.routers[name] = self._facts.names[name] = self._routers.new(is_app=is_app)
        return scope.routers[name]

    def _prefix(self, call: Call, first: Node | None) -> str:
        given = call.keyword("prefix url_prefix")
        text = literal(given or first, self._constants)
        return patterns.from_code(unknown(given) if text is None and given else text or "")

    def _is_on_class(self, call: Call) -> bool:
        return bool(self._routers.owner(call.node, TYPE_KINDS)) and not self._routers.owner(call.node)

    def _is_on_symbol(self, call: Call) -> bool:
        """Python's functions inside functions are no symbols."""
        decorated = call.node.parent.parent if call.node.parent else None
        function = decorated.child_by_field_name("definition") if decorated else None
        name = dotted_name(function.child_by_field_name("name")) if function else ""
        return not name or self._routers.owner(call.node).rpartition(".")[2] == name
