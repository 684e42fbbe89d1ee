"""The team's policy, and the drift check."""

import json
import shutil
import tomllib

import pytest

from tests.wiring.support import clone, files_in, snapshot

CONFIG = ".sg/config.toml"
SERVERS = """
[mcp_servers.tracker]
command = "npx"
args = ["-y", "tracker mcp"]
env = { TRACKER_TOKEN = "${TRACKER_TOKEN}", LEVEL = "debug" }

[mcp_servers.docs]
url = "https://docs.example.invalid/mcp"
headers = { Authorization = "Bearer ${DOCS_TOKEN}" }
"""


def policy(*editors, rest=SERVERS):
    return {CONFIG: f"version = 1\neditors = {json.dumps(editors)}\n{rest}"}


def servers(repo, name, key="mcpServers"):
    return json.loads(repo.read(name))[key]


def test_a_teammates_bare_wire_gives_the_same_tracked_files(repo, cli, tmp_path, monkeypatch):
    cli.wire("all")
    teammate = clone(repo)
    for name in teammate.git("ls-files").splitlines():
        if name != CONFIG:
            (teammate.path / name).unlink()
    monkeypatch.setenv("HOME", str(tmp_path / "other"))
    (tmp_path / "other/.codeium/windsurf").mkdir(parents=True)
    cli.wire(repo=teammate)
    assert teammate.git("status", "--porcelain") == ""
    assert not (tmp_path / "other/.cline").exists(), "Cline is not installed there"
    assert repo.git("grep", "-l", "sg-ide") and str(tmp_path) not in repo.git("show")


def test_team_servers_take_each_editors_own_form(repo, cli):
    repo.write(policy("claude-code", "cursor", "codex", "gemini", "opencode"))
    cli.wire()
    assert servers(repo, ".mcp.json")["docs"] == {
        "type": "http",
        "url": "https://docs.example.invalid/mcp",
        "headers": {"Authorization": "Bearer ${DOCS_TOKEN}"},
    }
    assert servers(repo, ".cursor/mcp.json")["tracker"]["env"]["TRACKER_TOKEN"] == "${env:TRACKER_TOKEN}"
    assert servers(repo, ".gemini/settings.json")["docs"]["httpUrl"] == "https://docs.example.invalid/mcp"
    assert servers(repo, "opencode.json", "mcp")["tracker"] == {
        "type": "local",
        "command": ["npx", "-y", "tracker mcp"],
        "environment": {"TRACKER_TOKEN": "{env:TRACKER_TOKEN}", "LEVEL": "debug"},
    }
    codex = tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]
    assert codex["docs"] == {"url": "https://docs.example.invalid/mcp", "bearer_token_env_var": "DOCS_TOKEN"}
    assert (codex["tracker"]["env"], codex["tracker"]["env_vars"]) == ({"LEVEL": "debug"}, ["TRACKER_TOKEN"])


def test_the_plan_shows_each_command(repo, cli):
    repo.write(policy("zed", "cline"))
    output = cli.wire()
    assert "tracker: TRACKER_TOKEN='${TRACKER_TOKEN}' LEVEL=debug npx -y 'tracker mcp'" in output


def test_what_left_the_policy_is_removed_in_any_clone(repo, cli):
    repo.write({**policy("claude-code", "codex", "zed"), ".sg/rules.md": "Use tabs.\n"})
    repo.write({".mcp.json": '{"mcpServers": {"mine": {"command": "x"}}}'})
    cli.wire()
    assert "Use tabs." in repo.read("AGENTS.md")
    lead = clone(repo)
    lead.write({".mcp.json": lead.read(".mcp.json").replace('"LEVEL"', '"MINE": "1", "LEVEL"')})
    lead.write(policy("claude-code", "codex", rest='[mcp_servers.tracker]\ncommand = "npx"\n'))
    (lead.path / ".sg/rules.md").unlink()
    cli.check(repo=lead, code=1)
    cli.wire(repo=lead)
    assert list(servers(lead, ".mcp.json")) == ["mine", "sg", "tracker"]
    assert servers(lead, ".mcp.json")["tracker"] == {
        "type": "stdio",
        "command": "npx",
        "args": [],
        "env": {"MINE": "1"},
    }
    codex = tomllib.loads(lead.read(".codex/config.toml"))["mcp_servers"]
    assert list(codex) == ["sg", "tracker"] and codex["tracker"] == {"command": "npx", "args": []}
    assert not (lead.path / ".zed").exists() and "Use tabs." not in lead.read("AGENTS.md")
    cli.unwire(repo=lead)
    assert lead.read(".mcp.json") == '{"mcpServers": {"mine": {"command": "x"}}}'


