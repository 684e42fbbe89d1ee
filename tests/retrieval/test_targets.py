"""`get`, `expand` and `overview`."""

import pytest

from tests.support.shop import DISCOUNT_BODY


@pytest.mark.parametrize(
    "target", ["shop/pricing.py::apply_discount", "apply_discount", "shop/pricing.py", "shop/pricing.py:4-5"]
)
def test_each_form_of_target_expands(shop, target):
    [item] = shop.json("expand", target)["items"]
    assert DISCOUNT_BODY in item["code"] and item["path"] == "shop/pricing.py"


def test_get_gives_callers_callees_and_tests(shop):
    [symbol] = shop.json("get", "apply_discount")["symbols"]
    assert symbol["doc"] == "Take a percentage off a price."
    assert "checkout" in [caller["symbol"] for caller in symbol["callers"]]
    assert [test["symbol"] for test in symbol["tests"]] == ["test_half_price"]
    assert shop.json("get", "checkout")["symbols"][0]["callees"][0]["symbol"] == "apply_discount"


def test_a_cut_source_says_where_the_rest_is(shop):
    assert "The rest is shop/pricing.py:2-9" in shop.run("expand", "shop/pricing.py", "--budget", 10).stdout


@pytest.mark.parametrize("target", ["nothing", "../outside.py", ".env", "shop/pricing.py:90-99"])
def test_a_target_out_of_reach_is_refused(shop, target):
    shop.write({"../outside.py": "PRIVATE = 1\n", ".env": "PRIVATE=1\n"})
    finished = shop.run("expand", target, code=1)
    assert finished.stderr.startswith("sg-ide: ") and "PRIVATE" not in finished.stdout + finished.stderr


def test_overview_puts_the_most_used_symbol_first(shop):
    overview = shop.json("overview")
    assert overview["central"][0]["symbol"] == "apply_discount"
    assert {area["path"] for area in overview["areas"]} == {"shop", "accounts"}
