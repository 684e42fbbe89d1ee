"""Which files have routes, and of which sort."""

import re
from functools import cache

from sg_ide.index.facts import ParsedFile
from sg_ide.index.parsing.languages import row_of
from sg_ide.index.parsing.parse import code_of
from sg_ide.index.parsing.syntax import parse_tree
from sg_ide.index.routes.declared import declared_routes
from sg_ide.index.routes.facts import RouteFacts
from sg_ide.index.routes.frameworks import FRAMEWORKS, METHODS, Framework
from sg_ide.index.routes.rails import ROUTES_FILE, rails_routes

_ROUTED_FOLDER = re.compile(r"(?:^|/)(?:app|pages|routes|server)/.*\.(?:[cm]?[jt]sx?|mdx|vue|svelte|astro)$")
_EXPORT = re.compile(r"(?m)^export\s+(?:(?:async\s+)?function\s+\w+|(?:const\s*)?\{[^}]*\}|const\s+\w+)")


def packed_routes(path: str, text: str, parsed: ParsedFile) -> str | None:
    """None for a file that can have no part in a route."""
    language = row_of(path).name
    frameworks = [each for each in _frameworks_of(language) if re.search(each.sign, text)]
    facts = None
    if ROUTES_FILE.search(path):
        facts = rails_routes(parse_tree(*code_of(path, text)))
    elif frameworks:
        facts = declared_routes(parse_tree(*code_of(path, text)), parsed, language, frameworks)
    if _ROUTED_FOLDER.search(path):
        exported = re.findall(r"\w+", " ".join(_EXPORT.findall(text)))
        facts = facts or RouteFacts.empty()
        facts.exported_methods.extend(method for method in METHODS if method in exported)
    return facts and facts.pack()


@cache
def _frameworks_of(language: str) -> list[Framework]:
    return [each for each in FRAMEWORKS.values() if language in each.languages.split()]
