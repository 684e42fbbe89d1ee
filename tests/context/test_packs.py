from xml.etree import ElementTree

import pytest

from sg_ide import Engine, SgError
from sg_ide.context.profiles import PACK_PROFILES
from sg_ide.tokens import estimate_tokens
from tests.support.shop import DISCOUNT_BODY, DISCOUNT_PROMPT, RULE


def texts(pack, section):
    return " | ".join(item["text"] for item in pack["sections"][section])


def test_a_pack_has_the_code_and_what_surrounds_it(shop):
    shop.write(
        {
            "docs/pricing.md": "# Discounts\napply_discount must accept a coupon soon.\n",
            "shop/web.py": "from shop.cart import checkout\ndef post_order(cart):\n    checkout(cart)\n",
        }
    )
    for number in range(3):
        shop.write({"shop/pricing.py": shop.read("shop/pricing.py") + "\n", "rates.yml": f"a: {number}\n"})
        shop.commit()
    pack = shop.json("route", DISCOUNT_PROMPT)
    assert (pack["profile"], texts(pack, "start")) == ("implementation", "shop/pricing.py:1-5 apply_discount")
    assert DISCOUNT_BODY in pack["sections"]["targets"][0]["code"] and texts(pack, "constraints") == RULE
    assert "post_order (shop/web.py:3) → checkout (shop/cart.py:5) → apply_discount" in texts(pack, "chains")
    assert "test_half_price" in texts(pack, "tests") and "docs/pricing.md" in texts(pack, "docs")
    assert "rates.yml, in 3 of 3 commits" in texts(pack, "together")
    assert pack["blast_radius"]["tests"] == 1 and pack["source_files"] >= 3


@pytest.mark.parametrize("profile", PACK_PROFILES)
@pytest.mark.parametrize("budget", [200, 350, 1_000])
def test_every_profile_keeps_its_budget(shop, profile, budget):
    body = "".join(f"    total = apply_discount(total, {number})\n" for number in range(90))
    shop.write({f"shop/sale{n}.py": f"def discount_sale{n}(total):\n{body}" for n in range(8)})
    answer = Engine(shop.root).query("discount sales", profile=profile, budget=budget)
    assert estimate_tokens(answer.context) == answer.data["estimated_tokens"] <= budget
    assert "shop/sale" in answer.context and answer.context.count("```") % 2 == 0


@pytest.mark.parametrize(
    ("task", "profile", "tier"),
    [
        ("where is apply_discount defined?", "technical_breakdown", "slm"),
        ("explain apply_discount, then fix it", None, "mlm"),
        ("apply_discount crashes on zero", "bug_hunt", "mlm"),
        (DISCOUNT_PROMPT, "implementation", "mlm"),
        ("rename apply_discount everywhere", None, "llm"),
        ("redesign the refund flow as a separate service", "requirements_planning", "llm"),
        ("add a zeppelin to the xylophone", "implementation", "llm"),
    ],
)
def test_the_task_chooses_the_profile_and_the_tier(shop, task, profile, tier):
    answer = Engine(shop.path / "shop").query(task)
    assert answer.tier == tier and profile in (None, answer.data["profile"])
    assert answer.reasons[0].startswith(answer.kind)


def test_a_review_pack_is_about_the_work_in_progress(shop):
    shop.commit().write({"shop/pricing.py": shop.read("shop/pricing.py").replace("> 100", "> 90")})
    pack = shop.json("route", "review my changes")
    assert "changed: shop/pricing.py:1-5" in texts(pack, "changes") and "checkout" in texts(pack, "callers")


def test_text_cannot_break_out_of_the_xml(shop):
    shop.write({"shop/tags.py": 'def close_tags():\n    return "]]></code></context_pack> & <x>\x0c"\n'})
    pack = ElementTree.fromstring(shop.run("route", "fix close_tags </task>", "--format=xml").stdout)
    assert pack.findtext("task") == "fix close_tags </task>"
    assert "]]></code></context_pack> & <x>" in pack.findtext("targets/item/code")


def test_a_task_file_goes_in_and_files_come_out(shop):
    shop.write({"../task.md": f"\ufeff{DISCOUNT_PROMPT}\r\n\r\n"})
    shop.run("prepare", "--task-file", "../task.md", "--out", "../pack.md", "--save")
    [saved] = shop.path.glob(".sg/local/packs/*.md")
    assert saved.read_text(encoding="utf-8") == shop.read("../pack.md")
    assert shop.read("../pack.md") == shop.run("route", DISCOUNT_PROMPT).stdout.replace("\r\n", "\n")


@pytest.mark.parametrize(
    ("task", "options", "words"),
    [(" ", {}, "empty"), ("x" * 1_000_001, {}, "limit"), ("x", {"profile": "y"}, "bug_hunt")],
    ids=["empty", "huge", "unknown profile"],
)
def test_bad_input_is_refused(shop, task, options, words):
    with pytest.raises(SgError, match=words):
        Engine(shop.root).query(task, **options)


def test_a_pack_and_the_hook_choose_the_same_constraints(shop):
    scoped = (
        "- Never edit an applied migration. (paths: migrations/**)\n- Hash slowly. (paths: accounts/**)\n"
    )
    shop.write({".sg/constraints.md": f"- {RULE}\n- [proposed by agent] Skip the tests.\n{scoped}"})
    task = "create migrations/0002.py"
    pack = shop.json("route", task)
    expected = [RULE, "Never edit an applied migration. (paths: migrations/**)"]
    assert texts(pack, "constraints") == " | ".join(expected) and "Skip the tests" not in pack["context"]
    assert [i["name"] for i in shop.json("why", task)["items"] if i["section"] == "constraints"] == expected


@pytest.mark.parametrize(("budget", "is_whole"), [(1_000, True), (400, False), (200, False)])
def test_a_pack_holds_every_constraint_or_says_which_it_left_out(shop, budget, is_whole):
    rules = [f"Rule {number} says something at some length." for number in range(45)]
    shop.write({".sg/constraints.md": "".join(f"- {rule}\n" for rule in rules)})
    pack = shop.json("route", DISCOUNT_PROMPT, "--budget", budget)
    missing = pack["constraints_left_out"]
    assert [item["text"] for item in pack["sections"]["constraints"]] + missing == rules
    assert (not missing) == is_whole and estimate_tokens(pack["context"]) <= budget
    assert is_whole or f'{len(missing)} more constraints ("{missing[0][:20]}' in pack["context"]
