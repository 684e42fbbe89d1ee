"""The text and the language of any indexed file, also where its name tells neither."""

import re

from sg_ide.index import notebooks
from sg_ide.index.parsing.languages import language_of
from sg_ide.index.source import MAX_FILE_BYTES, read_source

GENERATED_NOTE = "generated"
NOTEBOOK_NOTE = "a notebook's cells as text; neither text nor lines match the JSON on disk"

_EXTENSIONS = {
    "py": "python pypy uv",
    "sh": "sh bash dash ash ksh zsh bats",
    "js": "node nodejs zx",
    "ts": "deno bun tsx ts-node",
    "rb": "ruby jruby",
    "lua": "lua luajit",
    "exs": "elixir",
    "pl": "perl",
    "r": "rscript",
    "ps1": "pwsh",
    "mk": "make",
    "awk": "awk gawk",
    "tcl": "tclsh expect",
    "rs": "rust-script",
    "kts": "kotlin",
    "jl": "julia",
    **{name: name for name in ("php", "fish", "swift", "groovy", "scala", "dart", "java")},
}
_BY_PROGRAM = {program: extension for extension, names in _EXTENSIONS.items() for program in names.split()}
# Cut by lines, and masked as readily as any file is.
_ANY_OTHER = "conf"


def size_limit(path: str) -> int:
    """Most of a notebook is output."""
    return notebooks.MAX_NOTEBOOK_BYTES if notebooks.is_notebook(path) else MAX_FILE_BYTES


def read_indexed(root: str, path: str) -> str | None:
    """The text whose lines the index counts, before it is masked."""
    return indexed_text(path, read_source(root, path, size_limit(path)))


def indexed_text(path: str, saved: str | None) -> str | None:
    return notebooks.script_of(saved) if saved is not None and notebooks.is_notebook(path) else saved


def typed_path(path: str, text: str) -> str:
    """The path, with an extension that tells its language added if it has none. `text` is the indexed one."""
    if language_of(path):
        return path
    extension = notebooks.extension_of(text) if notebooks.is_notebook(path) else _script_extension(text)
    return f"{path}.{extension}"


def for_parser(path: str, text: str) -> tuple[str, str]:
    """The path and the text that the parser takes for an indexed text."""
    typed = typed_path(path, text)
    has_magics = notebooks.is_notebook(path) and typed.endswith(".py")
    return typed, notebooks.without_magics(text) if has_magics else text


def has_known_type(path: str) -> bool:
    return bool(language_of(path)) or notebooks.is_notebook(path)


def caveats_of(path: str, role: str = "") -> list[str]:
    """What a reader must be told wherever a place in the file is shown."""
    return [GENERATED_NOTE] * (role == "generated") + [NOTEBOOK_NOTE] * notebooks.is_notebook(path)


def noted(label: str, notes: list[str]) -> str:
    return f"{label} ({'; '.join(notes)})" if notes else label


def _script_extension(text: str) -> str:
    """By the last program that the first line names, as in `#!/usr/bin/env -S uv run python3`."""
    words = text[2:200].partition("\n")[0].lower().split() if text.startswith("#!") else []
    programs = (re.sub(r"[\d.]*(?:\.exe)?$", "", word.rpartition("/")[2]) for word in reversed(words))
    return next((_BY_PROGRAM[program] for program in programs if program in _BY_PROGRAM), _ANY_OTHER)
