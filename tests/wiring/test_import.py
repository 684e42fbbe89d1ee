"""`import` takes what editors have into the policy, and loses nothing."""

import json
import tomllib

import pytest

from sg_ide.memory.constraints import list_constraints
from tests.wiring.standard import CONFIG, SKILL, SUBAGENT, holding
from tests.wiring.support import clone, snapshot

EDITORS = ("claude-code", "cursor", "codex", "opencode", "gemini")
SECRET = "ghp_" + "a1B2" * 9
DB = {"command": "npx", "args": ["db-mcp"]}
THEIRS = {
    ".mcp.json": json.dumps({"mcpServers": {"db": {**DB, "env": {"DB": "${DB}"}}}}),
    ".cursor/mcp.json": json.dumps({"mcpServers": {"db": {**DB, "env": {"DB": "${env:DB}"}, "timeout": 9}}}),
    ".codex/config.toml": '[mcp_servers.db]\ncommand = "npx"\nargs = ["db-mcp"]\nenv_vars = ["DB"]\n',
    ".cursor/rules/db/sql.mdc": "---\ndescription:\nglobs: **/*.sql\n---\nName each index.\n",
    ".cursor/rules/tone.mdc": "---\nalwaysApply: true\n---\nBe plain.\n",
    ".claude/rules/style.md": "Be plain.\n",
    ".claude/agents/reviewer.md": SUBAGENT,
    ".claude/skills/release/SKILL.md": SKILL,
    ".claude/skills/release/logo.png": b"\0\xff",
    ".claude/commands/git/Sync.md": "---\nargument-hint: [branch]\n---\nRebase on $ARGUMENTS.\n",
    ".cursor/commands/tidy.md": "# Tidy up\n\nRemove dead code.\n",
    ".codex/agents/scout.toml": 'name = "scout"\ndescription = "Looks"\ndeveloper_instructions = "Look."\n'
    'sandbox_mode = "read-only"\n',
    "web/CLAUDE.md": "Use hooks.\n",
}


def run_import(cli, *arguments):
    return cli.run("import", "--yes", "--json", *arguments)


def servers(repo):
    return tomllib.loads(repo.read(CONFIG))["mcp_servers"] if (repo.path / CONFIG).exists() else {}


def editors_files(repo):
    return {name: entry for name, entry in snapshot(repo.path).items() if not name.startswith(".agents")}


def test_each_editor_gains_the_others_files_and_the_originals_come_through_whole(repo, cli):
    original = snapshot(repo.write(THEIRS).path)
    assert run_import(cli, "--dry-run")["changes"] and not (repo.path / ".sg").exists()
    assert run_import(cli)["conflicts"] == [] and editors_files(repo) == original
    assert servers(repo) == {"db": {**DB, "env": {"DB": "${DB}"}}}
    cli.wire(*EDITORS)
    assert holding(repo, "Name each index") == [".claude/rules/db-sql.md", ".cursor/rules/db/sql.mdc"]
    assert holding(repo, "Be plain") == [".claude/rules/style.md", ".cursor/rules/tone.mdc", "GEMINI.md"]
    assert holding(repo, "Look.") == [".codex/agents/scout.toml"]
    assert holding(repo, "Rebase on") == [
        ".agents/skills/git-sync/SKILL.md",
        ".claude/commands/git/Sync.md",
        ".gemini/commands/git-sync.toml",
        ".opencode/commands/git-sync.md",
    ]
    assert holding(repo, "web/CLAUDE.md") == ["AGENTS.md", "GEMINI.md"] and len(holding(repo, "db-mcp")) == 5
    teammate = clone(repo)
    cli.check(repo=teammate)
    assert run_import(cli)["changes"] == []
    cli.unwire(repo=teammate)
    assert editors_files(teammate) == original
    cli.wire(repo=teammate)
    assert teammate.git("status", "--porcelain") == ""


def test_what_was_adopted_follows_the_policy_from_then_on(repo, cli):
    repo.write(THEIRS)
    run_import(cli)
    cli.wire(*EDITORS)
    for name, old in {
        CONFIG: "db-mcp",
        ".sg/rules/db-sql.md": "Name each",
        ".sg/agents/reviewer.md": "Be brief",
        ".agents/skills/release/SKILL.md": "Tag it",
        ".agents/skills/git-sync/SKILL.md": "Rebase",
        ".agents/skills/tidy/SKILL.md": "dead code",
    }.items():
        repo.write({name: repo.read(name).replace(old, "Newer")})
        cli.check(code=1)
        cli.wire()
        assert holding(repo, old) == []
    assert json.loads(repo.read(".cursor/mcp.json"))["mcpServers"]["db"]["timeout"] == 9
    (repo.path / ".sg/rules/style.md").unlink()
    repo.write({CONFIG: repo.read(CONFIG).partition("\n[mcp_servers.db]")[0]})
    cli.wire()
    assert holding(repo, "Be plain") == holding(repo, "npx") == []


