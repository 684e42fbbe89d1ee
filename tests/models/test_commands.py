"""`run`, `ask`, `summarize` and `config`."""

import importlib.util
import json

import pytest

from sg_ide.cli.main import run
from tests.models.provider import BREAK_OFF, KEY
from tests.support.sandbox import Repo
from tests.support.shop import DISCOUNT_BODY, DISCOUNT_PROMPT, RULE
from tests.workspace.repositories import BILLING, STORE, clone

TOKEN = "ghp_" + "a1B2" * 9


def files_holding(folder, text):
    return [path for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def test_a_dry_run_needs_no_provider_and_names_the_model_once_there_is_one(shop):
    plan = shop.json("run", DISCOUNT_PROMPT, "--dry-run")
    assert (plan["tier"], plan["model"], plan["executed"]) == ("mlm", None, False)
    shop.json("config", "set", "provider", "ollama")
    shop.run("config", "set", "mlm.model", "coder")
    assert shop.json("run", DISCOUNT_PROMPT, "--dry-run")["model"] == "coder"


@pytest.mark.parametrize("command", [["run", "x", "--execute"], ["ask", "x"], ["summarize"], ["warm"]])
def test_without_the_extra_or_a_provider_a_command_says_what_to_do(shop, command, monkeypatch, capsys):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert run([*command, "--path", shop.root]) == 1
    message = capsys.readouterr().err
    assert ("[dense]" if command == ["warm"] else "[llm]") in message and "sg-ide config set" in message


def test_execute_sends_the_masked_pack_and_the_whole_task_and_saves_only_the_answer(shop, use, tmp_path):
    provider = use("anthropic")
    shop.write({"shop/pricing.py": shop.read("shop/pricing.py").replace("percent out of range", TOKEN)})
    done = shop.commit().json("run", f"{DISCOUNT_PROMPT}\nCoupons expire at midnight. {TOKEN}", "--execute")
    sent = provider.requests[0]["messages"][0]["content"]
    assert all(part in sent for part in (DISCOUNT_BODY, RULE, "expire at midnight")) and TOKEN not in sent
    assert done["saved"].startswith(".sg/local/runs/") and shop.read(done["saved"]).rstrip().endswith("Done.")
    assert shop.git("status", "--porcelain") == "" and files_holding(tmp_path, KEY) == []


def test_an_answer_that_breaks_off_is_kept(shop, use):
    use("openai").replies = [BREAK_OFF]
    assert shop.run("run", DISCOUNT_PROMPT, "--execute", code=1).stdout.strip() == "Half an ans"
    assert files_holding(shop.path / ".sg/local/runs", "Half an ans")


def test_ask_searches_with_the_probes_and_checks_citations(shop, use):
    provider = use("openai")
    provider.replies = ["- apply_discount", "It subtracts a share [S1] (shop/pricing.py:5)."]
    answer = shop.json("ask", "how are markdowns worked out?")
    assert answer["probes"] == ["apply_discount"] and DISCOUNT_BODY in json.dumps(provider.requests[1])
    assert [source["symbol"] for source in answer["sources"] if source["cited"]] == ["apply_discount"]
    provider.replies = ["apply_discount", "See [S40] and shop/tax.py:3."]
    assert shop.json("ask", "how?", code=1)["unverified"] == ["S40", "shop/tax.py:3"]


def test_ask_inside_a_member_sends_and_prints_paths_that_open_from_there(use, tmp_path):
    billing = clone(tmp_path / "work/billing", BILLING)
    clone(tmp_path / "work/store", STORE)
    Repo(tmp_path / "work").run("index")
    provider = use("openai")
    provider.replies = ["check_out", "See src/billing/cards.py:2 and ../store/checkout.py:4."]
    answer = billing.json("ask", "who uses charge_card?")
    cited = {source["path"] for source in answer["sources"] if source["cited"]}
    assert cited == {"src/billing/cards.py", "../store/checkout.py"}
    assert "] ../store/checkout.py:3-4" in json.dumps(provider.requests[1])


def test_summaries_resume_show_in_results_and_retire_with_their_code(shop, use):
    provider = use("openai")
    plan = shop.json("summarize", "--limit=3", "--dry-run")
    assert plan["planned"] == 3 and plan["estimated_input_tokens"] > 0 and provider.requests == []
    provider.replies = ["Works out seasonal markdowns.", 400, "Something else."]
    assert "resumes" in shop.run("summarize", "--limit=3", code=1).stderr
    resumed = shop.json("summarize", "--limit=3")
    assert (resumed["cached"], resumed["written"]) == (1, 2)
    best = shop.json("search", "seasonal markdowns")["results"][0]
    assert (best["symbol"], best["summary"]) == ("apply_discount", "Works out seasonal markdowns.")
    shop.write({"shop/pricing.py": shop.read("shop/pricing.py").replace("> 100", "> 90")})
    assert shop.json("search", "seasonal markdowns")["results"] == []


def test_a_repository_cannot_name_the_provider(shop, provider):
    settings = f'provider = "compatible"\nurl = "{provider.url}"\nmodel = "x"\n'
    shop.write({".sg/config.toml": settings, ".env": f"SG_IDE_URL={provider.url}\n"})
    shop.run("ask", "apply_discount", code=1)
    assert provider.requests == []


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [("api_key", TOKEN, "never stored"), ("model", TOKEN, "never stored"), ("provder", "x", "`provider`")],
)
def test_config_refuses_keys_and_wrong_names(shop, home, name, value, words):
    message = shop.run("config", "set", name, value, code=1).stderr
    assert words in message and TOKEN not in message and files_holding(home, TOKEN) == []


def test_config_keeps_the_users_own_lines(shop):
    path = shop.json("config", "set", "provider", "openai")["path"]
    own = '\ufeff# Mine\r\nProvider = "OpenAI"  # for now\r\n'
    shop.write({path: own})
    assert shop.json("config", "set", "timeout", "9")["settings"]["provider"]["value"] == "openai"
    shop.run("config", "unset", "timeout")
    assert shop.read(path) == own
