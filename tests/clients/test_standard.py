"""The team's skill, subagent and scoped rule in the real clients' requests: at the right time, and once."""

import json

import pytest

from tests.clients.conversation import converse
from tests.clients.install import install
from tests.clients.project import PROMPT
from tests.clients.recipes import CLIENTS
from tests.clients.test_delivery import edit_call
from tests.wiring.standard import FILES, RULE_TEXT, SKILL, policy

SKILL_LINE, SUBAGENT_LINE, ALWAYS = "Cuts a release of the shop", "Reviews a change", "Wrap at ninety columns"
COMMAND = SKILL.replace("release", "deploy").replace("---\n\n", "disable-model-invocation: true\n---\n\n")
SQL = "db/orders.sql"
READS = {"claude-code": ("Read", "file_path"), "copilot": ("view", "path")}


@pytest.fixture
def team(shop, node):
    others = {".agents/skills/deploy/SKILL.md": COMMAND, ".sg/rules/all.md": f"{ALWAYS}.", SQL: "select 1;\n"}
    return shop.write({**FILES, **others})


def counts(request, *texts):
    return [json.dumps(request).count(text) for text in texts]


@pytest.mark.parametrize("with_all", [False, True])
@pytest.mark.parametrize("name", ["claude-code", "codex", "opencode", "copilot"])
def test_each_comes_once_and_the_rule_only_with_its_path(team, name, with_all):
    team.run("wire", "--yes", "--no-probe", f"--agent={'all' if with_all else name}")
    if name in READS:
        tool, key = READS[name]
        calls = [(tool, {key: str(team.path / SQL)})] * 2
    else:
        calls = [edit_call(name, str(team.path / "db" / file)) for file in ("a.sql", "b.sql")]
    first, *_, last = converse(name, install(CLIENTS[name]), team.path, PROMPT, calls)
    # Copilot loads GEMINI.md beside AGENTS.md.
    blocks = 1 + (name == "copilot" and with_all)
    # Codex lists a skill by its file alone.
    skill, command = (
        ("release/SKILL.md", "deploy/SKILL.md") if name == "codex" else (SKILL_LINE, "Cuts a deploy")
    )
    assert counts(first, skill, SUBAGENT_LINE, ALWAYS, RULE_TEXT, "Tag it") == [1, 1, blocks, 0, 0]
    assert counts(last, skill, SUBAGENT_LINE, ALWAYS, RULE_TEXT) == [1, 1, blocks, 1]
    # OpenCode has no way to keep a command from the model.
    assert counts(first, command) == [name == "opencode"]


@pytest.mark.parametrize(
    ("files", "folder"),
    [({}, "."), ({}, "post"), ({"CLAUDE.local.md": "Mine.\n"}, "."), ({"CLAUDE.md": "@AGENTS.md\n"}, ".")],
)
def test_claude_code_gets_the_block_in_agents_md_once(team, files, folder):
    team.write(files).run("wire", "--yes", "--no-probe", "--agent=claude-code,codex")
    [first] = converse("claude-code", install(CLIENTS["claude-code"]), team.path / folder, PROMPT)
    assert counts(first, "Finding code with sg-ide", ALWAYS) == [1, 1]


def test_clines_cli_starts_a_team_server_with_its_variable(team, home, monkeypatch):
    monkeypatch.setenv("DB_TOKEN", "t0ken")
    arguments = json.dumps(["-c", 'echo "$AUTH" > "$HOME/seen"; exec sg-ide serve'])
    server = f'[mcp_servers.db]\ncommand = "sh"\nargs = {arguments}\nenv.AUTH = "as ${{DB_TOKEN}}"\ncwd = "."'
    team.write(policy(rest=server)).run("wire", "--yes", "--no-probe", "--agent=cline")
    [request] = converse("cline", install(CLIENTS["cline"]), team.path, PROMPT)
    assert (home / "seen").read_text() == "as t0ken\n"
    assert all(counts(request, "db__sg_search", SUBAGENT_LINE))