@pytest.mark.parametrize(("command", "code"), [("db", 0), ("another", 1)])
def test_a_server_that_the_user_already_had_stays_theirs(repo, cli, command, code):
    theirs = json.dumps({"mcpServers": {"db": {"command": command}}})
    repo.write({**policy("claude-code", rest='[mcp_servers.db]\ncommand = "db"\n'), ".mcp.json": theirs})
    cli.wire(code=code)
    cli.unwire()
    assert repo.read(".mcp.json") == theirs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('editor = ["zed"]', "unknown key 'editor'. Did you mean 'editors'?"),
        ("[hook]\nbugdet = 900", "unknown key 'bugdet' in [hook]. Did you mean 'budget'?"),
        ("[hook.budgets]\ndebugging = 900", "Did you mean 'debug'?"),
        ('[mcp_servers.a]\ncomand = "x"', "Did you mean 'command'?"),
        ('editors = ["curser"]', "Did you mean 'cursor'?"),
        ('editors = "zed"', "editors: 'zed' is not of type 'array'"),
        ("version = 2", "newer sg-ide"),
        ("editors = [", "not valid TOML"),
        ("version = 1\reditors = []", "not valid TOML"),
        ('[mcp_servers.a]\ncommand = "x"\nurl = "https://a"', "either `command` or `url`"),
        ('[mcp_servers.sg]\ncommand = "x"', "our own"),
        ('[mcp_servers.a]\ncommand = "x"\nenv = { API_KEY = "hunter2" }', "env.API_KEY looks like a secret"),
        ('[mcp_servers.a]\ncommand = "x"\nargs = ["--token", "hunter2"]', "args looks like a secret"),
        ('[mcp_servers.a]\nurl = "https://me:hunter2@a"', "url looks like a secret"),
        (
            '[mcp_servers.a]\nurl = "https://a"\nheaders = { Authorization = "Bearer hunter2" }',
            "like a secret",
        ),
        ('[mcp_servers.a]\ncommand = "x"\nenv = { A = "${env:A}" }', "as ${NAME}"),
    ],
)
def test_a_wrong_policy_is_refused_with_its_cause(repo, cli, text, message):
    original = snapshot(repo.write({CONFIG: text}).path, state=True)
    output = cli.wire("zed", code=1)
    assert message in output and "hunter2" not in output
    assert snapshot(repo.path, state=True) == original


def test_a_broken_policy_does_not_stop_unwiring(repo, cli):
    cli.wire("zed")
    repo.write({CONFIG: "editors = ["})
    cli.unwire()
    assert not (repo.path / ".zed").exists()


def test_recording_an_editor_keeps_the_policys_comments_and_spelling(repo, cli):
    text = (
        '\ufeff# Ours\r\neditors = [\r\n  "Devin", # for the web team\r\n]\r\n\r\n[hook]\r\nbudget = 900\r\n'
    )
    repo.write({CONFIG: text})
    cli.wire("zed")
    assert repo.read(CONFIG) == text.replace("team\r\n", 'team\r\n  "zed",\r\n')
    cli.unwire("zed")
    assert repo.read(CONFIG) == text


def test_check_needs_no_editor_and_no_home_and_writes_nothing(repo, cli, home):
    repo.write({**policy("claude-code", "cline", "cursor"), ".gitignore": ".cursor/\n"})
    cli.wire()
    ci = clone(repo)
    shutil.rmtree(home)
    assert "match the policy" in cli.check(repo=ci)
    ci.write({".mcp.json": ci.read(".mcp.json").replace('"serve"', '"serve", "--old"')})
    before = snapshot(ci.path, state=True)
    output = cli.check(repo=ci, code=1)
    assert '-      "args": ["serve", "--old"],\n+      "args": ["serve"],' in output
    assert [
        change["path"] for change in cli.run("wire", "--check", "--json", repo=ci, code=1)["changes"]
    ] == [".mcp.json"]
    assert snapshot(ci.path, state=True) == before and not home.exists()


def test_other_line_ends_in_a_checkout_are_no_drift(repo, cli):
    repo.write(policy("claude-code", "codex", "opencode"))
    cli.wire()
    for name in [*files_in(repo.path), ".sg/wired.json"]:
        repo.write({name: repo.read(name).replace("\n", "\r\n")})
    cli.check()


def test_check_fails_where_nothing_is_wired(cli):
    assert "sg-ide wire" in cli.check(code=1)
