"""The entry point: what one file defines, uses and imports."""

import re

from sg_ide.index.facts import ParsedFile
from sg_ide.index.parsing.extract import extract
from sg_ide.index.parsing.languages import LANGUAGES, row_of
from sg_ide.index.parsing.markdown import markdown_sections

_CPP_IN_HEADER = (
    r"(?m)^[ \t]*(?:namespace\b|template ?<|class \w|(?:public|private|protected):|using \w|#include <\w+>)"
    r"|\bstd::"
)
_SCRIPT_OPENING = r"""(?im)^[ \t]*<script\b((?:"[^"]{0,500}"|'[^']{0,500}'|[^<>"']){0,1000}+)(?<!/)>"""


def parse_file(path: str, text: str) -> ParsedFile:
    """Lines in `text` end in a line feed. Raises `SgError` for a file too deep or too slow to parse."""
    row, text = row_of(path), text.removeprefix("\ufeff")
    if row.cut_by in ("headings", "lines"):
        return ParsedFile(markdown_sections(text) if row.cut_by == "headings" else [], [], [])
    language = row.name
    if row.cut_by == "scripts":
        language, text = _script_blocks(text)
    elif path.lower().endswith(".h") and re.search(_CPP_IN_HEADER, text):
        language = "cpp"
    return extract(LANGUAGES[language], text.encode(errors="replace"))


def _script_blocks(component: str) -> tuple[str, str]:
    """The language of a component's scripts, and the scripts alone, each still on its own lines."""
    opening_tag, closing_tag = re.compile(_SCRIPT_OPENING), re.compile(r"(?i)</script\s*>|\Z")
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
