"""What one file defines, uses and imports, from one pass over what its language's query finds."""

import re
from operator import itemgetter

from sg_ide.index.facts import Import, ParsedFile
from sg_ide.index.parsing.components import component_code
from sg_ide.index.parsing.definitions import Definitions
from sg_ide.index.parsing.headers import Header, Headers
from sg_ide.index.parsing.import_captures import read_imports
from sg_ide.index.parsing.languages import LANGUAGES, LanguageRow, row_of
from sg_ide.index.parsing.markdown_sections import markdown_sections
from sg_ide.index.parsing.parts import find_parts
from sg_ide.index.parsing.references import References
from sg_ide.index.parsing.scopes import NameScope
from sg_ide.index.parsing.sites import DEFINITIONS, REFERENCES, CaptureSite, find_sites, spelling
from sg_ide.index.parsing.syntax import find_matches

_CPP_IN_HEADER = (
    r"(?m)^[ \t]*(?:namespace\b|template ?<|class \w|(?:public|private|protected):|using \w|#include <\w+>)"
    r"|\bstd::"
)

OrderedSite = tuple[tuple[int, int], CaptureSite, Header | None]
"""When a site takes effect, the site, and its header if it is a definition."""


def parse_file(path: str, text: str) -> ParsedFile:
    """Lines in `text` end in a line feed. Raises `SgError` for a file too deep or too slow to parse."""
    row, text = row_of(path), text.removeprefix("\ufeff")
    if row.cut_by in ("headings", "lines"):
        parsed = ParsedFile(markdown_sections(text) if row.cut_by == "headings" else [], [], [])
    else:
        parsed = _extract(*code_of(path, text))
    parsed.definitions.extend(find_parts(path, text, parsed.definitions))
    return parsed


def code_of(path: str, text: str) -> tuple[LanguageRow, bytes]:
    """The language whose grammar reads the file, and what it reads."""
    language = row_of(path).name
    if row_of(path).cut_by == "scripts":
        language, text = component_code(language, text)
    elif path.lower().endswith(".h") and re.search(_CPP_IN_HEADER, text):
        language = "cpp"
    return LANGUAGES[language], text.encode(errors="replace")


def _extract(language: LanguageRow, source: bytes) -> ParsedFile:
    headers = Headers(language, source)
    definitions = Definitions(language, source, headers)
    references = References(language, source)
    imports: list[Import] = []
    file_facts: dict[str, str] = {}
    scope = NameScope(None, "file", len(source))

    sites = find_sites(language.name, find_matches(language, source))
    for (position, _), site, header in _in_order(sites, headers):
        while position >= scope.end and scope.outer:
            scope = scope.outer
        role = site.role
        if role in REFERENCES:
            references.add(site, scope)
        elif role in ("local", "field"):
            references.declare(site, scope)
        elif header:
            scope = definitions.enter(site, header, scope)
        elif role in ("closure", "opaque"):
            scope = NameScope(scope, role, site.node.end_byte)
        elif role == "scope":
            scope = definitions.enter_extension(site, scope)
        elif role == "doc":
            definitions.add_docstring(site, scope)
        elif role == "import":
            imports += read_imports(site, source)
        elif "nested" in site.settings and role in file_facts:
            file_facts[role] += f".{spelling(source, site.node)}"
        else:
            file_facts.setdefault(role, spelling(source, site.node))
    return ParsedFile(definitions.found, references.finish(definitions.found), imports, **file_facts)


def _in_order(sites: list[CaptureSite], headers: Headers) -> list[OrderedSite]:
    """The sites in the order in which they take effect, the outer one first where two start together."""
    ordered: list[OrderedSite] = []
    defining = []
    for site in sites:
        role, node = site.role, site.node
        if role == "comment":
            headers.add_comment(node)
        elif role == "attribute":
            headers.add_attribute(node)
        elif role in DEFINITIONS:
            defining.append(site)
        elif role == "local" and "value" in site.captures:
            # In `parse = parse(text)` the call is not to the variable.
            ordered.append(((site.captures["value"][0].end_byte - 1, 0), site, None))
        else:
            ordered.append(((node.start_byte, -node.end_byte), site, None))
    for site in sorted(defining, key=lambda site: site.node.start_byte):
        header = headers.header(site.node)
        ordered.append(((header.start_byte, -site.last_node.end_byte - 1), site, header))
    return sorted(ordered, key=itemgetter(0))
