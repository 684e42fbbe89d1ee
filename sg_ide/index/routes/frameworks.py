"""One row for each way of declaring routes. A list of words is one string, with spaces between them."""

from typing import NamedTuple

ANY = "ANY"
OBJECT = "{}"
"""Stands for a call's name where a route is an object with a `path`."""
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")


class Framework(NamedTuple):
    """Routes that are declared by calls, decorators or JSX elements."""

    languages: str
    sign: str
    """A pattern that each file with such routes holds. Other files are not parsed for them."""
    verbs: dict[str, str]
    """The calls that add a route, each with its method unless an argument gives others."""
    apps: str = ""
    """What makes a router that serves from the root."""
    routers: str = ""
    """What makes a router that has to be mounted."""
    groups: str = ""
    """The calls that give a router below their receiver."""
    mounts: str = ""
    """The calls that put their arguments below their receiver."""
    includes: str = ""
    """The calls that stand in a handler's place for more routes."""
    resources: str = ""
    """The calls that give one class a collection's URL and its members'."""
    root_list: str = ""
    """The variable that holds a module's routes."""
    handler_at: int = -1
    needs_slash: bool = True
    mount_replaces_prefix: bool = False
    receivers: str = ""
    """A pattern for the unknown receivers that are routers. The others are clients, as in `api.get`."""


class FileRouter(NamedTuple):
    """Routes that follow from files' paths."""

    path: str
    """From the package's folder. `url` is the route, and `method` its method."""
    libraries: str = ""
    """The package must depend on one of these, where other projects use such paths too."""
    is_endpoint: bool = False
    """Whether it answers any method, unless it exports functions named after some."""
    separator: str = "/"


def _verbs(spell: str = "{lower}", **others: str) -> dict[str, str]:
    return {spell.format(lower=m.lower(), title=m.title(), upper=m): m for m in METHODS} | others


_JS = "javascript typescript tsx"
_DECORATED = r"@[\w.]+\.(?:get|post|put|patch|delete|route|api_route|websocket)\("

FRAMEWORKS = {
    "FastAPI": Framework(
        "python",
        rf"{_DECORATED}|APIRouter\(|FastAPI\(|\.include_router\(|\.add_api_route\(",
        _verbs(api_route="GET", add_api_route="GET", websocket="GET"),
        apps="FastAPI",
        routers="APIRouter",
        mounts="include_router mount",
    ),
    "Flask": Framework(
        "python",
        rf"{_DECORATED}|Blueprint\(|Flask\(|\.register_blueprint\(|\.add_url_rule\(",
        {"route": "GET", "add_url_rule": ANY},
        apps="Flask Quart",
        routers="Blueprint",
        mounts="register_blueprint",
        mount_replaces_prefix=True,
    ),
    "Django": Framework(
        "python",
        r"(?m)^[ \t]*urlpatterns\b[^=\n]{0,40}=|^\w+ = (?:routers\.)?(?:Default|Simple)Router\(",
        {"path": ANY, "re_path": ANY, "url": ANY},
        routers="DefaultRouter SimpleRouter",
        includes="include",
        resources="register",
        root_list="urlpatterns",
        handler_at=1,
        needs_slash=False,
    ),
    "Express, Hono, Fastify and Koa": Framework(
        _JS,
        r"""\.(?:get|post|put|patch|delete|all|use|route)\(\s*["'`]/|\bRouter\(|new \w*Hono\b|\bexpress\(\)"""
        r"|\.register\([^;]{0,200}prefix",
        _verbs(all=ANY),
        apps="express Hono OpenAPIHono fastify Fastify Koa Elysia",
        routers="Router",
        groups="basePath group",
        mounts="use route register",
        receivers=r"(?i)(?:app|router|routes?|server|fastify)$",
    ),
    "NestJS": Framework(
        _JS, r"@Controller\(", _verbs("{title}", All=ANY), groups="Controller", needs_slash=False
    ),
    "React Router and Vue Router": Framework(
        _JS, r"<Route\s|createBrowserRouter\(|vue-router", {"Route": "GET", OBJECT: "GET"}, needs_slash=False
    ),
    "Spring": Framework(
        "java kotlin",
        r"(?s)\A(?!.*@FeignClient).*?@(?:Request|Get|Post|Put|Patch|Delete)Mapping\b",
        _verbs("{title}Mapping", RequestMapping=ANY),
        groups="RequestMapping",
        needs_slash=False,
    ),
    "Echo": Framework(
        "go", r"/labstack/echo", _verbs("{upper}", Any=ANY), apps="echo.New", groups="Group", handler_at=1
    ),
    "net/http, chi, Gin, Fiber and Gorilla": Framework(
        "go",
        r"""\.(?:Handle|HandleFunc|Route|Mount|Group|PathPrefix|(?i:get|post|put|patch|delete))"""
        r"""\(\s*"(?:[A-Z]+ )?[/"]""",
        _verbs("{upper}") | _verbs("{title}", Handle=ANY, HandleFunc=ANY, Any=ANY, All=ANY),
        apps="NewServeMux NewRouter gin.Default gin.New fiber.New httprouter.New",
        groups="Group Route PathPrefix",
        mounts="Mount",
        includes="StripPrefix",
        receivers=r"(?i)^(?!.*(?:client|cache|store|header|query|resty)).*",
    ),
}

_SCRIPT = r"\.[cm]?[jt]sx?"
_ANYWHERE = r"(?:.*?/)??"
FILE_ROUTERS = {
    "Next.js pages": FileRouter(rf"{_ANYWHERE}app/(?P<url>(?:[^_/][^/]*/)*)page(?:{_SCRIPT}|\.mdx)"),
    "Next.js handlers": FileRouter(
        rf"{_ANYWHERE}app/(?!routes/)(?P<url>(?:[^_/][^/]*/)*)route{_SCRIPT}", "", True
    ),
    "Next.js and Astro APIs": FileRouter(rf"(?:src/)?pages/(?P<url>api/.*){_SCRIPT}", "next astro", True),
    "Next.js pages folder": FileRouter(rf"(?:src/)?pages/(?P<url>(?!_).*){_SCRIPT}", "next"),
    "Astro": FileRouter(rf"{_ANYWHERE}src/pages/(?P<url>(?!_).*)\.astro"),
    "Astro endpoints": FileRouter(r"src/pages/(?P<url>(?!_).*)\.[jt]s", "astro", True),
    "SvelteKit pages": FileRouter(rf"{_ANYWHERE}src/routes/(?P<url>(?:.*/)?)\+page(?:@\w*)?\.svelte"),
    "SvelteKit loaders": FileRouter(rf"{_ANYWHERE}src/routes/(?P<url>(?:.*/)?)\+page(?:\.server)?{_SCRIPT}"),
    "SvelteKit handlers": FileRouter(rf"{_ANYWHERE}src/routes/(?P<url>(?:.*/)?)\+server{_SCRIPT}", "", True),
    "Nuxt pages": FileRouter(r"(?:app/|src/)?pages/(?P<url>.*)\.vue", "nuxt"),
    "Nuxt handlers": FileRouter(
        rf"server/(?:routes/|(?=api/))(?P<url>.*?)(?:\.(?P<method>get|post|put|patch|delete))?{_SCRIPT}",
        "nuxt nitropack",
        True,
    ),
    "Remix and TanStack": FileRouter(
        rf"(?:app|src)/routes/(?P<url>(?!__root)(?:(?!/-|\.lazy).)*?)(?:/route)?{_SCRIPT}",
        "@remix-run/react @react-router/fs-routes @tanstack/react-router",
        separator=".",
    ),
}
