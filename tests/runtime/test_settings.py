import pytest

from sg_ide.context.injection import build_injection
from sg_ide.context.sources.constraints import constraint_overflow
from tests.support.shop import DISCOUNT_BODY, DISCOUNT_PROMPT, RULE

LONG_FUNCTION = "def sync_stock(items):\n" + "".join(f"    items.count_shelf({n})\n" for n in range(900))


@pytest.mark.parametrize(
    ("config", "tokens"),
    [
        ("", 1_500),
        ("[hook]\nbudget = 300", 300),
        ("\ufeff[ hook ]\r\nbudget = 300\r\n", 300),
        ("hook.budget = 2000", 2_000),
        ("[hook]\nbudget = 300\n[hook.budgets]\ngeneral = 700", 700),
        ("[hook.budgets]\ndebug = 300", 1_500),
        ('[hook]\nbudget = "lots"', 1_500),
    ],
)
def test_the_budget_is_used_and_kept(claude, config, tokens):
    claude.repo.write({".sg/config.toml": config, "shop/stock.py": LONG_FUNCTION})
    context = claude.say("add logging to sync_stock")
    assert "def sync_stock" in context and tokens * 2 < len(context.encode()) <= tokens * 4


def test_the_variable_turns_injection_and_the_log_off(claude):
    claude.environ = {"SG_IDE_HOOK": "off"}
    assert claude.say(DISCOUNT_PROMPT) == ""
    assert not (claude.repo.path / ".sg/local/log").exists()


def test_the_setting_turns_injection_off(claude):
    claude.repo.write({".sg/config.toml": "[hook]\nenabled = false\n"})
    assert claude.say(DISCOUNT_PROMPT) == ""


@pytest.mark.parametrize("config", ["[hook\nbudget =", "hook = 3", b"[hook]\n\xff"])
def test_a_broken_config_gives_the_defaults(claude, config):
    claude.repo.write({".sg/config.toml": config})
    context = claude.say(DISCOUNT_PROMPT)
    assert RULE in context and DISCOUNT_BODY in context
    assert "default settings" in claude.repo.json("why")["problems"][0]


def test_a_route_can_name_a_document(claude):
    route = '[hook.routes]\ngeneral = ["docs/style.md"]\n'
    claude.repo.write({".sg/config.toml": route, "docs/style.md": "# Style\nShort names.\n"})
    context = claude.say(DISCOUNT_PROMPT)
    assert "Short names." in context and DISCOUNT_BODY in context


def test_an_empty_route_gets_no_code(claude):
    claude.repo.write({".sg/config.toml": "[hook.routes]\ngeneral = []\n"})
    context = claude.say(DISCOUNT_PROMPT)
    assert RULE in context and "```" not in context


@pytest.mark.parametrize("path", [".env", "ignored.md", "../outside.md", ".sg/linked.md", ".sg/../.env"])
def test_a_route_cannot_reach_secret_ignored_or_outside_files(shop, path):
    shop.write({".env": "HIDDEN", "ignored.md": "HIDDEN", "../outside.md": "HIDDEN"})
    shop.write({".gitignore": "ignored.md\n", ".sg/config.toml": f'[hook.routes]\ngeneral = ["{path}"]\n'})
    (shop.path / ".sg/linked.md").symlink_to("../.env")
    injection = build_injection(shop.root, DISCOUNT_PROMPT)
    assert "HIDDEN" not in injection.context and DISCOUNT_BODY in injection.context
    assert injection.problems


def test_constraints_that_outgrow_the_budget_are_reported(claude):
    assert constraint_overflow(claude.repo.root) is None
    rules = "".join(f"- Rule {number} says something at some length.\n" for number in range(170))
    claude.repo.write({".sg/constraints.md": rules})
    assert "more constraints" in claude.say(DISCOUNT_PROMPT)
    assert "raise `budget`" in constraint_overflow(claude.repo.root).fix


def test_unreadable_constraints_are_not_dropped_in_silence(claude):
    claude.repo.write({".sg/constraints.md": b"- caf\xe9\n"})
    context = claude.say(DISCOUNT_PROMPT)
    assert "constraints could not be read" in context and DISCOUNT_BODY in context
