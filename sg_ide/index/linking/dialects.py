"""How each language finds the meaning of a name."""

from typing import NamedTuple

NAMESAKE_CONSTRUCTOR = "(new)"
"""What a constructor that is named after its class is filed under, so that the name still means the class."""

# Where a file's top-level names live: in the file alone, or shared with other files.
IN_FILE, IN_FOLDER, IN_PACKAGE, IN_PROGRAM = "file", "folder", "package", "program"


class Dialect(NamedTuple):
    family: str
    """Names resolve only within a family."""
    namespace: str
    constructor: str = ""
    implicit_self: bool = False
    """Whether a bare name can be a member of the enclosing type."""
    open_types: bool = False
    """Whether other files can add members to a type."""
    loose: bool = False
    """Whether a name can be in scope with nothing in the file to say so, which makes it worth a guess."""


_JAVASCRIPT = Dialect("js", IN_FILE, "constructor", loose=True)
_JVM = Dialect("jvm", IN_PACKAGE, NAMESAKE_CONSTRUCTOR, implicit_self=True)
_C = Dialect("c", IN_PROGRAM, NAMESAKE_CONSTRUCTOR, implicit_self=True, open_types=True)

DIALECTS = {
    "python": Dialect("python", IN_FILE, "__init__", loose=True),
    **dict.fromkeys(("javascript", "typescript", "tsx", "vue", "svelte"), _JAVASCRIPT),
    "go": Dialect("go", IN_FOLDER, open_types=True),
    "rust": Dialect("rust", IN_FILE, open_types=True, loose=True),
    "java": _JVM,
    "kotlin": _JVM,
    "csharp": Dialect("csharp", IN_PACKAGE, NAMESAKE_CONSTRUCTOR, implicit_self=True, open_types=True),
    "c": _C,
    "cpp": _C,
    "ruby": Dialect("ruby", IN_PROGRAM, "initialize", implicit_self=True, open_types=True, loose=True),
    "php": Dialect("php", IN_PACKAGE, "__construct"),
    "swift": Dialect("swift", IN_PROGRAM, "init", implicit_self=True, open_types=True),
    "elixir": Dialect("elixir", IN_PROGRAM, implicit_self=True),
}
NO_DIALECT = Dialect("", IN_FILE)


def relatives_of(language: str) -> list[str]:
    """The languages whose code can call this one's."""
    family = DIALECTS.get(language, NO_DIALECT).family
    return [name for name, dialect in DIALECTS.items() if dialect.family == family]
