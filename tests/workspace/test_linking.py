"""Calls from one member into another."""

import pytest

from tests.support.graph import Graph
from tests.support.sandbox import Repo

# A library, an application that imports it, and the call's two ends.
ACROSS = {
    "python": (
        {"pay/__init__.py": "", "pay/cards.py": "def charge():\n    pass\n"},
        {"main.py": "from pay.cards import charge\ndef run():\n    charge()\n"},
        ("main.py::run", "pay/cards.py::charge"),
    ),
    "python module": (
        {"pyproject.toml": "", "pay.py": "def charge():\n    pass\n"},
        {"main.py": "import pay\ndef run():\n    pay.charge()\n"},
        ("main.py::run", "pay.py::charge"),
    ),
    "python namespace": (
        {"acme/pay/cards.py": "def charge():\n    pass\n"},
        {"main.py": "from acme.pay.cards import charge\ndef run():\n    charge()\n"},
        ("main.py::run", "acme/pay/cards.py::charge"),
    ),
    "typescript": (
        {
            "package.json": '{"name": "@acme/pay", "main": "dist/index.js"}',
            "src/index.ts": "export function charge() {}",
        },
        {
            "package.json": "{}",
            "main.ts": 'import { charge } from "@acme/pay";\nfunction run() { charge(); }',
        },
        ("main.ts::run", "src/index.ts::charge"),
    ),
    "go": (
        {"go.mod": "module acme.dev/pay\n", "cards/c.go": "package cards\nfunc Charge() {}\n"},
        {
            "go.mod": "module acme.dev/app\n",
            "m.go": 'package main\nimport "acme.dev/pay/cards"\nfunc run() { cards.Charge() }',
        },
        ("m.go::run", "cards/c.go::Charge"),
    ),
    "rust": (
        {"Cargo.toml": '[package]\nname = "acme-pay"\n', "src/lib.rs": "pub fn charge() {}\n"},
        {"Cargo.toml": '[package]\nname = "app"\n', "src/main.rs": "fn run() { acme_pay::charge(); }\n"},
        ("src/main.rs::run", "src/lib.rs::charge"),
    ),
    "java": (
        {"Cards.java": "package acme.pay;\nclass Cards { static void charge() {} }"},
        {"App.java": "import acme.pay.Cards;\nclass App { void run() { Cards.charge(); } }"},
        ("App.java::App.run", "Cards.java::Cards.charge"),
    ),
    "c": (
        {"include/pay.h": "int charge(void);\n", "pay.c": "int charge(void) { return 1; }\n"},
        {"main.c": '#include "pay.h"\nint run(void) { return charge(); }\n'},
        ("main.c::run", "pay.c::charge"),
    ),
    "ruby": (
        {"lib/pay.rb": "module Pay\n  def self.charge\n  end\nend\n"},
        {"main.rb": "def run\n  Pay.charge\nend\n"},
        ("main.rb::run", "lib/pay.rb::Pay.charge"),
    ),
}

# The same names in two repositories that know nothing of each other.
NAMESAKES = {
    "a method": (
        "a.py",
        "class Box:\n    def seal_up(self):\n        pass\n",
        "def run(x):\n    x.seal_up()\n",
    ),
    "a loose module": (
        "config.py",
        "def load():\n    pass\n",
        "import config\ndef run():\n    config.load()\n",
    ),
    "a global": ("a.c", "int seal_up(void) { return 1; }\n", "int run(void) { return seal_up(); }\n"),
    "a class": (
        "a.rb",
        "class User\n  def self.seal_up\n  end\nend\n",
        "class User\nend\ndef run\n  User.seal_up\nend\n",
    ),
}


def workspace_of(tmp_path, **members):
    files = {
        f"{name}/{path}": text
        for name, own in members.items()
        for path, text in {**own, ".git/HEAD": ""}.items()
    }
    return Repo(tmp_path / "work").write(files)


@pytest.mark.parametrize("language", ACROSS)
def test_a_call_resolves_through_the_package_name_with_its_own_grade(tmp_path, language):
    library, application, (source, target) = ACROSS[language]
    work = workspace_of(tmp_path, lib=library, app=application)
    assert Graph(work, {}).targets(f"app/{source}") == {f"lib/{target}": "workspace"}
    [caller] = work.json("impact", f"lib/{target}", "--strict")["callers"]
    assert (caller["target"], caller["grade"]) == (f"app/{source}", "workspace")


@pytest.mark.parametrize("language", ACROSS)
def test_a_members_own_copy_wins(tmp_path, language):
    library, application, (source, _) = ACROSS[language]
    own = {f"copy/{path}": text for path, text in library.items()} | application
    own |= library if language in ("python module", "python namespace") else {}
    targets = Graph(workspace_of(tmp_path, a=library, app=own), {}).targets(f"app/{source}")
    assert [path.partition("/")[0] for path in targets] == ["app"]


@pytest.mark.parametrize("case", NAMESAKES)
def test_a_namesake_in_an_unrelated_member_is_neither_a_caller_nor_a_doubt(tmp_path, case):
    name, defining, calling = NAMESAKES[case]
    work = workspace_of(tmp_path, one={name: defining}, other={f"main.{name.partition('.')[2]}": calling})
    assert [edge for edge in Graph(work, {}).edges if edge[1].startswith("one/")] == []
    assert "other/" not in work.run("impact", f"one/{name}").stdout


def test_a_guess_reaches_a_member_that_the_file_imports(tmp_path):
    library = {"pay/__init__.py": "class Card:\n    def charge_it(self):\n        pass\n"}
    work = workspace_of(
        tmp_path, lib=library, app={"m.py": "import pay\ndef run(card):\n    card.charge_it()\n"}
    )
    assert Graph(work, {}).targets("app/m.py::run") == {"lib/pay/__init__.py::Card.charge_it": "unique"}


def test_a_guess_in_go_reaches_an_imported_package(tmp_path):
    library = {"go.mod": "module a.dev/pay\n", "c.go": "package pay\ntype C struct{}\nfunc (c C) Bill() {}\n"}
    source = 'package main\nimport "a.dev/pay"\nfunc run() { pay.All[0].Bill() }'
    work = workspace_of(tmp_path, lib=library, app={"go.mod": "module a.dev/app\n", "m.go": source})
    assert Graph(work, {}).targets("app/m.go::run") == {"lib/c.go::C.Bill": "unique"}


def test_an_inherited_constructor_in_another_member_has_the_grade_too(tmp_path):
    library = {"pay/__init__.py": "class Card:\n    def __init__(self):\n        pass\n"}
    application = {"m.py": "import pay\nclass Visa(pay.Card):\n    pass\ndef run():\n    Visa()\n"}
    targets = Graph(workspace_of(tmp_path, lib=library, app=application), {}).targets("app/m.py::run")
    assert targets == {"app/m.py::Visa": "file", "lib/pay/__init__.py::Card.__init__": "workspace"}


def test_a_constant_that_another_member_uses_has_the_grade_too(tmp_path):
    application = {"m.py": "from pay import LIMIT\ndef run():\n    return LIMIT\n"}
    work = workspace_of(tmp_path, lib={"pay/__init__.py": "LIMIT = 3\n"}, app=application)
    found = work.json("graph", "references", "LIMIT")["references"]
    assert {(row["path"], row["line"], row["stage"]) for row in found} == {
        ("app/m.py", line, "workspace") for line in (1, 3)
    }
