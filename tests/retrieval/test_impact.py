import pytest

from sg_ide.errors import SgError
from sg_ide.index.current import current_index
from sg_ide.reports.impact import impact_report

FILES = {
    "tax.py": "def vat(): ...\n\ndef rate(): ...\n\n"
    "class Ledger:\n    def book_entry(self):\n        vat()\n",
    "cart.py": "from tax import vat\ndef total():\n    return vat()\ndef pay():\n    total()\n",
    "web.py": "from cart import pay\ndef checkout():\n    pay()\ndef audit(x):\n    x.book_entry()\n",
    "tests/test_cart.py": "from cart import total\ndef test_total():\n    total()\n",
}


def impact(repo, *arguments, **options):
    with current_index(repo.root) as index:
        return impact_report(index, *arguments, **options).data


def rows(data, key="callers"):
    return [(row["symbol"], row["depth"], row["grade"]) for row in data[key]]


def test_callers_are_listed_by_depth_with_tests_apart(repo):
    data = repo.write(FILES).json("impact", "vat")
    assert rows(data) == [
        ("total", 1, "import"),
        ("Ledger.book_entry", 1, "file"),
        ("pay", 2, "file"),
        ("audit", 2, "unique"),
        ("checkout", 3, "import"),
    ]
    assert rows(data, "tests") == [("test_total", 2, "import")]
    assert data["test_files"] == ["tests/test_cart.py"]


def test_strict_drops_guesses_and_whatever_is_reached_through_one(repo):
    repo.write(FILES | {"job.py": "from web import audit\ndef nightly():\n    audit(1)\n"})
    guessed = {row["symbol"] for row in impact(repo, "vat")["callers"] if row["guess"]}
    assert guessed == {"audit", "nightly"}
    assert {row[0] for row in rows(impact(repo, "vat", strict=True))}.isdisjoint(guessed)


def test_depth_and_limit_cut_the_list_and_the_text_says_so(repo):
    text = repo.write(FILES).run("impact", "vat", "--depth", 1, "--limit", 1).stdout
    assert "2 callers and 0 tests" in text
    assert "cart.py:3  total  calls vat  [import]\n  (1 of 2 callers)" in text


def test_recursion_ends(repo):
    repo.write({"m.py": "def a():\n    b()\ndef b():\n    a()\n"})
    assert rows(impact(repo, "a", depth=20)) == [("b", 1, "file")]


def test_a_file_gives_outside_callers_and_importers(repo):
    data = impact(repo.write(FILES), "tax.py", depth=1)
    assert rows(data) == [("total", 1, "import"), ("audit", 1, "unique")]
    assert data["importers"] == ["cart.py"]


def test_a_class_includes_its_members_and_a_line_only_its_symbol(repo):
    repo.write(FILES)
    assert rows(impact(repo, "Ledger")) == rows(impact(repo, "tax.py:7")) == [("audit", 1, "unique")]
    assert rows(impact(repo, "tax.py:3")) == []


def test_an_override_may_be_run_by_callers_of_the_base_and_by_ambiguous_calls(repo):
    repo.write(
        {
            "base.py": "class Base:\n    def draw_it(self): ...\n"
            "    def show(self):\n        self.draw_it()\n",
            "sub.py": "from base import Base\nclass Sub(Base):\n    def draw_it(self): ...\n",
            "use.py": "def use(x):\n    x.draw_it()\n",
        }
    )
    assert rows(impact(repo, "Sub.draw_it")) == [("Base.show", 1, "override"), ("use", 1, "ambiguous")]
    assert rows(impact(repo, "Sub.draw_it", strict=True)) == []


def test_an_ambiguous_name_lists_the_candidates(repo):
    repo.write({"a.py": "def save(): ...\n", "b.py": "def save(): ...\n"})
    message = repo.run("impact", "save", code=1).stderr
    assert "a.py::save" in message and "b.py::save" in message


def test_a_diff_leads_with_the_users_of_a_removed_symbol(repo):
    repo.write(FILES).commit().write({"tax.py": FILES["tax.py"].replace("def vat", "def sales_tax")})
    repo.write({"cart.py": FILES["cart.py"].replace("vat()", "vat() + 1")})
    data = repo.json("impact", "--diff", "HEAD", "--depth", 2)
    assert [(row["status"], row["symbol"]) for row in data["changes"]] == [
        ("removed", "vat"),
        ("changed", "total"),
        ("added", "sales_tax"),
    ]
    broken = [(row["symbol"], row["via"]) for row in data["callers"][:2] if row["via_removed"]]
    assert broken == [("total", "tax.py::vat"), ("Ledger.book_entry", "tax.py::vat")]
    assert "Still using a removed symbol:" in repo.run("impact", "--diff").stdout


@pytest.mark.parametrize(
    ("path", "text", "caller", "calling"),
    [
        ("tax.py", "def vat(): ...\n", "use.py", "from tax import vat as v\ndef use():\n    v()\n"),
        (
            "tax.ts",
            "export function vat() {}\n",
            "use.ts",
            "import {vat} from './tax'\nfunction use() { vat() }",
        ),
        ("p/tax.go", "package p\nfunc vat() {}\n", "p/use.go", "package p\nfunc use() { vat() }\n"),
    ],
)
def test_callers_of_a_deleted_file_are_found(repo, path, text, caller, calling):
    repo.write({path: text, caller: calling}).commit().git("rm", "-q", path)
    repo.commit()
    assert [(row["path"], row["via"]) for row in impact(repo, None, "HEAD~1")["callers"]] == [
        (caller, f"{path}::vat")
    ]


def test_a_symbol_that_moved_and_is_still_reachable_breaks_nobody(repo):
    repo.write(
        {"tax.py": "def vat(): ...\n", "use.py": "from tax import vat\ndef use():\n    vat()\n"}
    ).commit()
    repo.write({"tax.py": "from rates import vat\n", "rates.py": "def vat(): ...\n"})
    assert [(row["via"], row["via_removed"]) for row in impact(repo)["callers"]] == [("rates.py::vat", False)]


def test_importers_of_a_removed_constant_are_listed(repo):
    repo.write({"tax.py": "RATE = 1\nOTHER = 2\n", "use.py": "from tax import RATE\n"})
    repo.write({"safe.py": "from tax import OTHER\n"}).commit().write({"tax.py": "OTHER = 2\n"})
    assert impact(repo)["importers"] == ["use.py"]


def test_a_changed_test_still_covers_the_changed_code(repo):
    repo.write(FILES).commit().write({"cart.py": FILES["cart.py"].replace("vat()", "vat() + 1")})
    repo.write({"tests/test_cart.py": FILES["tests/test_cart.py"].replace("    total", "    assert total")})
    assert rows(impact(repo), "tests") == [("test_total", 1, "import")]


def test_no_change_is_said_plainly(repo):
    assert repo.write(FILES).commit().run("impact", "--diff").stdout == "No indexed file differs from HEAD.\n"


def test_a_depth_past_the_limit_is_refused(repo):
    with pytest.raises(SgError, match="from 1 to 20"):
        impact(repo.write(FILES), "vat", depth=21)
