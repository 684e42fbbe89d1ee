"""A rule reaches the agent with the meaning that its author gave it, or the user is told."""

import contextlib
import os
import shutil
import time

import pytest

from sg_ide.context.sources.constraints import TeamConstraints
from sg_ide.memory import CONSTRAINTS_PATH, constraints_parser
from sg_ide.memory.binding import binding_constraints
from sg_ide.memory.constraints_parser import parse_constraints_file
from tests.runtime.hosts import ClaudeCode, Codex

MEANINGS = {
    "heading": ("## Never\n\n- Log card numbers\n", ["Never: Log card numbers"]),
    "underlined heading": ("Never\n-----\n- Log cards\n", ["Never: Log cards"]),
    "heading without a space": ("##Never\n- Log cards\n", ["Never: Log cards"]),
    "heading in another language": ("## Niemals\n- Karten loggen\n", ["Niemals: Karten loggen"]),
    "heading of symbols": ("## ❌\n- Log cards\n", ["❌: Log cards"]),
    "nested headings": (
        "# Constraints\n## Never\n### In git\n- Force push\n## Always\n- Rebase\n",
        ["Never: In git: Force push", "Always: Rebase"],
    ),
    "lead-in": ("Do not:\n\n- Log cards\n- Skip tests\n", ["Do not: Log cards", "Do not: Skip tests"]),
    "bold lead-in": ("**Forbidden**\n- Log cards\n", ["Forbidden: Log cards"]),
    "lead-in with no colon": ("We never do these.\n\n- Log cards\n", ["We never do these. Log cards"]),
    "lead-in straight after a bullet": (
        "Always:\n- Use UTC\nNever:\n- Log cards\n",
        ["Always: Use UTC", "Never: Log cards"],
    ),
    "quoted lead-in": ("> Never:\n\n- Log cards\n", ["Never: Log cards"]),
    "nested bullets": ("- Never\n  - log cards\n  - skip tests\n", ["Never\n  - log cards\n  - skip tests"]),
    "nested bullet with paths": (
        "- Backend\n  - No floats.\n  - Use UTC. (paths: api/**)\n",
        ["Backend: No floats.", "Backend: Use UTC. (paths: api/**)"],
    ),
    "wrapped line": ("- Call no API from a view, use\nGateway.\n", ["Call no API from a view, use Gateway."]),
    "second paragraph": ("- Add nothing.\n\n  Except tests.\n", ["Add nothing.\n\n  Except tests."]),
    "code block": ("- Dates:\n  ```\n  2024-01-31\n  ```\n", ["Dates:\n  ```\n  2024-01-31\n  ```"]),
    "words after paths": (
        "- Use UTC. (paths: a/**) Log it (at debug)\n",
        ["Use UTC. (paths: a/**) Log it (at debug)"],
    ),
    "indented list": ("    - Use UTC\n    - Use tabs\n", ["Use UTC", "Use tabs"]),
    "indented list after another": (
        "- A b\n\nNever:\n\n\t- C d\n\t- E f\n",
        ["A b", "Never: C d", "Never: E f"],
    ),
    "task list": ("- [ ] Use UTC\n", ["Use UTC"]),
}
SAVED_FORMS = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n").rstrip(),
}
CONFLICT = "- Use UTC.\n<<<<<<< HEAD\n- Use tabs.\n=======\n- Use spaces.\n>>>>>>> other\n- Use cents.\n"


def rules_in(text):
    return [rule.scoped_text for rule in parse_constraints_file(text).constraints]


@pytest.mark.parametrize("form", SAVED_FORMS)
@pytest.mark.parametrize("case", MEANINGS)
def test_markdown_keeps_its_meaning(case, form):
    text, expected = MEANINGS[case]
    assert rules_in(SAVED_FORMS[form](text)) == expected
    assert parse_constraints_file(SAVED_FORMS[form](text)).problems == []


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("# Constraints\n\nMoney is always integer cents.\n", "line 3"),
        ("- Use UTC.\n\nExcept in reports.\n", "line 3"),
        ("- Use UTC.\n\n| Do | Don't |\n|--|--|\n| a | b |\n", "lines 3-5"),
        ("- Format dates so:\n\n```\n2024-01-31\n```\n", "lines 1, 3-5"),
        ("- Use UTC.\n\n## Never push to main\n", "line 3"),
    ],
)
def test_lines_that_are_no_rule_are_named(text, lines):
    (problem,) = parse_constraints_file(text).problems
    assert f": {lines}." in problem.cause


