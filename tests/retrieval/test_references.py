"""In the sources below a line ends in `+` if it is a reference, `~` if a guess, and `?` if unresolved."""

import random
import re

import pytest

from sg_ide.index.current import current_index
from sg_ide.reports.graph import references_report
from sg_ide.retrieval.references import ReferenceSearch
from sg_ide.retrieval.usage import find_usage, symbol_or_field
from tests.index.parsing.outline import FIXTURES

MARK = re.compile(r"(?m)  ([+~?])$")

CASES = {
    "a function as a value": (
        "auth.py::guard",
        {
            "auth.py": "def guard(): ...\n",
            "web.py": """from auth import guard as check  +
def page(user=Depends(check)): ...  +
def shadowed(check):
    return check
def named():
    run(check=1)  # check
    return "check"
ROUTES = {"a": check}  +
""",
            "other.py": "from library import guard\nHOOKS = [guard]\n",
        },
    ),
    "a Python type": (
        "Cart",
        {
            "cart.py": """class Cart:
    def merge(self, other: "Cart"): ...  +
def load() -> list[Cart]:  +
    assert isinstance(x, Cart)  +
    return Literal["Cart"]
"""
        },
    ),
    "a Python field": (
        "Cart.total",
        {
            "cart.py": """class Cart:
    total: int = 0
    def clear(self):
        self.total = 0  +
class Bill:
    def __init__(self, cart: Cart | None):
        self.cart = cart
        self.total = 1
    @property
    def carts(self) -> list[Cart]: ...
""",
            "use.py": """from cart import Bill, Cart
async def show(bill: Bill, anything):
    bill.total
    bill.cart.total  +
    for each in bill.carts:
        each.total  +
    Cart(total=1)  +
    anything.total  ?
""",
        },
    ),
    "a method on what a function returns": (
        "Rows.update",
        {
            "rows.py": "class Rows:\n    def update(self): ...\ndef rows() -> Rows: ...\n",
            "use.py": """from rows import rows
def f(x):
    found = rows()
    found.update()  +
    known = {}
    known.update()
    x.update()  ?
""",
        },
    ),
    "a setting": (
        "TAX_RATE",
        {
            "shop/settings.py": "TAX_RATE = 1\n",
            "tax.py": "from django.conf import settings\nimport rates\n"
            "a = settings.TAX_RATE  ~\nb = rates.TAX_RATE\n",
        },
    ),
    "a dotted path": (
        "Guard",
        {
            "shop/auth.py": "class Guard: ...\n",
            "shop/settings.py": 'STEPS = [\n    "shop.auth.Guard",  ~\n    "other.auth.Guard",\n]\n',
            "pyproject.toml": '[project.scripts]\nguard = "shop.auth:Guard"  ~\n',
        },
    ),
    "a template": (
        "Cart.grand_total",
        {
            "cart.py": "class Cart:\n    def grand_total(self): ...\n",
            "cart.html": "<p>cart.grand_total</p>\n{% if cart.grand_total %}  ~\n{{ 'a.grand_total' }}\n",
        },
    ),
    "a fixture": (
        "client",
        {
            "tests/conftest.py": "@pytest.fixture\ndef client(): ...\n",
            "tests/test_a.py": "def test_a(client):  ~\n    client.get()\n",
            "shop.py": "def send(client): ...\n",
        },
    ),
    "a TypeScript field": (
        "Cart.total",
        {
            "cart.ts": """export interface Cart { total: number }
export interface Shop { carts: Cart[]; total: number }
export async function load(): Promise<Shop> {}
export function pay(cart: Cart) {}
""",
            "use.tsx": """import { load, pay, type Cart } from "./cart"
async function f(total: number) {
  const shop = await load()
  shop.total
  shop.carts.map((cart) => cart.total)  +
  pay({ total })  +
  return <Row total={1} />  +
}
function Row({ total }: Cart) {  +
  return total
}
""",
        },
    ),
    "a default export and an export under another name": (
        "tax.ts::vat",
        {
            "tax.ts": "function vat() {}\nexport default vat  +\nexport { vat as levy }  +\n",
            "a.ts": 'import rate from "./tax"  +\nexport const all = { rate }  +\n',
            "b.ts": 'import { levy } from "./tax"  +\nrun(levy)  +\n{ const levy = 1; run(levy) }\n',
        },
    ),
    "a constant behind an import that leads nowhere": (
        "RATE",
        {
            "src/tax.ts": "export const RATE = 1\n",
            "a.ts": 'import { RATE } from "$generated/tax"\nrun(RATE)  ~\n',
            "b.ts": 'import { RATE } from "library"\nrun(RATE)\n',
        },
    ),
    "a Go field": (
        "Cart.Total",
        {
            "go.mod": "module shop\n",
            "cart/cart.go": """package cart
type Cart struct {
    Total int
}
type Big struct{ *Cart }
type Bill struct{ Total int }
func Load() (map[string]Big, error) {}
func New() Cart {}
""",
            "main.go": """package main
import "shop/cart"
func f(bill cart.Bill) {
    carts, err := cart.Load()
    for _, each := range carts {
        print(each.Total)  +
    }
    print(cart.New().Total)  +
    print(bill.Total, cart.Bill{Total: 1})
    _ = []cart.Cart{{Total: 1}}  +
}
""",
        },
    ),
    "a field with its type's name": (
        "Server.server",
        {"server.go": "package a\ntype Server struct {\n server int\n}\nvar s = Server{server: 1}  +\n"},
    ),
    "a Go type with a method of its name": (
        "a.go::Style",
        {
            "a.go": "package a\ntype Style int\ntype View struct {\n s Style  +\n}\n"
            "func (v View) Style() {}\nfunc f() Style {}  +\n"
        },
    ),
    "a Java constant": (
        "Tax.RATE",
        {
            "a/Tax.java": "package a;\nclass Tax {\n  static int RATE = 1;\n"
            "  int f() { return RATE; }  +\n}\n",
            "a/Use.java": "package a;\nclass Use {\n  int g() { return Tax.RATE; }  +\n"
            "  int h(int RATE) { return RATE; }\n}\n",
        },
    ),
    "a Rust function": (
        "vat",
        {
            "Cargo.toml": '[package]\nname = "shop"\n',
            "src/tax.rs": "pub fn vat() {}\n",
            "src/lib.rs": "mod tax;\nfn f() { run(tax::vat); }  +\nfn g(vat: u8) { run(vat); }\n",
        },
    ),
    "markup": (
        "vat",
        {
            "tax.ts": "export function vat() {}\n",
            "A.vue": """<template>
  <!-- {{ vat }} --> vat
  <p v-for="x in vat()"  +
     :title="{ a: vat }">  +
     {{ vat(1) }}</p>  +
</template>
<script setup>
import { vat } from "./tax"  +
</script>
<style>p { vat: 1 }</style>
""",
            "B.svelte": """<script>
import { vat } from "./tax"  +
</script>
{#each vat() as x}  +
  <p use:vat  +
     on:click={() => { vat() }}>vat</p>  +
{/each}
""",
            "C.astro": '---\nimport { vat } from "./tax"  +\n---\n'
            "<ul>{all.map((x) => <li>{vat(x)}</li>)}</ul>  +\n",
        },
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_marked_lines_are_found_and_no_others(repo, case):
    target, files = CASES[case]
    repo.write({path: MARK.sub("", text) for path, text in files.items()})
    with current_index(repo.root) as index:
        data = references_report(index, target, strict=False).data
    found = {(row["path"], row["line"]): "~" if row["guess"] else "+" for row in data["references"]}
    found |= {(row["path"], row["line"]): "?" for row in data["unresolved"]}
    assert found == {
        (path, text.count("\n", 0, mark.start()) + 1): mark[1]
        for path, text in files.items()
        for mark in MARK.finditer(text)
    }


GUARDED = {
    "auth.py": "LIMIT = 1\ndef database(): ...\ndef user(db=Depends(database)):\n    return LIMIT\n",
    "web.py": "from auth import user\ndef invoices(who=Depends(user)): ...\n",
}


def test_impact_follows_references_at_every_depth(repo):
    rows = repo.write(GUARDED).json("impact", "database")["callers"]
    assert [(row["symbol"], row["depth"], row["relation"]) for row in rows] == [
        ("user", 1, "use"),
        ("invoices", 2, "use"),
    ]


def test_the_other_answers_count_references(repo):
    repo.write(GUARDED)
    assert "Other references:\n  web.py:2  invoices  [use, import]" in repo.run("get", "user").stdout
    assert "0 callers and 1 other reference" in repo.run("graph", "callers", "user").stdout
    assert repo.json("route", "change auth.py::database")["blast_radius"]["references"] > 0
    assert "2 references in 1 file." in repo.run("graph", "references", "user").stdout


def test_a_field_is_a_target_of_get_and_impact(repo):
    repo.write({"a.py": "class Cart:\n    total = 0\ndef show(cart: Cart):\n    return cart.total\n"})
    assert "a.py:4  show  uses Cart.total" in repo.run("impact", "Cart.total").stdout
    assert repo.run("get", "Cart.total").stdout.startswith("a.py:2-2  Cart.total\n    total = 0")
    assert "No indexed symbol" in repo.run("graph", "references", "Cart.missing", code=1).stderr


def test_a_diff_finds_what_still_passes_a_removed_function(repo):
    repo.write(GUARDED).commit().write({"auth.py": "def database(): ...\n"})
    rows = repo.json("impact", "--diff")["callers"]
    assert [(row["symbol"], row["via"], row["via_removed"]) for row in rows] == [
        ("invoices", "auth.py::user", True)
    ]


def test_a_call_through_a_go_interface_may_reach_the_method(repo):
    source = "package a\ntype Saver interface{\n Save()\n}\ntype Disk struct{}\nfunc (d Disk) Save() {}\n"
    repo.write({"a.go": source + "func keep(s Saver) { s.Save() }\n"})
    assert "keep  may call Disk.Save  [override?]" in repo.run("impact", "Disk.Save").stdout


def test_files_past_the_budget_are_named_and_keep_their_calls(repo):
    repo.write({"a.py": "def vat(): ...\n", "b.py": "from a import vat\ndef f():\n    vat()\nall = [vat]\n"})
    with current_index(repo.root) as index:
        usage = find_usage(index, symbol_or_field(index, "vat"), ReferenceSearch(index, 2_000))
    assert [use[:3] for use in usage.uses] == [("b.py", 3, "call")]
    assert usage.doubt == "Only calls were looked for in 1 file: b.py."


def test_a_file_larger_than_the_budget_is_named_without_being_read(repo):
    filler = "x = 1\n" * 1_000
    repo.write(
        {
            "a.py": "def vat(): ...\n",
            "b.py": f"from a import vat\ndef f():\n    vat()\n{filler}",
            "page.html": "{{ vat }}\n" + filler,
            "other.go": "package a\nfunc vat() {}\n" + "// x = 1\n" * 1_000,
        }
    )
    with current_index(repo.root) as index:
        repo.write({"b.py": "changed = True\n"})
        usage = find_usage(index, symbol_or_field(index, "a.py::vat"), ReferenceSearch(index, 3_000))
        assert not index.stale_paths
    assert [use[:3] for use in usage.uses] == [("b.py", 3, "call")]
    assert usage.unsearched == ["b.py", "page.html"]


def test_every_name_in_every_language_gets_an_answer_even_in_a_damaged_file(repo):
    chance = random.Random(0)
    for fixture in FIXTURES:
        text = fixture.read_text(encoding="utf-8")
        damaged = re.sub(r"\w+|[^\w\s]", lambda token: token[0] * (chance.random() > 0.08), text)
        repo.write({f"whole/{fixture.name}": text, f"damaged/{fixture.name}": damaged})
    with current_index(repo.root) as index:
        names, known = ReferenceSearch(index, 0).names, 0
        for tree in filter(None, map(names.tree, index.paths())):
            for name in sorted(set(re.findall(r"\w+", tree.source.decode()))):
                for node in tree.names(name):
                    names.key_meaning(tree, node)
                    known += names.types.value(tree, node) is not None
    assert known > 500
