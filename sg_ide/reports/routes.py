"""The answer to `graph routes`."""

from typing import TypedDict

from sg_ide.errors import SgError
from sg_ide.index.store import Index
from sg_ide.plurals import counted
from sg_ide.reports import Report
from sg_ide.retrieval.routes import Route, all_routes, handler_of, routes_for
from sg_ide.retrieval.urls import whole_url

_LIMIT = "Routes that a program builds as it runs are not seen."


class RouteData(TypedDict):
    method: str
    route: str
    handler: str | None
    """A target for `get` and `expand`."""
    path: str
    line: int
    declared_at: str


class RoutesData(TypedDict):
    routes: list[RouteData]


def routes_report(index: Index, text: str | None) -> Report[RoutesData]:
    routes = all_routes(index)
    if text is not None:
        url = whole_url(text.strip()) or whole_url(f"/{text.strip()}")
        if url is None:
            raise SgError(f"{text} is not a URL.", "Give one as /carts/7 or as 'POST /carts'.")
        routes = routes_for(url, routes)
    rows = [_route_data(index, route) for route in routes]
    width = min(60, max((len(row["route"]) for row in rows), default=0))
    lines = [f"{counted(len(rows), 'route')}{f' for {text}' if text else ''}. {_LIMIT}"]
    lines += [f"  {r['method']:<7} {r['route']:<{width}}  {r['handler'] or r['declared_at']}" for r in rows]
    if any(not row["route"].startswith("/") for row in rows):
        lines.append("… is a prefix that is not known: nothing was found to mount those routes.")
    return Report({"routes": rows}, "\n".join(lines))


def _route_data(index: Index, route: Route) -> RouteData:
    handler = handler_of(index, route)
    return RouteData(
        method=route.method,
        route=route.pattern,
        handler=handler and handler.target,
        path=route.handler_path,
        line=handler.start_line if handler else route.line,
        declared_at=f"{route.path}:{route.line}",
    )
