from xml.etree import ElementTree

import pytest

FILES = {
    "tax.py": "def vat(): ...\nclass A:\n    def book_it(self): ...\n    def only_one(self): ...\n"
    "class B:\n    def book_it(self): ...\n",
    "cart.py": "from tax import vat\ndef pay(x):\n    vat()\n    x.book_it()\n    x.only_one()\n",
}
GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"


@pytest.fixture
def shop(repo):
    return repo.write(FILES)


def test_callers_keep_ambiguous_calls_apart(shop):
    assert [row["target"] for row in shop.json("graph", "callers", "vat")["callers"]] == ["cart.py::pay"]
    data = shop.json("graph", "callers", "A.book_it")
    assert (data["callers"], [row["symbol"] for row in data["ambiguous"]]) == ([], ["pay"])


def test_strict_callees_have_no_guesses(shop):
    data = shop.json("graph", "callees", "pay")
    assert [(row["symbol"], row["stage"]) for row in data["callees"]] == [
        ("vat", "import"),
        ("A.only_one", "unique"),
    ]
    assert data["ambiguous"] == [{"name": "book_it", "line": 4}]
    assert [row["symbol"] for row in shop.json("graph", "callees", "pay", "--strict")["callees"]] == ["vat"]


def test_definitions_of_a_name_and_of_a_file(shop):
    assert [row["symbol"] for row in shop.json("graph", "defs", "book_it")["symbols"]] == [
        "A.book_it",
        "B.book_it",
    ]
    assert [row["symbol"] for row in shop.json("graph", "symbols-in-file", "cart.py")["symbols"]] == ["pay"]


@pytest.mark.parametrize(
    ("target", "code"), [("tax.py::A.book_it", 0), ("cart.py", 0), ("VAT", 1), ("B.only_one", 1)]
)
def test_exists_answers_in_its_exit_code(shop, target, code):
    assert shop.json("graph", "exists", target, code=code)["exists"] is (code == 0)


def test_stats_count_edges_by_grade(shop):
    data = shop.json("graph", "stats")
    assert data["by_grade"] == {
        "file": 0,
        "qualifier": 0,
        "import": 1,
        "package": 0,
        "unique": 1,
        "workspace": 0,
        "external": 0,
    }
    assert (data["ambiguous_calls"], data["imports"]) == (1, 1)


def test_both_exports_hold_the_same_graph_whatever_the_names(shop):
    title = "<b> & 'é' \x07 ]]>"
    shop.write({"a&b.test.js": "function f() {}\n" + f'it("{title}", () => f())\n' * 2})
    data = shop.json("graph", "export")
    ids = [node["id"] for node in data["nodes"]]
    links = [(link["source"], link["target"]) for link in data["links"]]
    assert len(set(ids)) == len(ids)
    assert {("cart.py::pay", "tax.py::vat"), ("cart.py", "tax.py")} < set(links)
    assert {end for link in links for end in link} <= set(ids)

    shop.json("graph", "export", "--out", "graph.graphml")
    document = ElementTree.parse(shop.path / "graph.graphml")
    assert [node.get("id") for node in document.iter(f"{GRAPHML}node")] == ids
    assert [(edge.get("source"), edge.get("target")) for edge in document.iter(f"{GRAPHML}edge")] == links