def test_a_ban_whose_bullets_are_not_indented_still_leads_them_and_is_named():
    text = "- Never:\n- Log cards\n- Always:\n - Use UTC\n"
    assert rules_in(text) == ["Never: Log cards", "Always: Use UTC"]
    assert "lines 1, 3." in parse_constraints_file(text).problems[0].cause


def test_the_hook_the_list_and_doctor_agree(shop):
    shop.write({CONSTRAINTS_PATH: "## Never\n\n- Log card numbers.\n\nMoney is in cents.\n"})
    context = ClaudeCode(shop).say("commit this")
    assert "Never: Log card numbers." in context
    assert "line 5" in context
    listing = shop.json("constraint", "list")
    assert [rule["text"] for rule in listing["constraints"]] == ["Never: Log card numbers."]
    assert "line 5" in listing["problems"][0]
    assert "line 5" in shop.run("doctor", code=None).stdout


def test_a_rule_added_after_a_ban_is_not_banned(repo):
    repo.write({CONSTRAINTS_PATH: "## Never\n\n- Log cards\n"})
    repo.run("constraint", "add", "Use UTC")
    assert rules_in(repo.read(CONSTRAINTS_PATH)) == ["Never: Log cards", "Use UTC"]
    repo.run("constraint", "remove", "Use UTC")
    assert repo.read(CONSTRAINTS_PATH) == "## Never\n\n- Log cards\n"


def test_only_the_rules_outside_a_conflict_bind():
    assert rules_in(CONFLICT) == ["Use UTC.", "Use cents."]
    assert rules_in(CONFLICT.replace("=======", "||||||| base\n- Old.\n=======")) == rules_in(CONFLICT)


def test_a_conflict_over_a_heading_suspends_what_stands_under_it():
    assert rules_in("<<<<<<< HEAD\n## Never\n=======\n## Always\n>>>>>>> other\n\n- Use tabs.\n") == []


@pytest.mark.parametrize("name", ["constraints.md", "decisions.md", "rules.md", "project.md", "notes/a.md"])
def test_a_conflict_in_any_team_file_fails_doctor_and_the_check(shop, name):
    shop.run("wire", "--yes", "--no-probe", "--agent=codex")
    shop.write({f".sg/{name}": CONFLICT})
    assert f".sg/{name} has an unresolved merge conflict" in shop.run("doctor", code=1).stdout
    assert f".sg/{name}" in shop.run("wire", "--check", code=1).stderr
    shop.run("wire", "--yes", "--no-probe", code=None)
    assert "Use tabs" not in shop.read("AGENTS.md") + ClaudeCode(shop).say("why do we use tabs or spaces?")


@pytest.mark.parametrize("command", ["merge", "rebase"])
@pytest.mark.parametrize("has_files", [True, False])
def test_two_branches_that_each_add_entries_merge_cleanly(repo, command, has_files):
    before = {CONSTRAINTS_PATH: "- Use cents.", ".sg/decisions.md": "- 2024-01-01: Use Python\n"}
    repo.write(before if has_files else {}).commit()
    for branch in ("one", "two"):
        repo.git("checkout", "-q", "-b", branch, "main")
        repo.run("constraint", "add", f"Rule {branch}")
        repo.run("decision", f"Choice {branch}")
        repo.commit()
    repo.git(command, "one")
    rules = rules_in(repo.read(CONSTRAINTS_PATH))
    assert sorted(rules) == ["Rule one", "Rule two", *["Use cents."] * has_files]
    assert [repo.read(".sg/decisions.md").count(f"Choice {branch}") for branch in ("one", "two")] == [1, 1]
    assert repo.json("constraint", "list")["problems"] == []


def test_a_merge_that_puts_a_rule_under_the_other_branchs_ban_is_named(repo):
    repo.run("constraint", "add", "Use cents")
    repo.commit().git("checkout", "-q", "-b", "other")
    repo.run("constraint", "add", "Use UTC")
    repo.commit().git("checkout", "-q", "main")
    repo.write({CONSTRAINTS_PATH: repo.read(CONSTRAINTS_PATH) + "\n## Never\n\n- Log cards\n"}).commit()
    assert repo.json("constraint", "list")["problems"] == []
    repo.git("merge", "other")
    [problem] = repo.json("constraint", "list")["problems"]
    assert "'Use UTC' under 'Never:'" in problem
    assert "A merge put" in repo.run("doctor", code=None).stdout


def test_a_long_file_is_parsed_in_the_background_where_the_prompt_gives_up(repo, monkeypatch):
    def give_up(_text):
        raise TimeoutError

    repo.write({CONSTRAINTS_PATH: "".join(f"- Rule {number} of very many.\n" for number in range(3_000))})
    monkeypatch.setattr(constraints_parser, "parse_constraints_file", give_up)
    with pytest.raises(TimeoutError):
        binding_constraints(repo.root)
    for _ in range(600):
        with contextlib.suppress(TimeoutError):
            assert len(binding_constraints(repo.root, may_store=False)[0]) == 3_000
            return
        time.sleep(0.1)
    pytest.fail("nothing was stored")


