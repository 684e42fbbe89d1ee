"""Everything that parsing finds in a file, as text that can be read beside the file."""

import sys
from pathlib import Path

from sg_ide.index.facts import NO_OWNER
from sg_ide.index.parsing.parse import parse_file

_FOLDER = Path(__file__).parents[2] / "fixtures" / "languages"
FIXTURES = sorted(path for path in _FOLDER.glob("*.*") if path.suffix != ".outline")


def outline(path, text):
    parsed = parse_file(path, text)
    lines = [f"{key} {getattr(parsed, key)}" for key in ("package", "default_export") if getattr(parsed, key)]
    lines += [
        f"import {each.line}: {each.module} | {each.name} | {each.alias}".rstrip() for each in parsed.imports
    ]
    lines += _uses(parsed, NO_OWNER, "")
    indents = {NO_OWNER: ""}
    for position, each in enumerate(parsed.definitions):
        indent = indents[each.parent]
        indents[position] = indent + "    "
        lines.append(
            f"{indent}{each.kind} {each.qualified} {each.start_line}-{each.end_line}: {each.signature}"
        )
        lines += [f"{indent}  doc {each.doc}"] if each.doc else []
        lines += _uses(parsed, position, indent + "  ")
    return "".join(f"{line}\n" for line in lines)


def _uses(parsed, owner, indent):
    uses = [
        f"{each.kind} {each.qualifier}{'.' if each.qualifier else ''}{each.name}@{each.line}"
        for each in parsed.references
        if each.owner == owner
    ]
    return [indent + ", ".join(uses)] if uses else []


if __name__ == "__main__":
    print(outline(sys.argv[1], Path(sys.argv[1]).read_text(encoding="utf-8")), end="")