def test_conflicts_are_named_and_stay_out_of_the_policy(repo, cli):
    other = {
        ".gemini/settings.json": json.dumps({"mcpServers": {"db": {"command": "other"}}}),
        ".cursor/rules/style.mdc": "---\nalwaysApply: true\n---\nBe florid.\n",
        ".agents/skills/release/SKILL.md": SKILL + "Then rest.\n",
    }
    repo.write({**THEIRS, **other})
    conflicts = "\n".join(run_import(cli)["conflicts"])
    assert all(name.removesuffix("/SKILL.md") in conflicts for name in other)
    assert servers(repo) == {} and not (repo.path / ".sg/rules/style.md").exists()
    cli.wire(*EDITORS)
    cli.unwire()
    assert all((repo.path / name).exists() for name in {**THEIRS, **other})


@pytest.mark.parametrize(
    ("server", "expected"),
    [
        ({**DB, "env": {"GITHUB_TOKEN": SECRET}}, {**DB, "env": {"GITHUB_TOKEN": "${GITHUB_TOKEN}"}}),
        (
            {"type": "http", "url": "https://a.invalid", "headers": {"Authorization": f"Bearer {SECRET}"}},
            {"url": "https://a.invalid", "headers": {"Authorization": "Bearer ${DB_TOKEN}"}},
        ),
        ({"command": "a", "args": ["--token", SECRET]}, None),
        ({"url": f"https://a.invalid/?key={SECRET}"}, None),
        ({"command": "a", "env": {"A": f"${{A:-{SECRET}}}"}}, {"command": "a", "env": {"A": "${A}"}}),
        ({**DB, "disabled": True}, None),
        ({"type": "sse", "url": "https://a.invalid"}, None),
        ({"command": ["a", 1]}, None),
    ],
)
def test_no_secret_is_copied_and_what_cannot_be_adopted_is_named(repo, cli, server, expected):
    theirs = {".mcp.json": json.dumps({"mcpServers": {"db": server}}), ".claude/rules/a.md": f"Use {SECRET}."}
    repo.write(theirs)
    result = run_import(cli)
    assert servers(repo).get("db") == expected and len(result["notes"]) == 2
    cli.wire("claude-code", "zed")
    state = b"".join(path.read_bytes() for path in (repo.path / ".sg").rglob("*") if path.is_file())
    assert SECRET not in json.dumps(result) + state.decode() and ".zed/settings.json" not in holding(
        repo, SECRET
    )
    cli.unwire()
    assert {name: repo.read(name) for name in theirs} == theirs


def test_a_rule_that_applies_on_request_and_an_ignored_one_stay_out(repo, cli):
    repo.write(
        {
            ".cursor/rules/a.mdc": "---\ndescription: A\n---\nA.",
            ".claude/rules/b.md": "B.",
            ".gitignore": "b.md",
        }
    )
    result = run_import(cli)
    assert (result["changes"], len(result["notes"])) == ([], 2)


def test_it_asks_first(repo, cli):
    repo.write(THEIRS)
    assert "--yes" in cli.run("import", code=1) and not (repo.path / ".sg").exists()


def test_deny_lists_become_checks_that_hold_in_every_editor(repo, cli):
    denied = [
        "Read(./.env)",
        "Edit(/gen/**)",
        "Bash(git push --force:*)",
        "Bash(make)",
        "Read(~/.ssh/**)",
        "WebFetch",
    ]
    theirs = {
        ".claude/settings.json": json.dumps({"permissions": {"deny": denied}}),
        ".cursor/cli.json": json.dumps(
            {"permissions": {"allow": [], "deny": ["Shell(git:push --force *)", "Shell(rm)"]}}
        ),
        "opencode.json": json.dumps({"permission": {"bash": {"*": "ask", "curl *": "deny"}}}),
        ".codex/rules/mine.rules": 'prefix_rule(\n  pattern=["npm", "publish"], decision="forbidden"\n)\n',
        ".cursorignore": "# Large\ndist/\n!dist/keep\n",
    }
    original = snapshot(repo.write(theirs).path)
    assert sum("No check says" in note["text"] for note in run_import(cli)["notes"]) == 2
    found = {(str(rule.check), rule.paths): rule.confirmed for rule in list_constraints(repo.root)}
    commands = ("git push --force", "rm", "curl", "npm publish")
    assert found == {
        ("(forbid-read)", (".env",)): True,
        ("(forbid-edit)", ("/gen/**",)): True,
        **{(f"(forbid-command: `{command}`)", ()): True for command in commands},
        ("(forbid-command: `make`)", ()): False,
        ("(forbid-read)", ("dist/", "!dist/keep")): False,
    }
    cli.wire(*EDITORS)
    assert "Bash(npm publish *)" in repo.read(".claude/settings.json") and run_import(cli)["changes"] == []
    repo.write({CONFIG: f'manage = ["servers"]\n{repo.read(CONFIG)}'})
    cli.wire()
    assert holding(repo, "publish") == [".codex/rules/mine.rules"] and "PreToolUse" in repo.read(
        ".codex/hooks.json"
    )
    cli.unwire()
    assert snapshot(repo.path) == original


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_skill_whose_source_git_ignores_keeps_its_original(repo, cli, when):
    repo.write({".claude/skills/release/SKILL.md": SKILL, ".gitignore": ".agents/" * (when == "before")})
    assert bool(run_import(cli)["changes"]) == (when == "after")
    cli.wire("claude-code", repo=repo.write({".gitignore": ".agents/"}))
    assert repo.read(".claude/skills/release/SKILL.md") == SKILL
