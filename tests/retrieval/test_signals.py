"""Each case has a rival that matches as well, and would win a tie, but for the evidence that is named."""

import pytest

from sg_ide.index.current import current_index
from sg_ide.retrieval.file_signals import FILE_SIGNALS
from sg_ide.retrieval.query import parse_query, scope_of
from sg_ide.retrieval.search import search
from sg_ide.retrieval.symbol_signals import SYMBOL_SIGNALS
from sg_ide.retrieval.weights import WEIGHTS

AGAINST = {"unparsed", "is_test", "is_data", "name_unsaid"}
BODY = "    return parcel.weight * zone.rate\n"
PRICE = f"def price(parcel, zone):\n{BODY}"
QUOTE = f"def quote(parcel, zone):\n{BODY}"
FRAME = 'Traceback (most recent call last):\n  File "/srv/{}", line {}, in {}\nTypeError'
CASES = {
    "the file's name": (
        {"a.py": PRICE, "tariff.py": PRICE},
        "parcel weight in the tariff",
        "tariff.py::price",
    ),
    "the folder": ({"air/a.py": PRICE, "sea/a.py": PRICE}, "parcel weight by sea", "sea/a.py::price"),
    "a name with no other words": (
        {"tariff_export_dialog.py": PRICE, "tariff_zone.py": PRICE},
        "parcel tariff",
        "tariff_zone.py::price",
    ),
    "a page is named by its folder": (
        {"basket/summary.py": PRICE, "cart/[id]/page.py": PRICE},
        "fix(basket, cart): parcel weight",
        "cart/[id]/page.py::price",
    ),
    "the scope": (
        {"air/a.py": PRICE, "sea/a.py": PRICE},
        "fix(sea): parcel weight is as by air",
        "sea/a.py::price",
    ),
    "a scope's short form": (
        {"addresses/a.py": PRICE, "authentication/a.py": PRICE},
        "auth: parcel weight",
        "authentication/a.py::price",
    ),
    "a path": ({"x/a.py": PRICE, "y/a.py": PRICE}, "parcel weight is off in y/a.py", "y/a.py::price"),
    "a name": ({"a.py": PRICE + QUOTE}, "`quote` has the wrong parcel weight", "a.py::quote"),
    "a name in the details": ({"a.py": PRICE + QUOTE}, "parcel weight\nsee `quote`", "a.py::quote"),
    "a class": (
        {"a.py": "".join(f"class {name}:\n  def price(parcel, zone):\n{BODY}" for name in ("Air", "Sea"))},
        "Sea.price has the wrong parcel weight",
        "a.py::Sea.price",
    ),
    "a frame's file": (
        {"x/a.py": PRICE, "y/a.py": PRICE},
        FRAME.format("y/a.py", 2, "price"),
        "y/a.py::price",
    ),
    "the order of quoted words": (
        {
            "a.py": PRICE + '    "heavy too for this zone parcel"\n',
            "b.py": PRICE + '    "parcel too heavy for zone"\n',
        },
        "ValueError: parcel too heavy for zone",
        "b.py::price",
    ),
    "more of the words": (
        {"a.py": PRICE, "b.py": PRICE + "    fragile\n"},
        "fragile parcel weight",
        "b.py::price",
    ),
    "logic": (
        {"a.py": PRICE + "    (zone)\n" * 2, "b.py": PRICE + "    if zone: 1\n" * 2},
        "parcel weight",
        "b.py::price",
    ),
    "code over data": (
        {"a.py": f"LIMIT = parcel.weight * zone.rate\n{PRICE}"},
        "parcel weight",
        "a.py::price",
    ),
}


@pytest.mark.parametrize(("files", "query", "first"), CASES.values(), ids=CASES)
def test_evidence_decides_between_rivals(repo, files, query, first):
    with current_index(repo.write(files).root) as index:
        assert search(index, query).hits[0].symbol.target == first


@pytest.mark.parametrize(
    ("headline", "scope"),
    [
        ("fix(cart)!: round totals", {"cart"}),
        ("🐛 Fix(CartView): round totals", {"cart", "view"}),
        ("[cart] round totals", {"cart"}),
        ("shop/cart: round totals", {"shop", "cart"}),
        ("fix: round totals", set()),
        ("KeyError: cart", set()),
        ("Cart::total is off", set()),
        ("the cart says: no", set()),
    ],
)
def test_the_scope_is_the_area_that_opens_the_headline(headline, scope):
    assert scope_of(parse_query(headline)) == scope


@pytest.mark.parametrize(
    ("edits", "first"),
    [
        ([("b.py", "Tidy up")], "b.py"),
        ([("b.py", "Charge for freight"), ("a.py", "Tidy up")], "b.py"),
        ([("a.py", "Charge for freight"), ("b.py", "Tidy up")], "a.py"),
    ],
)
def test_history_decides_between_equal_files(repo, edits, first):
    repo.write({"a.py": PRICE, "b.py": PRICE}).commit()
    for path, subject in edits:
        repo.write({path: PRICE.replace("*", "+")}).commit(subject)
    with current_index(repo.root) as index:
        assert search(index, "parcel weight for freight").hits[0].symbol.path == first


def test_every_signal_has_a_weight_that_points_its_way():
    signals = {signal.__name__ for signal in (*FILE_SIGNALS, *SYMBOL_SIGNALS)}
    assert {name: weight > 0 for name, weight in WEIGHTS.items()} == {n: n not in AGAINST for n in signals}
