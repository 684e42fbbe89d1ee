"""A Jupyter notebook as a script of its cells: code as it is, prose as comments, and no outputs."""

import json
import re
from typing import TYPE_CHECKING, Any

from sg_ide.masking import mask_secrets

if TYPE_CHECKING:
    from sg_ide.index.facts import Definition

MAX_NOTEBOOK_BYTES = 10_000_000
MAX_TITLE = 200

# By a kernel's language: the extension of its files, and how its comments start.
_KERNELS = {
    "python": ("py", "#"),
    "r": ("r", "#"),
    "julia": ("jl", "#"),
    "ruby": ("rb", "#"),
    "bash": ("sh", "#"),
    "powershell": ("ps1", "#"),
    "elixir": ("exs", "#"),
    "sql": ("sql", "--"),
    "javascript": ("js", "//"),
    "typescript": ("ts", "//"),
    "java": ("java", "//"),
    "go": ("go", "//"),
    "kotlin": ("kts", "//"),
    "scala": ("sc", "//"),
    "rust": ("rs", "//"),
    "c#": ("csx", "//"),
    "c++": ("cpp", "//"),
}
_OTHER_KERNEL = ("txt", "#")
_FIRST_LINE = r"\S+ A notebook in (\S+)\n"
_CELL = r"(\S+) %% cell (\d+)( \[prose\])?$"
_EMBEDDED = r"(data:[\w/+.-]{1,80};base64,)[A-Za-z0-9+/=]{40,}"
# IPython's own commands. A line that continues an expression has a space after its `%`, or starts with `!=`.
_MAGIC = r"(?m)^([ \t]*)(?:%%?[A-Za-z]|![^=\n]).*"


def is_notebook(path: str) -> bool:
    return path[-6:].lower() == ".ipynb"


def script_of(saved: str) -> str | None:
    """None unless the text is a notebook in format 4."""
    try:
        notebook = json.loads(saved)
    except (ValueError, RecursionError):
        return None
    cells = _at(notebook, "cells")
    if not isinstance(cells, list):
        return None
    kernel = _kernel_of(_at(notebook, "metadata"))
    comment = _KERNELS.get(kernel, _OTHER_KERNEL)[1]
    parts = [f"{comment} A notebook in {kernel}"]
    for number, cell in enumerate(cells, start=1):
        source = _source_of(cell)
        if source and _at(cell, "cell_type") == "code":
            source = re.sub(_MAGIC, lambda line: mask_secrets(line[0], "line.sh"), source)
            parts.append(f"{comment} %% cell {number}\n{source}")
        elif source:
            lines = (f"{comment} {line}".rstrip() for line in mask_secrets(source, "cell.md").split("\n"))
            parts.append("\n".join([f"{comment} %% cell {number} [prose]", *lines]))
    # JSON can spell half a character, which could not be stored.
    return "\n\n".join(parts).encode(errors="replace").decode() + "\n"


def extension_of(script: str) -> str:
    first = re.match(_FIRST_LINE, script)
    return _KERNELS.get(first[1] if first else "", _OTHER_KERNEL)[0]


def without_magics(script: str) -> str:
    """What a Python grammar can read, with every line where it was."""
    script = re.sub(r"(?m)^%%(?!time|capture|prun)\w+(?s:.*?)(?=^# %% cell |\Z)", _blanked, script)
    return re.sub(_MAGIC, r"\1pass", script)


def prose_sections(script: str) -> "list[Definition]":
    """One for each cell of prose, named by its first line."""
    from sg_ide.index.facts import Definition

    lines, sections = script.split("\n"), []
    for row, line in enumerate(lines):
        if (cell := re.match(_CELL, line)) and cell[3]:
            end = row + 1
            while end < len(lines) and lines[end].startswith(cell[1]):
                end += 1
            texts = (each.removeprefix(cell[1]).strip("# \t") for each in lines[row + 1 : end])
            title = next(filter(None, texts), "")[:MAX_TITLE] or f"cell {cell[2]}"
            sections.append(Definition(title, title, "section", row + 1, end, f"cell {cell[2]}: {title}"))
    return sections


def _blanked(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _kernel_of(metadata: Any) -> str:
    name = _at(_at(metadata, "language_info"), "name") or _at(_at(metadata, "kernelspec"), "language")
    word = re.match(r"[a-z+#]{1,20}", str(name).lower()) if name else None
    return word[0] if word else "python"


def _source_of(cell: Any) -> str:
    source = _at(cell, "source")
    text = "".join(part for part in (source if isinstance(source, list) else [source]) if type(part) is str)
    return re.sub(_EMBEDDED, r"\1…", text.replace("\r\n", "\n").replace("\r", "\n")).strip("\n").rstrip()


def _at(table: Any, key: str) -> Any:
    return table.get(key) if isinstance(table, dict) else None