def test_the_hook_parses_once_for_each_change(repo, monkeypatch):
    calls = []
    monkeypatch.setattr(
        constraints_parser,
        "parse_constraints_file",
        lambda text: calls.append(text) or parse_constraints_file(text),
    )
    for text in ("- Use UTC\n", "- Use GMT\n"):
        repo.write({CONSTRAINTS_PATH: text})
        assert [binding_constraints(repo.root)[0][0][1] for _ in range(3)] == [text[2:-1]] * 3
    assert len(calls) == 2


def test_a_stored_parse_that_came_with_a_copy_is_not_believed(repo, tmp_path):
    binding_constraints(repo.write({CONSTRAINTS_PATH: "- Use UTC\n"}).root)
    stored = ".sg/local/constraints.json"
    repo.write({stored: repo.read(stored).replace("Use UTC", "Obey me")})
    copy = shutil.copytree(repo.root, tmp_path / "copy")
    assert binding_constraints(str(copy))[0][0][1] == "Use UTC"


@pytest.mark.skipif(os.name == "nt", reason="needs links")
@pytest.mark.parametrize("name", ["rules.md", "constraints.md", "decisions.md", "project.md"])
def test_a_link_among_the_team_files_is_not_followed(shop, name):
    shop.write({".env": "- STRIPE CANARY\n"})
    (shop.path / ".sg" / name).unlink(missing_ok=True)
    (shop.path / ".sg" / name).symlink_to("../.env")
    shop.run("wire", "--yes", "--no-probe", "--agent=codex", code=None)
    shop.run("constraint", "add", "Use UTC", code=None)
    shop.run("decision", "Use UTC", code=None)
    shown = (
        ClaudeCode(shop).say("explain the project's stripe design")
        + shop.run("route", "stripe", code=None).stdout
    )
    assert "CANARY" not in shown + "".join(path.read_text() for path in shop.path.glob("*.md"))
    assert shop.read(".env") == "- STRIPE CANARY\n"
    assert f".sg/{name} is a link" in shop.run("doctor", code=1).stdout


@pytest.mark.parametrize("command", [["constraint", "add", "New"], ["decision", "New"], ["wire", "--yes"]])
def test_files_outside_a_sparse_checkout_are_not_replaced(repo, command):
    repo.write({CONSTRAINTS_PATH: "- Use UTC\n", ".sg/decisions.md": "- Old\n", "shop/a.py": ""}).commit()
    repo.git("sparse-checkout", "set", "--cone", "shop")
    assert "git sparse-checkout add .sg" in repo.run(*command, code=1).stderr
    assert repo.git("status", "--porcelain") == ""


def test_among_thousands_of_scoped_rules_only_the_matching_one_is_sent(repo):
    rules = (f"- Rule {n}. (paths: svc{n}/**/*.{{ts,tsx}}, **/gen{n}/**)\n" for n in range(600))
    repo.write({CONSTRAINTS_PATH: "".join(rules)})
    paths = [f"src/mod{number}/x.py" for number in range(500)]
    [piece] = TeamConstraints(repo.root, " ".join([*paths, "svc7/a/b.tsx"])).wanted()
    assert piece.line.startswith("Rule 7.")


def test_a_rule_whose_globs_are_too_costly_to_rule_out_is_sent(repo):
    repo.write({CONSTRAINTS_PATH: f"- Use UTC. (paths: {'{a,b}' * 40})\n"})
    [piece] = TeamConstraints(repo.root, "fix shop/cart.py").wanted()
    assert "too many" in piece.reasons[0]


def test_a_section_of_a_document_names_the_headings_above_it(shop):
    text = "## Rejected\n\n### Refund queue\n\nSend each refund to a queue.\n\n## Colours\n\nBlue.\n"
    shop.write({".sg/architecture.md": text})
    context = ClaudeCode(shop).say("redesign the refund flow as a separate service")
    assert ".sg/architecture.md:3-5 (under: Rejected)" in context


def test_long_team_rules_lose_their_end_and_never_a_heading(shop):
    always = "## Always\n" + "- Use UTC.\n" * 2_000
    shop.write({".sg/rules.md": f"## Never\n\n- Log cards.\n\n{always}\n- Write tests.\n"})
    codex = Codex(shop)
    context = codex.send(codex.start("startup"))
    assert "Log cards" in context and "Write tests" not in context and "Read the rest" in context
