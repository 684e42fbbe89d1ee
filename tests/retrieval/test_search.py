"""What comes first, and why."""

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from sg_ide import Engine
from sg_ide.index.current import current_index
from sg_ide.retrieval.file_signals import FILE_SIGNALS
from sg_ide.retrieval.mentions import named_symbols
from sg_ide.retrieval.query import parse_query
from sg_ide.retrieval.search import search
from sg_ide.retrieval.symbol_signals import SYMBOL_SIGNALS
from sg_ide.retrieval.weights import WEIGHTS
from tests.support.shop import DISCOUNT_BODY


def results(repo, query, **options):
    return Engine(repo.root).search(query, **options).data["results"]


def best(repo, query):
    return results(repo, query)[0]


def test_every_signal_has_a_weight():
    assert {signal.__name__ for signal in (*FILE_SIGNALS, *SYMBOL_SIGNALS)} == WEIGHTS.keys()


@pytest.mark.parametrize(
    ("query", "symbol", "reason"),
    [
        ("issue_refund sends twice", "issue_refund", "named"),
        ("issueRefund", "issue_refund", "matches issueRefund"),
        ("estimating deliveries", "estimate_delivery", "matches"),
        ("clean up accounts/login.py", "verify_credentials", "its file is named"),
        ('It broke.\n  File "/srv/shop/pricing.py", line 9, in add_vat\nKeyError', "add_vat", "stack trace"),
        ("Boom\n    at run (C:\\app\\shop\\shipping.py:2:11)", "estimate_delivery", "stack trace"),
    ],
)
def test_the_best_result_says_why(shop, query, symbol, reason):
    found = best(shop, query)
    assert found["symbol"] == symbol and reason in "; ".join(found["reasons"])


def test_an_error_message_finds_the_code_that_raises_it(shop):
    shop.write({"shop/stock.py": 'def take(n):\n    raise OSError("no units remain on this shelf")\n'})
    found = best(shop, "It fails\nOSError: no units remain on this shelf")
    assert "holds quoted text" in found["reasons"] and found["symbol"] == "take"


def test_a_qualifier_chooses_among_namesakes(repo):
    repo.write(
        {f"{n}.py": f"class {n.title()}:\n    def save(self):\n        pass\n" for n in ("bill", "user")}
    )
    assert [best(repo, f"{name}.save")["symbol"] for name in ("Bill", "User")] == ["Bill.save", "User.save"]


def test_a_member_that_does_not_exist_yet_leads_to_its_class(repo):
    repo.write(
        {
            "orders.py": "class Cart:\n    def total(self):\n        return 0\n",
            "cache.py": "class Cache:\n    def clear(self):\n        self.entries = None\n",
        }
    )
    assert best(repo, "add Cart.clear() for guests")["path"] == "orders.py"


def test_constructors_do_not_make_a_class_name_ambiguous(repo):
    overloads = "".join(f"    Invoice({kind} total) {{}}\n" for kind in ("int", "long", "String"))
    repo.write({"Billing.java": f"class Invoice {{\n{overloads}}}\n"})
    with current_index(str(repo.root)) as index:
        named = named_symbols(index, "source", parse_query("`Invoice`"))
    assert [symbol.strength for symbol in named] == [1.0] * 4


def test_a_bare_name_gives_its_definition_before_its_users(repo):
    method = "    def page(self):\n" + "        paginator = self.paginator.next_paginator\n" * 30
    repo.write({"paging.py": f"class Paginator:\n{method}", "views.py": f"class View:\n{method}"})
    assert best(repo, "Paginator")["symbol"] == best(repo, "explain Paginator")["symbol"] == "Paginator"


def test_what_the_named_code_calls_comes_along(shop):
    found = {row["symbol"]: row["reasons"] for row in results(shop, "checkout gives a wrong sum")}
    assert "called by a close match" in found["apply_discount"]


def test_tests_docs_and_config_rank_below_code_until_they_are_asked_for(shop):
    shop.write({"README.md": "# Discount\nA discount is a discount.\n", "ci.yml": "discount: true\n"})
    assert best(shop, "discount")["role"] == "source"
    assert best(shop, "test_half_price fails")["symbol"] == "test_half_price"
    assert best(shop, "mention the discount in README.md")["path"] == "README.md"
    assert best(shop, "turn the discount off in ci.yml")["path"] == "ci.yml"


def test_a_common_name_that_a_test_has_too_does_not_lift_the_tests(shop):
    twin = "class Item{0}:\n    def __eq__(self, other):\n        pass\n"
    shop.write({"shop/items.py": "".join(map(twin.format, range(50))), "tests/test_x.py": twin.format("")})
    assert best(shop, "__eq__ compares a discount wrongly")["role"] == "source"


def test_a_test_inside_a_source_file_ranks_below_the_code(repo):
    test = "#[test]\nfn wraps_help_text() {\n    assert_eq!(wrap(help_text), wrapped_text);\n}\n"
    repo.write({"src/lib.rs": f"fn wrap(text: &str) {{\n    fold(text)\n}}\n{test}"})
    assert best(repo, "help text wraps badly")["symbol"] == "wrap"


def test_files_in_use_break_a_tie(repo):
    repo.write({f"{name}.py": "def send_mail():\n    pass\n" for name in "ab"})
    with current_index(repo.root) as index:
        assert [search(index, "send mail", focus=[p]).hits[0].symbol.path for p in ("a.py", "b.py")] == [
            "a.py",
            "b.py",
        ]


def test_a_weak_match_and_no_match_say_so(shop):
    assert not shop.json("search", "apply_discount")["weak"]
    assert "Weak match" in shop.run("search", "parcel zeppelin xylophone quokka marzipan").stdout
    assert "Nothing matches" in shop.run("search", "zeppelin").stdout
    assert "empty" in shop.run("search", "-", stdin=" \n", code=1).stderr


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(max_size=60) | st.text('"*^():-.,/\\`NEAROD \n', max_size=40))
@example('" OR NOT * NEAR(a b) terms:x')
@example("\0 \ud800 a.py:99999999999")
def test_query_text_is_never_syntax(shop, noise):
    assert "apply_discount" in [row["symbol"] for row in results(shop, f"apply_discount \n{noise}")]


def test_a_budget_packs_whole_items_and_json_ignores_it(shop):
    assert DISCOUNT_BODY in shop.run("search", "discount", "--budget", 300).stdout
    small = shop.json("search", "-", "--budget", 30, stdin="\ufefftotal")
    assert small["estimated_tokens"] <= 30 and small["context"].count("```") % 2 == 0
    assert len(small["results"]) == len(results(shop, "total")) > 1


def test_a_long_function_is_shown_as_its_signature_and_the_matching_lines(repo):
    filler = "".join(f"    step_{number}()\n" for number in range(150))
    repo.write({"job.py": f"def nightly(db):\n{filler}    vacuum_tables(db)\n{filler}"})
    text = Engine(repo.root).search("vacuum tables", budget=200).text
    assert "def nightly(db):" in text and "vacuum_tables(db)" in text and "… lines" in text
    assert "step_75" not in text
