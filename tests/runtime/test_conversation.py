"""What the hook remembers from one event to the next."""

import pytest

from sg_ide.context.recall import MAX_PROMPTS_REMEMBERED
from sg_ide.memory.log_queries import all_entries
from tests.runtime.hosts import Antigravity, ClaudeCode, Codex, Cursor, Gemini
from tests.support.shop import DISCOUNT_BODY, DISCOUNT_PROMPT, RULE

SCOPED = f"- {RULE}\n- Never log credentials. (paths: accounts/**)\n"


def edited(repo):
    return [path for entry in all_entries(repo.root) for path in entry.files]


def test_changed_code_is_sent_again_and_moved_code_is_pointed_to(claude):
    claude.say(DISCOUNT_PROMPT)
    claude.repo.write({"shop/pricing.py": "\n\n" + claude.repo.read("shop/pricing.py")})
    moved = claude.say(DISCOUNT_PROMPT)
    assert "shop/pricing.py:3-7" in moved and DISCOUNT_BODY not in moved
    claude.repo.write({"shop/pricing.py": claude.repo.read("shop/pricing.py").replace("> 100", "> 90")})
    assert "percent > 90" in claude.say(DISCOUNT_PROMPT)


def test_a_document_is_sent_once_until_it_changes(claude):
    claude.repo.write({".sg/project.md": "# Shop\nSells tea.\n"})
    assert "Sells tea." in claude.say("what does this project do?")
    again = claude.say("explain this project")
    assert "Sells tea." not in again and ".sg/project.md" in again
    claude.repo.write({".sg/project.md": "# Shop\nSells coffee.\n"})
    assert "Sells coffee." in claude.say("explain this project")


def test_code_sent_long_ago_is_sent_again(claude):
    contexts = [claude.say(DISCOUNT_PROMPT) for _ in range(MAX_PROMPTS_REMEMBERED + 2)]
    assert sum(DISCOUNT_BODY in context for context in contexts) == 2


def test_clear_forgets_the_conversation(claude):
    first = claude.say(DISCOUNT_PROMPT)
    claude.send(claude.start("clear"))
    assert claude.say(DISCOUNT_PROMPT) == first


@pytest.mark.parametrize("kind", [ClaudeCode, Codex])
def test_each_subagent_gets_every_constraint(shop, kind):
    host = kind(shop.write({".sg/constraints.md": SCOPED}))
    for agent in ("a", "b"):
        context = host.send(host.event("SubagentStart", agent_id=agent))
        assert RULE in context and "Never log credentials" in context
    assert RULE in host.say("hello")


def test_cursor_gets_the_constraints_when_a_session_starts(shop):
    cursor = Cursor(shop)
    assert RULE in cursor.send(cursor.event("sessionStart"))


def test_codex_gets_the_rules_block_only_where_no_file_has_it(shop):
    shop.write({".sg/rules.md": "Commit in the imperative.\n"})
    assert "Commit in the imperative." in Codex(shop).send(Codex(shop).start("startup"))
    shop.write({"AGENTS.md": "<!-- sg-ide:begin -->\nrules\n<!-- sg-ide:end -->\n"})
    assert Codex(shop).send(Codex(shop, "two").start("startup")) == ""


def test_antigravity_is_reminded_of_the_constraints_on_every_model_call(shop):
    host = Antigravity(shop)
    host.say(DISCOUNT_PROMPT)
    for _ in range(2):
        assert RULE in host.send(host.step(type="PLANNER_RESPONSE", source="MODEL"))


def test_context_that_gemini_puts_before_a_prompt_is_not_searched(shop):
    assert DISCOUNT_BODY not in Gemini(shop).say("<hook_context>apply_discount</hook_context>\n\nthanks")


@pytest.mark.parametrize(
    ("prompt", "applies"),
    [
        (DISCOUNT_PROMPT, False),
        ("add rate limiting to verify_credentials", True),
        ("create `accounts/oauth.py`.", True),
    ],
)
def test_a_scoped_constraint_goes_in_when_the_prompt_or_its_code_touches_the_paths(claude, prompt, applies):
    claude.repo.write({".sg/constraints.md": SCOPED})
    assert ("Never log credentials" in claude.say(prompt)) == applies


def test_a_scoped_constraint_arrives_once_when_the_agent_edits_its_paths(claude):
    claude.repo.write({".sg/constraints.md": SCOPED})
    assert claude.send(claude.edit("shop/cart.py")) == ""
    assert "Never log credentials" in claude.send(claude.edit("accounts/login.py"))
    assert claude.send(claude.edit("accounts/other.py")) == ""


def test_a_codex_patch_names_every_file_relative_to_its_folder(shop):
    codex = Codex(shop)
    body = (
        "*** Add File: new name.py\n+*** Add File: quoted.py\n*** Delete File: ../accounts/login.py\r\n"
        "*** Update File: cart.py\n*** Move to: basket.py\n@@\n-a\n+b"
    )
    codex.send({**codex.patch(body), "cwd": str(shop.path / "shop")})
    assert edited(shop) == ["shop/new name.py", "accounts/login.py", "shop/cart.py", "shop/basket.py"]


def test_a_notebook_counts_as_edited(claude):
    claude.send(claude.tool("NotebookEdit", {"notebook_path": str(claude.repo.path / "n.ipynb")}))
    assert edited(claude.repo) == ["n.ipynb"]


def test_reads_failures_and_outside_files_are_not_edits(claude):
    codex = Codex(claude.repo)
    codex.send(codex.patch("*** Update File: shop/cart.py", exit_code=1))
    claude.send(claude.tool("Read", {"file_path": "shop/cart.py"}))
    claude.send(claude.tool("mcp__wiki__write", {"path": "Home"}))
    claude.send(claude.edit("../elsewhere.py"))
    assert edited(claude.repo) == []


def test_no_secret_from_a_prompt_is_stored(claude):
    token = "ghp_" + "a1B2" * 9
    claude.say(f"use {token} in apply_discount")
    claude.say(f'why is "{token}" refused by apply_discount? ' + "x " * 470 + token)
    assert token not in claude.say("rename issue_refund")
    stored = b"".join(path.read_bytes() for path in (claude.repo.path / ".sg/local/log").iterdir())
    assert b"[masked]" in stored and b"a1b2" not in stored.lower()
