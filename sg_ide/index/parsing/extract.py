"""One pass over what a language's query finds, the same for every language."""

from operator import itemgetter

from sg_ide.index.facts import Import, ParsedFile
from sg_ide.index.parsing.definitions import Definitions
from sg_ide.index.parsing.headers import Header, Headers
from sg_ide.index.parsing.imports import read_imports
from sg_ide.index.parsing.languages import LanguageRow
from sg_ide.index.parsing.references import References
from sg_ide.index.parsing.scopes import Scope
from sg_ide.index.parsing.sites import DEFINITIONS, REFERENCES, Site, find_sites, spelling
from sg_ide.index.parsing.syntax import find_matches

Step = tuple[tuple[int, int], Site, Header | None]
"""When a site takes effect, the site, and its header if it is a definition."""


def extract(language: LanguageRow, source: bytes) -> ParsedFile:
    headers = Headers(source, language.comment_starts)
    definitions = Definitions(language, source, headers)
    references = References(language, source)
    imports: list[Import] = []
    file_facts: dict[str, str] = {}
    scope = Scope(None, "file", len(source))

    for (position, _), site, header in _steps(
        find_sites(language.name, find_matches(language, source)), headers
    ):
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
            scope = Scope(scope, role, site.node.end_byte)
        elif role == "scope":
            scope = definitions.enter_extension(site, scope)
        elif role == "doc":
            definitions.add_docstring(site, scope)
        elif role == "import":
            imports += _imports(site, source)
        else:
            file_facts.setdefault(role, spelling(source, site.node))
    return ParsedFile(definitions.found, references.finish(definitions.found), imports, **file_facts)


def _steps(sites: list[Site], headers: Headers) -> list[Step]:
    """The sites in the order in which they take effect, the outer one first where two start together."""
    steps: list[Step] = []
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
            steps.append(((site.captures["value"][0].end_byte - 1, 0), site, None))
        else:
            steps.append(((node.start_byte, -node.end_byte), site, None))
    for site in sorted(defining, key=lambda site: site.node.start_byte):
        header = headers.header(site.node)
        steps.append(((header.start_byte, -site.node.end_byte - 1), site, header))
    return sorted(steps, key=itemgetter(0))


def _imports(site: Site, source: bytes) -> list[Import]:
    parts = dict(site.settings)
    for name, (node, *_) in site.captures.items():
        if name.startswith("import."):
            parts[name] = source[node.start_byte : node.end_byte].decode(errors="ignore")
    return list(read_imports(parts, site.node.start_point[0] + 1))
