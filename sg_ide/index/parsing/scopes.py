"""The stretches of a file that give names their meaning."""

from sg_ide.index.facts import CALLABLE_KINDS, NO_OWNER


class NameScope:
    """A definition, a closure, or a block that adds members to a type. It inherits from the one around it."""

    __slots__ = ("end", "has_symbols", "in_function", "kind", "outer", "owner", "prefix", "type", "variables")

    def __init__(self, outer: "NameScope | None", kind: str, end: int) -> None:
        self.outer = outer
        self.kind = kind
        self.end = end
        self.owner: int = outer.owner if outer else NO_OWNER
        self.prefix: str = outer.prefix if outer else ""
        """What qualifies the names defined here."""
        self.type: str = outer.type if outer else ""
        """The qualified name of the type that `self` is."""
        self.has_symbols: bool = outer.has_symbols if outer else True
        """False where what is defined is only a part of the owner."""
        is_function = kind in CALLABLE_KINDS or kind == "closure"
        self.in_function: bool = is_function or (outer is not None and outer.in_function)
        self.variables: dict[str, str | None] = {}
        """Each variable's type, empty if unknown. None for a name that is a symbol or an import."""

    @property
    def is_namespace(self) -> bool:
        """A module qualifies its functions, but not its types: `Class.method` has no namespace."""
        return self.kind == "module"

    def declaring(self, name: str) -> "NameScope | None":
        """The innermost scope in which the name is a variable."""
        scope: NameScope | None = self
        while scope is not None:
            if name in scope.variables:
                return None if scope.variables[name] is None else scope
            scope = scope.outer
        return None
