"""The lines that ask for a route by a literal path: a front end's requests and links, and a test's."""

import re
from collections.abc import Iterator
from functools import cached_property

from sg_ide.index.store import Index
from sg_ide.retrieval.graph import files_with_name
from sg_ide.retrieval.routes import Route, all_routes, routes_for
from sg_ide.retrieval.urls import VARIABLE, Url, segments_of

OPTIONS_CHARACTERS = 300

_INSERT = r"[$#]?\{\{?[^{}\n]{0,80}\}\}?|%[sdv]"
_LITERAL = re.compile(
    rf"""(?P<quote>["'`])(?:https?://[^/\s"'`]+|{_INSERT})?(?P<path>(?:/|api/)(?:{_INSERT}|[\w~%@.=+/-])*+)"""
    r"""(?:[?#$][^\n]{0,200}?)?(?P=quote)(?P<sum>(?:\s*\+\s*[\w.]+(?:\([^()\n]*\))?(?:\s*\+\s*["'][\w/-]+["'])?)*)"""
)
_METHODS = "get|post|put|patch|delete|head"
_CALL_BEFORE = re.compile(rf"""(?i)\b(?:hx-)?({_METHODS})(?:<[^()]*>)?[(= "',]*\s*(?:[\w.]+\s*\+\s*)?f?$""")
_METHOD_AFTER = re.compile(rf"""(?i)\bmethod["']?\s*[:=]\s*["']({_METHODS})\b""")
_COMMENT = ("//", "#", "*", "/*")


class Requests:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._found: dict[str, list[tuple[int, list[Route]]]] = {}

    @cached_property
    def _routes(self) -> list[Route]:
        return all_routes(self._index)

    @cached_property
    def _declarations(self) -> set[tuple[str, int]]:
        return {(route.path, route.line) for route in self._routes if route.end_line}

    def of(self, route: Route) -> Iterator[tuple[str, int]]:
        words = [part for part in route.pattern.split("/")[1:] if part and "{" not in part]
        for path in files_with_name(self._index, words[-1]) if words else ():
            if path not in self._found:
                self._found[path] = list(self._in_file(path))
            yield from ((path, line) for line, routes in self._found[path] if route in routes)

    def _in_file(self, path: str) -> Iterator[tuple[int, list[Route]]]:
        [(_, role, _)] = self._index.roles_and_lengths([path])
        lines = [] if role in ("doc", "config") else self._index.lines(path) or []
        text = "\n".join(lines)
        for found in _LITERAL.finditer(text):
            line = text.count("\n", 0, found.start()) + 1
            is_declared = not self._declarations.isdisjoint([(path, line), (path, line - 1)])
            if not is_declared and not lines[line - 1].lstrip().startswith(_COMMENT):
                url = Url(_method(text, found), segments_of(_path(found)), is_own=False)
                routes = routes_for(url, self._routes)
                yield line, [each for each in routes if not url.method or each.method in (url.method, "ANY")]


def _path(found: re.Match[str]) -> str:
    """What is inserted after a word, as in `/carts${query}`, is no segment."""
    added = (part.strip() for part in found["sum"].split("+")[1:])
    path = found["path"] + "".join(part.strip("\"'") if part[0] in "\"'" else VARIABLE for part in added)
    return re.sub(r"(?<=\w)\{\}$", "", re.sub(_INSERT, VARIABLE, path))


def _method(text: str, found: re.Match[str]) -> str:
    """Empty where the text does not say."""
    before = text[max(0, found.start() - OPTIONS_CHARACTERS) : found.start()]
    after = re.split(r";|\n\s*\n|\bfetch\b|>\n|\)\n", text[found.end() : found.end() + OPTIONS_CHARACTERS])[0]
    named = _CALL_BEFORE.search(before[-80:]) or _METHOD_AFTER.search(after)
    is_plain = re.search(r"(?:href|to)=\{?$", before) or (
        re.search(r"(?:fetch|request)(?:<[^()]*>)?\(\s*$", before) and after.lstrip()[:1] in ")"
    )
    return named[1].upper() if named else "GET" if is_plain else ""
