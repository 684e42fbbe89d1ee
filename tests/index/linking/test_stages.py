from tests.support.graph import Graph


def test_each_edge_keeps_the_stage_that_resolved_it(repo):
    graph = Graph(
        repo,
        {
            "shop/tax.py": "def vat(): ...\nclass Ledger:\n    def book_entry(self): ...\n",
            "shop/cart.py": "from .tax import vat\n"
            "def rounded(): ...\n"
            "class Cart:\n"
            "    def subtotal(self): ...\n"
            "    def pay(self, ledger):\n"
            "        rounded(self.subtotal() + vat())\n"
            "        ledger.book_entry()\n",
        },
    )
    assert graph.targets("shop/cart.py::Cart.pay") == {
        "shop/cart.py::rounded": "file",
        "shop/cart.py::Cart.subtotal": "qualifier",
        "shop/tax.py::vat": "import",
        "shop/tax.py::Ledger.book_entry": "unique",
    }


def test_a_call_with_two_candidates_is_marked_and_not_linked(repo):
    method = "class {}:\n    def settle(self): ...\n"
    files = {"a.py": method.format("A"), "b.py": method.format("B"), "c.py": "def f(x):\n    x.settle()\n"}
    graph = Graph(repo, files)
    assert graph.edges == set()
    assert graph.ambiguous == {("c.py::f", "settle")}


def test_self_and_super_follow_the_method_resolution_order(repo):
    graph = Graph(
        repo,
        {
            "base.py": "class Base:\n    def save(self): ...\n    def check(self): ...\n"
            "class Left(Base): ...\n"
            "class Right(Base):\n    def check(self): ...\n",
            "leaf.py": "import base\nclass Leaf(base.Left, base.Right):\n"
            "    def save(self):\n        self.check()\n        super().save()\n",
        },
    )
    assert graph.targets("leaf.py::Leaf.save") == {
        "base.py::Right.check": "qualifier",
        "base.py::Base.save": "qualifier",
    }
    assert ("leaf.py::Leaf", "base.py::Left", "inherit", "import") in graph.edges


def test_making_an_instance_links_the_class_and_its_inherited_constructor(repo):
    source = "class A:\n    def __init__(self): ...\nclass B(A): ...\ndef make():\n    return B()\n"
    assert Graph(repo, {"m.py": source}).edges == {
        ("m.py::B", "m.py::A", "inherit", "file"),
        ("m.py::make", "m.py::B", "new", "file"),
        ("m.py::make", "m.py::A.__init__", "call", "file"),
    }


def test_a_class_can_extend_an_import_of_its_own_name(repo):
    graph = Graph(repo, {"a.py": "class Form: ...\n", "b.py": "from a import Form\nclass Form(Form): ...\n"})
    assert graph.targets("b.py::Form") == {"a.py::Form": "import"}


def test_top_level_code_is_a_caller(repo):
    graph = Graph(repo, {"m.py": "def main(): ...\n\nif __name__ == '__main__':\n    main()\n"})
    assert graph.targets("m.py::(top level)") == {"m.py::main": "file"}


def test_functions_named_like_builtin_methods_get_no_invented_callers(repo):
    graph = Graph(
        repo,
        {
            "store.py": "def len(): ...\nclass Store:\n    def get(self): ...\n    def append(self): ...\n",
            "use.py": "def f(d, rows):\n    rows.append(d.get(1))\n    return len(rows)\n",
            "stack.js": "export class Stack {\n  push() {}\n}\n",
            "use.js": "function f(list) { list.push(1) }\n",
            "src/lib.rs": "struct Bag;\nimpl Bag {\n  fn new() {}\n  fn len(&self) {}\n}\n"
            "fn f() { Vec::new().len(); }\n",
        },
    )
    assert graph.edges == set()
    assert graph.ambiguous == {("use.py::f", "get"), ("use.py::f", "append"), ("use.js::f", "push")}


def test_a_builtin_name_still_resolves_on_a_known_type(repo):
    source = "class Store:\n    def get(self): ...\ndef f(store: Store):\n    store.get()\n"
    assert Graph(repo, {"m.py": source}).targets("m.py::f") == {"m.py::Store.get": "qualifier"}


def test_names_from_outside_libraries_do_not_resolve_into_the_project(repo):
    graph = Graph(
        repo,
        {
            "app/__init__.py": "",
            "app/json.py": "def dumps(): ...\ndef fetch_page(): ...\nclass C:\n    def log_in(self): ...\n",
            "app/use.py": "import json, web\nfrom web import fetch_page, View\n"
            "def f():\n    json.dumps()\n    fetch_page()\n    web.session.log_in()\n"
            "class Page(View):\n    def show(self):\n        self.log_in()\n",
            "app/star.py": "from web import *\ndef f():\n    fetch_page()\n",
        },
    )
    assert graph.edges == graph.imports == set()


def test_source_is_never_guessed_into_tests(repo):
    files = {
        "tests/fakes.py": "class Fake:\n    def charge_card(self): ...\n",
        "tests/test_pay.py": "def test_pay(gateway):\n    gateway.charge_card()\n",
        "pay.py": "def pay(gateway):\n    gateway.charge_card()\n",
    }
    assert {edge[0] for edge in Graph(repo, files).edges} == {"tests/test_pay.py::test_pay"}


def test_names_cross_languages_only_within_a_family(repo):
    graph = Graph(
        repo,
        {
            "a.ts": "export class A {\n  chargeCard() {}\n}\n",
            "b.js": "function f(a) { a.chargeCard() }\n",
            "c.py": "def f(a):\n    a.chargeCard()\n",
        },
    )
    assert graph.edges == {("b.js::f", "a.ts::A.chargeCard", "call", "unique")}


def test_copies_of_a_project_resolve_within_themselves(repo):
    project = {
        "pyproject.toml": "[project]\n",
        "shop/__init__.py": "",
        "shop/tax.py": "def vat(): ...\nclass Ledger:\n    def book_entry(self): ...\n",
        "tests/test_tax.py": "from shop.tax import vat\ndef test_vat(x):\n    x.book_entry(vat())\n",
    }
    graph = Graph(repo, {f"{copy}/{path}": text for copy in "ab" for path, text in project.items()})
    for copy in "ab":
        assert graph.targets(f"{copy}/tests/test_tax.py::test_vat") == {
            f"{copy}/shop/tax.py::vat": "import",
            f"{copy}/shop/tax.py::Ledger.book_entry": "unique",
        }


def test_cycles_and_long_chains_of_imports_and_bases_end(repo):
    chain = {f"m{n}.py": f"from m{n + 1} import far\n" for n in range(60)}
    graph = Graph(
        repo,
        {
            **chain,
            "deep.py": "".join(f"class C{n}(C{n + 1}):\n    def f{n}(self): self.g()\n" for n in range(1200)),
            "a.py": "from b import *\nfrom m0 import far\nclass A(B):\n    def f(self): self.g(far(), h())\n",
            "b.py": "from a import *\nclass B(A): ...\n",
        },
    )
    assert graph.targets("a.py::A") == {"b.py::B": "import"}
    assert graph.targets("a.py::A.f") == {}
