"""The routers of one file, as they are found."""

from tree_sitter import Node

from sg_ide.index.facts import CALLABLE_KINDS, ParsedFile
from sg_ide.index.linking.outline import full_names
from sg_ide.index.routes.facts import Mount, RouteFacts, Router, RouterName


class FileRouters:
    def __init__(self, parsed: ParsedFile, language: str) -> None:
        self.facts = RouteFacts.empty()
        self.homes: dict[int, str] = {}
        """The function in which each router was made."""
        self._definitions = list(
            zip(parsed.definitions, full_names(parsed.definitions, language), strict=True)
        )

    def of_function(self, function: str) -> RouterName:
        if function not in self.facts.names:
            self.facts.names[function] = self.new()
        return self.facts.names[function]

    def new(self, prefix: str = "", *, is_app: bool = False) -> int:
        self.facts.routers.append(Router(prefix, is_app))
        return len(self.facts.routers) - 1

    def below(self, parent: RouterName | None, prefix: str) -> int:
        router = self.new(prefix, is_app=parent is None)
        if parent is not None:
            self.facts.mounts.append(Mount(parent, router))
        return router

    def owner(self, node: Node, kinds: frozenset[str] = CALLABLE_KINDS) -> str:
        line = node.start_point[0] + 1
        around = (
            name
            for d, name in reversed(self._definitions)
            if d.kind in kinds and d.start_line <= line <= d.end_line
        )
        return next(around, "")

    def finish(self) -> RouteFacts:
        """A function stands for the routers that it makes and does not mount, since it may return them."""
        mounted = {mount.child for mount in self.facts.mounts}
        for router, function in self.homes.items():
            if router not in mounted and function:
                self.facts.mounts.append(Mount(self.of_function(function), router))
        return self.facts
