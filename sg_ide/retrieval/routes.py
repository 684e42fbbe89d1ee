"""The stored routes, and those that a URL leads to."""

from itertools import islice

from sg_ide.index.store import Index, Symbol
from sg_ide.records import NamedTuple
from sg_ide.retrieval.results import Hit
from sg_ide.retrieval.urls import Url, fit, urls_in, whole_url

MAX_URLS = 8
MAX_TEXT_CHARACTERS = 10_000
MAX_ROUTES_PER_URL = 3
MAX_HITS = 6
SHORT_CHARACTERS = 600


class Route(NamedTuple):
    method: str
    pattern: str
    path: str
    line: int
    end_line: int
    """0 for a route that is a whole file."""
    handler_path: str
    handler: str
    """Its qualified name. Empty if it is written in place, or was not found."""

    @property
    def title(self) -> str:
        return self.pattern if self.method == "ANY" else f"{self.method} {self.pattern}"


def all_routes(index: Index) -> list[Route]:
    return list(
        map(Route._make, index.db.execute("SELECT * FROM routes ORDER BY pattern, method, path, line"))
    )


def routes_for(url: Url, routes: list[Route]) -> list[Route]:
    """Those that fit best. With no method given, a page comes before a form's target."""
    words = {
        word for segment in url.segments for word in (segment.lower(), segment.rpartition(".")[0]) if word
    }
    scored = [
        (score, route)
        for route in routes
        if _last_word(route.pattern) in words or not (_last_word(route.pattern) or _is_fallback(route))
        if (score := fit(url, route.pattern))
    ]
    allowed = [pair for pair in scored if pair[1].method in (url.method, "ANY")] if url.method else []
    best = max((score for score, _ in scored), default=0)
    # A request with the wrong method is a fault that the route's own handlers explain.
    scored = allowed if any(score >= int(best) for score, _ in allowed) else scored
    best = max((score for score, _ in scored), default=0)
    found = [route for score, route in scored if score == best]
    return sorted(found, key=lambda route: (route.method != (url.method or "GET"), route.method != "ANY"))


def route_hits(index: Index, text: str) -> list[Hit]:
    """The handlers of the URLs in a prompt. A long text names most of its URLs in passing."""
    if not index.db.execute("SELECT 1 FROM routes LIMIT 1").fetchone():
        return []
    urls = list(islice(urls_in(text[:MAX_TEXT_CHARACTERS]), MAX_URLS))
    routes = all_routes(index) if urls else []
    hits = []
    for url in urls:
        is_subject = len(text) <= SHORT_CHARACTERS or url.is_own or "\n" not in text[: url.offset].strip()
        for route in routes_for(url, routes)[:MAX_ROUTES_PER_URL]:
            if handler := handler_of(index, route):
                hits.append(Hit(handler, 1.0, (f"handles {route.title}",), is_named=is_subject))
    return sorted(hits, key=lambda hit: not hit.is_named)[:MAX_HITS]


def handlers_at(index: Index, text: str) -> list[Symbol]:
    """For a target that is a URL and nothing else."""
    url = whole_url(text)
    handlers = (handler_of(index, route) for route in routes_for(url, all_routes(index))) if url else ()
    return list(dict.fromkeys(filter(None, handlers)))


def handler_of(index: Index, route: Route) -> Symbol | None:
    """Where it has no symbol, the lines that declare the route. None if its file has changed."""
    symbols = index.symbols_in(route.handler_path)
    named = [symbol for symbol in symbols if symbol.qualified == route.handler]
    if named:
        return next((each for each in named if each.start_line <= route.line <= each.end_line), named[0])
    whole = index.whole_file(route.path)
    if whole is None or not route.end_line:
        return whole
    around = [symbol.id for symbol in symbols if symbol.start_line <= route.line <= symbol.end_line]
    whole = whole._replace(id=around[-1] if around else whole.id, signature=route.title)
    return whole._replace(start_line=route.line, end_line=route.end_line)


def routes_to(index: Index, symbol: Symbol) -> list[Route]:
    """Those that it handles, or whose handler is written within its lines."""
    rows = index.db.execute(
        """SELECT * FROM routes WHERE handler_path = ? AND (handler = ? OR handler = ''
               AND (end_line = 0 OR line <= ? AND end_line >= ?)) ORDER BY pattern, method""",
        (symbol.path, symbol.qualified or "?", symbol.end_line, symbol.start_line),
    )
    routes = map(Route._make, rows)
    # A helper inside a handler is not the route's, but a function that declares routes holds their code.
    return [
        r
        for r in routes
        if r.handler or symbol.kind == "block" or symbol.start_line <= r.line <= symbol.end_line
    ]


def _is_fallback(route: Route) -> bool:
    """Declared in code, a route for every URL mostly serves static files or the 404."""
    return bool(route.end_line) and route.pattern.endswith("*}") and route.pattern.count("{") == 1


def _last_word(pattern: str) -> str:
    return next((part for part in reversed(pattern.lower().split("/")[1:]) if "{" not in part), "")
