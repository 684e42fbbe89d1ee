"""Routes are listed as `METHOD pattern handler`, with a line range for a handler written in place."""

import random

import pytest

from sg_ide.index.current import current_index
from sg_ide.index.refresh import refresh
from sg_ide.reports.routes import routes_report
from sg_ide.retrieval.search import search
from tests.retrieval.applications import APPLICATIONS, SHOP


def listed(repo):
    with current_index(repo.root) as index:
        rows = routes_report(index, None).data["routes"]
    return sorted(f"{row['method']} {row['route']} {row['handler'].rpartition('/')[2]}" for row in rows)


@pytest.mark.parametrize("name", APPLICATIONS)
@pytest.mark.parametrize("saved", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_routes_are_found_with_their_prefixes_and_handlers(repo, name, saved):
    files, wanted = APPLICATIONS[name]
    repo.write({path: saved(text) for path, text in files.items()})
    assert listed(repo) == sorted(line.strip() for line in wanted.strip().split("\n"))


@pytest.mark.parametrize("name", APPLICATIONS)
def test_a_half_typed_file_is_still_indexed(repo, name):
    files, _ = APPLICATIONS[name]
    chance = random.Random(name)
    repo.write(
        {
            f"cut{number}/{path}": text[:at] + text[at + chance.randrange(1, 30) :]
            for path, text in files.items()
            for number, at in enumerate(chance.sample(range(len(text)), min(12, len(text))))
        }
    )
    assert refresh(str(repo.root)).skipped == 0


@pytest.mark.parametrize(
    ("prompt", "handler"),
    [
        ("GET /api/v1/orders/4711 gives a 500", "one"),
        ("why is http://localhost:8000/api/v1/orders/4711?full=1 slow", "one"),
        ("https://shop.example.com/api/v1/orders/9f8b-41c2/ is blank.", "one"),
        ("`DELETE /api/v1/orders/{id}` must be idempotent", "drop"),
        ('127.0.0.1:5123 - "DELETE /api/v1/orders/3 HTTP/1.1" 403', "drop"),
        ("curl -X DELETE localhost:8000/api/v1/orders/3 hangs", "drop"),
        ("shop.example.de/orders/latest is slow", "newest"),
        ("look at /orders/latest.", "newest"),
        ("/staging/api/v1/orders/12/refund returns nothing", "give_back"),
        ("api/v1/orders/:id/refund should log", "give_back"),
        ("http://localhost:3000/de/basket/7 is empty", "Page"),
    ],
)
def test_a_url_in_a_prompt_leads_to_its_handler(repo, prompt, handler):
    with current_index(repo.write(SHOP).root) as index:
        first = search(index, prompt).hits[0]
    assert (first.symbol.name, first.is_named) == (handler, True)


@pytest.mark.parametrize(
    "prompt",
    [
        "see /home/dev/shop/orders/4711",
        "as in https://github.com/acme/orders/12",
        "open src/orders/latest",
        "read /orders/notes.md",
        "is it 1/2 and/or 3/4",
        "GET /api/v1/invoices/3 fails",
    ],
)
def test_other_paths_lead_to_no_handler(repo, prompt):
    with current_index(repo.write(SHOP).root) as index:
        assert not [hit for hit in search(index, prompt).hits if hit.reasons[0].startswith("handles")]


def test_a_fallback_is_listed_but_answers_no_url(repo):
    repo.write({"server.js": 'const app = express()\napp.get("/*", (q, r) => r.sendFile(page))\n'})
    assert listed(repo) == ["GET /{rest*} server.js:2-2"]
    assert repo.json("graph", "routes", "GET /carts")["routes"] == []


def test_a_prompt_gets_the_handlers_body(repo):
    assert "def drop(order_id):" in repo.write(SHOP).run("why", "DELETE /api/v1/orders/31 fails").stdout


@pytest.mark.parametrize(
    ("target", "places"),
    [
        ("one", ["web/client.ts:2", "web/client.ts:8", "tests/test_api.py:2"]),
        ("drop", ["web/client.ts:3", "web/client.ts:6"]),
        ("POST /api/v1/orders/1/refund", ["web/client.ts:7"]),
        ("newest", []),
        ("/basket/3", ["web/client.ts:10"]),
    ],
)
def test_a_request_by_a_literal_path_is_a_reference(repo, target, places):
    rows = repo.write(SHOP).json("graph", "references", target)["references"]
    assert [f"{row['path']}:{row['line']}" for row in rows] == places
    assert all(row["relation"] == "request" and row["guess"] for row in rows)


def test_impact_reaches_the_front_end_and_the_tests_and_gives_no_all_clear(repo):
    data = repo.write(SHOP).json("impact", "one")
    assert [row["symbol"] for row in data["callers"] + data["tests"]] == ["load", "test_shows_an_order"]
    assert "It serves GET /api/v1/orders/latest" in repo.run("impact", "newest").stdout


def test_a_handler_written_in_place_has_its_lines_and_requests(repo):
    server = 'const app = express()\napp.get("/a", (q, r) => {\n  r.send(1)\n})\n'
    server += 'app.get("/carts/:id", (q, r) => {\n  r.send(2)\n})\n'
    repo.write({"server.js": server, "ui.js": "export const show = (id) => fetch(`/carts/${id}`)\n"})
    assert repo.json("expand", "/carts/3")["items"][0]["code"] == "\n".join(server.split("\n")[4:7])
    assert [row["path"] for row in repo.json("graph", "references", "/carts/3")["references"]] == ["ui.js"]
    assert repo.json("graph", "references", "/a")["references"] == []
    assert [row["symbol"] for row in repo.json("impact", "/carts/3")["callers"]] == ["show"]


def test_routes_follow_edits_to_any_file_that_they_depend_on(repo):
    urls = 'from django.urls import path\nfrom . import views\nurlpatterns = [path("a/", views.first)]\n'
    repo.write({"shop/__init__.py": "", "shop/urls.py": urls, "shop/views.py": "def other(): ...\n"})
    assert listed(repo) == ["ANY /a urls.py:3-3"]
    repo.write({"shop/views.py": "def other(): ...\ndef first(): ...\n"})
    assert listed(repo) == ["ANY /a views.py::first"]
    repo.write({"root.py": 'urlpatterns = [path("shop/", include("shop.urls"))]\n'})
    assert listed(repo) == ["ANY /shop/a views.py::first"]
    repo.write({"shop/urls.py": "\n"})
    assert listed(repo) == []


def test_a_withheld_file_gives_no_route(repo):
    repo.write({**SHOP, ".cursorignore": "api/orders.py\n"})
    assert listed(repo) == ["GET /basket/{id} page.tsx::Page"]


def test_the_command_filters_by_url_and_refuses_other_text(repo):
    rows = repo.write(SHOP).json("graph", "routes", "delete /api/v1/orders/3")["routes"]
    assert [(row["handler"], row["declared_at"]) for row in rows] == [
        ("api/orders.py::drop", "api/orders.py:8")
    ]
    assert "is not a URL" in repo.run("graph", "routes", "two words here", code=None).stderr
