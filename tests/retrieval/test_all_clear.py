"""No answer looks complete when it is not."""

import pytest

STORE = {
    "rows.py": "class Rows:\n    def update(self): ...\n",
    "views.py": "def rename(shop):\n    shop.rows().update()\n",
    "system.py": "import os\ndef configure(known: dict):\n    os.environ.update()\n    known.update()\n",
}
DOUBT = "1 use of the name update could not be resolved: views.py:2."


@pytest.mark.parametrize(
    "command",
    ["impact", "impact --strict", "get", "graph callers", "graph callers --strict", "route"],
)
def test_every_answer_says_how_many_calls_were_not_resolved_and_where(repo, command):
    text = repo.write(STORE).run(*command.split(), "Rows.update").stdout
    assert DOUBT in text and "No callers found" not in text


def test_json_says_so_too(repo):
    place = [{"path": "views.py", "line": 2, "name": "update"}]
    impact = repo.write(STORE).json("impact", "Rows.update", "--strict")
    assert (impact["callers"], impact["unresolved"], impact["totals"]["unresolved"]) == ([], place, 1)
    assert repo.json("get", "Rows.update")["symbols"][0]["unresolved"] == place
    assert repo.json("graph", "callers", "Rows.update", "--strict")["unresolved"] == place
    assert repo.json("route", "Rows.update")["blast_radius"]["unresolved"] == 1


def test_a_method_that_is_added_later_gets_the_calls_that_were_there(repo):
    repo.write({"views.py": STORE["views.py"]}).run("index")
    assert DOUBT in repo.write(STORE).run("impact", "Rows.update").stdout


def test_a_list_that_is_cut_says_how_much_it_shows(repo):
    calls = "".join(f"def test_{n}(x):\n    vat()\n    x.update()\n" for n in range(20))
    repo.write(STORE | {"tax.py": "def vat(): ...\n", "tests/test_a.py": f"from tax import vat\n{calls}"})
    text = repo.run("get", "vat").stdout
    assert "Callers (12 of 20):" in text and "Likely tests (3 of 20):" in text
    assert "Tests (4 of 20):" in repo.run("impact", "vat", "--limit", 4).stdout
    assert "(4 of 21)." in repo.run("get", "Rows.update").stdout


def reasons(repo, *options):
    rows = repo.json("impact", "--diff", *options)["test_file_reasons"]
    return {row["path"]: row["reasons"] for row in rows}


@pytest.mark.parametrize(
    ("source", "test", "other"),
    [
        ("shop/cart.py", "tests/shop/test_cart.py", "tests/admin/test_cart.py"),
        ("cart/__init__.py", "cart/tests.py", "tests/cart/__init__.py"),
        ("src/cart/index.ts", "src/cart/index.test.ts", "src/tax/index.test.ts"),
        ("src/Cart.vue", "src/__tests__/Cart.spec.ts", "src/__tests__/Tax.spec.ts"),
        ("src/main/shop/Cart.java", "src/test/shop/CartTest.java", "src/test/shop/TaxTest.java"),
        ("lib/cart.rb", "spec/cart_spec.rb", "spec/tax_spec.rb"),
    ],
)
def test_a_diff_finds_the_test_file_of_the_same_name(repo, source, test, other):
    repo.write(dict.fromkeys((source, test, other), "one\n")).commit().write({source: "two\n"})
    assert reasons(repo) == {test: ["name"]}
    assert "1 test file may cover it" in repo.run("impact", "--diff").stdout
    assert reasons(repo, "--strict") == {}


def test_a_diff_finds_tests_by_import_by_history_and_by_being_changed(repo):
    repo.write(
        {"tax.py": "def vat(): ...\n", "tests/test_a.py": "import tax\n", "tests/test_d.py": ""}
    ).commit()
    for number in range(2):
        repo.write({"tax.py": f"def vat(): {number}\n", "tests/test_b.py": f"x = {number}\n"}).commit()
    repo.write({"tax.py": "def vat(): 9\n", "tests/test_c.py": "def test_new(): ...\n"})
    assert list(reasons(repo).items()) == [
        ("tests/test_c.py", ["changed"]),
        ("tests/test_b.py", ["history"]),
        ("tests/test_a.py", ["import"]),
    ]


def test_a_diff_in_go_finds_the_tests_of_its_package(repo):
    repo.write(dict.fromkeys(("a/tax.go", "a/all_test.go", "b/all_test.go"), "package a\n")).commit()
    assert reasons(repo.write({"a/tax.go": "package a\nfunc vat() {}\n"})) == {"a/all_test.go": ["package"]}
