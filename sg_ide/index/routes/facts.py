"""What one file says about routes. Prefixes and handlers in other files are followed later, in `table`."""

import json
from typing import NamedTuple

RouterName = int | str
"""A position in `RouteFacts.routers`, or else a dotted name or `module:member` that another file defines."""


class Router(NamedTuple):
    prefix: str = ""
    is_app: bool = False


class Endpoint(NamedTuple):
    router: RouterName
    methods: list[str]
    pattern: str
    line: int
    end_line: int
    handlers: list[str]
    """The names that may be its handler, the likeliest first. Empty for one that is written in place."""
    scope: str = ""
    hint: str = ""
    """How the handler's receiver was declared, which tells methods of one name apart."""


class Mount(NamedTuple):
    parent: RouterName
    child: RouterName
    replaces_prefix: bool = False


class RouteFacts(NamedTuple):
    routers: list[Router]
    endpoints: list[Endpoint]
    mounts: list[Mount]
    names: dict[str, RouterName]
    """The router of each variable, function and class that another file can name."""
    exported_methods: list[str]

    @classmethod
    def empty(cls) -> "RouteFacts":
        return cls([], [], [], {}, [])

    def pack(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    @classmethod
    def unpack(cls, packed: str) -> "RouteFacts":
        routers, endpoints, mounts, *rest = json.loads(packed)
        return cls(
            list(map(Router._make, routers)),
            list(map(Endpoint._make, endpoints)),
            list(map(Mount._make, mounts)),
            *rest,
        )
