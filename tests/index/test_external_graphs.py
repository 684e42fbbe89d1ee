import json
import os
import time

import pytest

from sg_ide.index.freshness import index_for_prompt
from sg_ide.index.graph_files import MAX_GRAPH_BYTES

FILES = {
    ".sg/config.toml": '[index]\ngraphs = ["out/graph.json"]\n',
    ".gitignore": "out/\n",
    "orders.py": "def place_order(bus):\n    total()\n    bus.emit('placed')\n\ndef total(): ...\n",
    "mail.py": "class Mailer:\n    def send(self): ...\n\nclass Pager:\n    def send(self): ...\n",
}
NODES = [
    {"id": "place", "label": "place_order()", "source_file": "orders.py", "source_location": "L1"},
    {"id": "total", "label": "total()", "source_file": "./orders.py"},
    {"id": "mailer", "label": "Mailer", "source_file": "mail.py", "source_location": "L1"},
    {"id": "send", "label": ".send()", "source_file": "mail.py", "source_location": "L2"},
    {"id": "either", "label": ".send()", "source_file": "mail.py"},
    {"id": "gone", "label": "gone()\ud800", "source_file": "mail.py"},
]
LINKS = [
    {"source": "place", "target": "send", "relation": "calls", "source_location": "L3"},
    {"source": "place", "target": "total", "relation": "calls"},
    {"source": "mailer", "target": "send", "relation": "method"},
    *({"source": "place", "target": target} for target in ("either", "gone", "no node")),
]
GRAPHML = """\ufeff<?xml version="1.0"?>\r
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\r
<key id="d0" attr.name="label"/><key id="d1" attr.name="source_file"/><key id="d2" attr.name="relation"/>\r
<graph><node id="a"><data key="d0">place_order()</data><data key="d1">orders.py</data></node>\r
<node id="mail.py::Mailer.send"/>\r
<edge source="a" target="mail.py::Mailer.send"><data key="d2">PUBLISHES_TO</data></edge></graph></graphml>"""


def graph(links=LINKS):
    return {"out/graph.json": json.dumps({"directed": False, "nodes": NODES, "links": links})}


@pytest.fixture
def orders(repo):
    return repo.write(FILES | graph())


def callers(repo, target="Mailer.send", *flags):
    rows = repo.json("impact", target, *flags)["callers"]
    return [(row["symbol"], row["relation"], row["grade"], row["line"]) for row in rows]


def test_matching_edges_join_as_guesses_and_our_own_stand(orders):
    assert callers(orders) == [("place_order", "call", "external", 3)]
    assert callers(orders, "Mailer.send", "--strict") == callers(orders, "Pager.send") == []
    assert callers(orders, "total") == [("place_order", "call", "file", 2)]
    assert orders.json("status")["graphs"] == [{"path": "out/graph.json", "edges": 5, "matched": 2}]
    assert "out/graph.json: 2 of 5 edges matched" in orders.run("status").stdout
    assert (
        "place_order → Mailer.send (from another tool's graph)" in orders.run("route", "Mailer.send").stdout
    )


def test_graphml_and_a_relation_that_is_no_call(orders):
    orders.write({"out/graph.json": GRAPHML})
    assert callers(orders) == [("place_order", "use", "external", 1)]
    assert orders.json("graph", "callees", "place_order")["callees"][0]["relation"] == "use"
    assert orders.json("graph", "stats")["by_grade"]["external"] == 1
    assert orders.json("graph", "export")["links"][0]["stage"] == "external"
    assert "orders.py:1 place_order" in orders.run("route", "Mailer.send").stdout
    orders.json("view", "--export", "../map.html")


@pytest.mark.parametrize("form", ["json", "graphml"])
def test_our_own_export_is_read(orders, form):
    orders.run("graph", "export", "--format", form, "--out", "out/graph.json")
    assert callers(orders) == [("place_order", "call", "external", 3)]


def test_edges_follow_edits_to_the_code_the_graph_and_the_policy(orders):
    edge = [("place_order", "call", "external", 3)]
    assert callers(orders) == edge
    orders.write({"mail.py": "def first(): ...\n"}).json("index")
    assert callers(orders, "first") == []
    assert callers(orders.write({"mail.py": FILES["mail.py"] + "def last(): ...\n"})) == edge
    assert callers(orders.write({"orders.py": FILES["orders.py"] + "# More.\n"})) == edge
    assert orders.write(graph([])).json("status")["stale"] == ["out/graph.json"]
    assert callers(orders) == []
    assert callers(orders.write(graph())) == edge
    assert callers(orders.write({".sg/config.toml": ""})) == []
    assert orders.json("status")["graphs"] == []


def test_a_prompt_leaves_a_new_graph_to_the_background(orders, monkeypatch):
    orders.json("index")
    orders.write(graph([]))
    started = []
    monkeypatch.setattr(
        "sg_ide.index.freshness.refresh_in_background", lambda root, **_: started.append(root)
    )
    with index_for_prompt(str(orders.path), time.monotonic() + 60) as index:
        assert index.has_file("mail.py")
    assert started == [str(orders.path)]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"nodes": [', "is not node-link JSON or GraphML: Expecting value: line 1"),
        ('{"nodes": [1], "links": []}', "it needs `nodes`"),
        pytest.param("[" * 100_000, "is not node-link JSON or GraphML", id="deep"),
        ("<graphml><graph>", "no element found"),
        ("<html/>", "it has no <graph>"),
        ('<!DOCTYPE g [<!ENTITY a "b">]><graphml><graph/></graphml>', "DOCTYPE"),
        (MAX_GRAPH_BYTES + 1, "is larger than the limit of 50,000,000 bytes"),
        (None, "is missing"),
    ],
)
def test_a_bad_file_is_named_and_costs_only_its_edges(orders, content, words):
    file = orders.path / "out/graph.json"
    if isinstance(content, int):
        os.truncate(file, content)
    elif content:
        file.write_text(content)
    else:
        file.unlink()
    assert words in orders.run("index", code=1).stderr
    [problem] = orders.json("status")["problems"]
    assert problem["cause"].startswith("The graph out/graph.json") and words in problem["cause"]
    assert callers(orders, "total") == [("place_order", "call", "file", 2)]
    assert orders.write(graph()).json("index")["files"] == 2


@pytest.mark.parametrize(
    ("value", "words"), [('["../graph.json"]', "leads outside"), ('"a"', "must be a list")]
)
def test_a_wrong_setting_is_refused(orders, value, words):
    orders.write({".sg/config.toml": f"[index]\ngraphs = {value}\n"})
    assert words in orders.run("index", code=1).stderr
