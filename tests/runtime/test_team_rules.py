"""The hook gives a scoped rule once, where no file does, and a package adds to the root."""

import json

import pytest

from sg_ide.glob_forms import from_above, from_within
from tests.runtime.hosts import HOSTS, ClaudeCode, Codex
from tests.support.shop import DISCOUNT_PROMPT
from tests.support.shop import RULE as ROOT_CONSTRAINT
from tests.wiring.standard import RULE, RULE_TEXT

SQL_PROMPT = "add an index to db/orders.sql"
PACKAGE = {
    "api/.sg/constraints.md": "- Version every route\n- No SELECT * (paths: *.sql)\n",
    "api/.sg/rules/http.md": "Return problems as JSON.\n",
    "api/src/routes.py": "def routes(): pass\n",
}


@pytest.fixture
def codex(shop):
    return Codex(shop.write({".sg/rules/sql.md": RULE}))


def wire(repo, *editors):
    repo.run("wire", "--yes", "--no-index", "--no-probe", f"--agent={','.join(editors)}")


def test_a_rule_comes_when_its_paths_do_and_again_only_if_it_is_lost_or_changed(codex, shop):
    assert RULE_TEXT not in codex.say(DISCOUNT_PROMPT)
    assert codex.send(codex.edit("db/views/a.txt")).count(RULE_TEXT) == 1
    assert RULE_TEXT not in codex.say(SQL_PROMPT) + codex.send(codex.edit("b.sql"))
    assert (codex.send(codex.compaction()) + codex.say(SQL_PROMPT)).count(RULE_TEXT) == 1
    shop.write({".sg/rules/sql.md": RULE + "And its columns.\n"})
    assert "And its columns" in codex.say(SQL_PROMPT)


def test_it_is_left_to_an_editors_own_file_for_as_long_as_that_is_there(shop):
    wire(shop.write({".sg/rules/sql.md": RULE, ".sg/rules/all.md": "Use tabs."}), "all")
    contexts = {host.name: host(shop, host.name).say(SQL_PROMPT) for host in HOSTS}
    assert {name for name in contexts if RULE_TEXT in contexts[name]} == {
        "codex",
        "gemini",
        "opencode",
        "cline-cli",
    }
    assert not any("Use tabs" in context for context in contexts.values())
    (shop.path / ".claude/rules/sql.md").unlink()
    assert RULE_TEXT in ClaudeCode(shop).say(SQL_PROMPT)


def test_an_exception_that_editors_cannot_state_is_kept_by_the_hook(shop):
    wire(shop.write({".sg/rules/a.md": '---\npaths: ["*.sql", "!old/**"]\n---\nQuote names.'}), "claude-code")
    claude = ClaudeCode(shop)
    assert "Quote names" not in claude.say("fix old/a.sql") and "Quote names" in claude.say(SQL_PROMPT)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({".sg/rules/sql.md": RULE.replace("paths", "editors: cursor\npaths")}, ""),
        ({".sg/config.toml": 'manage = ["servers"]'}, ""),
        ({".sg/rules/sql.md": RULE + "And so on. " * 2_000}, "Read .sg/rules/sql.md"),
        ({".sg/rules/sql.md": "---\npaths: a"}, "never closes it"),
    ],
)
def test_a_rule_that_is_not_given(codex, shop, files, expected):
    shop.write(files)
    context = codex.say(SQL_PROMPT)
    assert RULE_TEXT not in context and expected in context and ROOT_CONSTRAINT in context


def test_a_package_adds_to_the_root_for_its_own_paths(shop):
    shop.write({name: text for name, text in PACKAGE.items() if ".sg/" in name})
    assert "Version every" not in Codex(shop, "a").say(DISCOUNT_PROMPT + " and db/orders.sql")
    context = Codex(shop, "b").say("add a route to api/src/routes.py")
    assert ROOT_CONSTRAINT in context and "Version every route" in context and "Return problems" in context
    assert "SELECT" not in context and "SELECT" in Codex(shop, "c").say("tune api/db/a.sql")


@pytest.mark.parametrize("own_project", [{}, {"api/.sg/config.toml": "version = 1"}])
def test_an_agent_that_starts_in_a_package_gets_both(shop, own_project):
    codex = Codex(shop.write({**PACKAGE, **own_project, ".sg/rules/sql.md": RULE}))
    context = codex.send({**codex.prompt("tune queries/a.sql"), "cwd": str(shop.path / "api/src")})
    for text in (ROOT_CONSTRAINT, "Version every route", "No SELECT", "Return problems", RULE_TEXT):
        assert context.count(text) == 1


def test_a_packages_rules_are_wired_at_the_root_and_its_constraints_are_edited_in_place(shop):
    wire(shop.write(PACKAGE), "claude-code")
    assert shop.read(".claude/rules/api-http.md").startswith("---\npaths:\n  - api/**\n")
    shop.run("constraint", "propose", "Paginate", cwd=shop.path / "api/src")
    shop.run("constraint", "confirm", "Paginate")
    shop.run("constraint", "remove", "Version every")
    assert shop.read("api/.sg/constraints.md") == "- No SELECT * (paths: *.sql)\n- Paginate\n"
    listed = shop.json("constraint", "list", cwd=shop.path / "api")["constraints"]
    assert [row["paths"] for row in listed] == [[], ["api/**/*.sql"], ["api/**"]]
    claude = ClaudeCode(shop)
    assert "Paginate" in claude.send(claude.event("SubagentStart", agent_id="a"))


@pytest.mark.parametrize(
    ("globs", "above", "within"),
    [
        ((), ("a/b/**",), ()),
        (("*.sql",), ("a/b/**/*.sql",), ("**/*.sql",)),
        (("a/*/src/",), ("a/b/a/*/src/",), ("/src",)),
        (("{a,c}/",), ("a/b/**/{a,c}/",), ("**/a", "**/c", "**")),
        (("/c/**",), ("a/b/c/**",), None),
        (("!a/b/old/*",), ("a/b/**", "!a/b/a/b/old/*"), ("!old/*",)),
    ],
)
def test_globs_keep_their_meaning_from_another_folder(globs, above, within):
    assert (from_above("a/b", globs), from_within("a/b", globs)) == (above, within)


def test_a_new_packages_checks_hold_for_its_paths_alone(shop):
    rules = "- No eval (forbid-call: `eval`)\n- Private (forbid-read) (paths: keys.py)\n"
    code = {
        f"{top}/{name}": f"def {top}_{name[0]}(): eval('1')\n"
        for top in ("api", "web")
        for name in ("a.py", "keys.py")
    }
    claude = ClaudeCode(shop.write({"api/.sg/constraints.md": rules, **code}))

    def is_refused(path):
        event = claude.event("PreToolUse", tool_name="Read", tool_input={"file_path": str(shop.path / path)})
        return "Private" in shop.run("hook", stdin=json.dumps(event)).stdout

    assert is_refused("api/keys.py") and not is_refused("web/keys.py")
    assert {each["path"][:4] for each in shop.json("check", code=1)["violations"]} == {"api/"}
    found = shop.run("search", "api_k web_k").stdout
    assert "web/keys.py" in found and "api/keys.py" not in found


def test_a_named_symbol_brings_its_files_rule_and_a_guessed_file_brings_none(codex, shop):
    shop.write({".sg/rules/shop.md": "---\npaths: shop/\n---\nRound half up."}).commit()
    context = Codex(shop.write({"db/new.sql": "select 1;\n"})).say(DISCOUNT_PROMPT)
    assert "Round half up" in context and RULE_TEXT not in context
