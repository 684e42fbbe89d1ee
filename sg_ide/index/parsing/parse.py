"""The entry point: what one file defines, uses and imports."""

import re

from sg_ide.index.facts import ParsedFile
from sg_ide.index.parsing.extract import extract
from sg_ide.index.parsing.grammars import GRAMMARS
from sg_ide.index.parsing.languages import language_of
from sg_ide.index.parsing.markdown import markdown_sections

_CPP_IN_HEADER = (
    r"(?m)^[ \t]*(?:namespace\b|template ?<|class \w|(?:public|private|protected):|using \w|#include <\w+>)"
    r"|\bstd::"
)
_SCRIPT_OPENING = r"""(?im)^[ \t]*<script\b((?:"[^"]{0,500}"|'[^']{0,500}'|[^<>"']){0,1000}+)(?<!/)>"""


def parse_file(path: str, text: str) -> ParsedFile:
    """Lines in `text` end in a line feed. Raises `SgError` for a file too deep or too slow to parse."""
    language = language_of(path)
    if language == "markdown":
        return ParsedFile(markdown_sections(text), [], [])
    if language in ("vue", "svelte"):
        language, text = _script_blocks(text)
    elif language == "c" and path.lower().endswith(".h") and re.search(_CPP_IN_HEADER, text):
        language = "cpp"
    if language not in GRAMMARS:
        return ParsedFile([], [], [])
    return extract(GRAMMARS[language], text.removeprefix("\ufeff").encode(errors="replace"))


def _script_blocks(component: str) -> tuple[str, str]:
    """The language of a component's scripts, and the scripts alone, each still on its own lines."""
    opening_tag, closing_tag = re.compile(_SCRIPT_OPENING), re.compile(r"(?i)</script\s*>|\Z")
    component = component.removeprefix("\ufeff")
    language, pieces, position = "javascript", [], 0
    while (opening := opening_tag.search(component, position)) and (
        closing := closing_tag.search(component, opening.end())
    ):
        pieces += [
            "\n" * component.count("\n", position, opening.end()),
            component[opening.end() : closing.start()],
        ]
        position = closing.start()
        if typed := re.search(r"""\blang=["']?(tsx|ts|typescript)\b""", opening[1]):
            language = "tsx" if typed[1] == "tsx" else "typescript"
    return language, "".join(pieces)
