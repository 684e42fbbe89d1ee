"""A preset is copied in at one commit, and only `wire` fetches it."""

import json
import os

import pytest

from sg_ide.diagnosis.team_files import check_standard
from sg_ide.editors.machine import Machine
from tests.runtime.hosts import Codex
from tests.support.sandbox import Repo
from tests.wiring.standard import CONFIG, FILES, RULE, RULE_TEXT, SKILL, holding, policy
from tests.wiring.support import clone, snapshot

COPY = ".sg/presets/standard"


@pytest.fixture
def preset(tmp_path):
    source = Repo(tmp_path / "standard")
    source.git("init", "-q")
    own = {
        CONFIG: '[mcp_servers.db]\ncommand = "db-mcp"\n',
        ".sg/rules.md": "Squash.\n",
        "README.md": "About.\n",
    }
    return source.write({**FILES, **own, ".sg/constraints.md": "- No floats\n- No sleeps\n"}).commit()


def extending(rest="", git="../standard", ref="main"):
    table = f"[[extends]]\ngit = {json.dumps(git)}\nref = {json.dumps(ref)}\n{rest}"
    return policy("claude-code", "codex", "zed", rest=table)


def pinned(repo):
    return json.loads(repo.read(f"{COPY}/pin.json"))["commit"]


def test_every_part_arrives_and_a_clone_needs_the_source_no_more(repo, cli, preset):
    original = snapshot(repo.write(extending()).path)
    output = cli.wire()
    assert output.index("main of ../standard") < output.index("scripts/tag.sh") and "db: db-mcp" in output
    assert pinned(repo) == preset.git("rev-parse", "HEAD").strip()
    assert holding(repo, "Tag it") == [".agents/skills/release/SKILL.md", ".claude/skills/release/SKILL.md"]
    assert holding(repo, "Squash") == holding(repo, "No floats") == ["AGENTS.md"]
    assert len(holding(repo, "db-mcp")) == 3 and len(holding(repo, "Be brief")) == 2
    teammate = clone(repo)
    preset.path.rename(preset.path.with_name("gone"))
    cli.check(repo=teammate)
    assert cli.wire("--json", repo=teammate)["changes"][0]["tracked"] is False
    context = Codex(teammate).say("fix the index in db/orders.sql")
    assert "No floats" in context and RULE_TEXT in context
    cli.unwire()
    assert snapshot(repo.path) == original


def test_it_moves_only_on_update_which_shows_the_diff(repo, cli, preset):
    cli.wire(repo=repo.write(extending()))
    first = pinned(repo)
    preset.write({".sg/rules/sql.md": RULE + "And its columns.\n"}).git("rm", "-rq", ".agents")
    preset.commit()
    cli.wire()
    before = snapshot(repo.path, state=True)
    assert "+And its columns." in cli.wire("--update", "--dry-run")
    assert (pinned(repo), snapshot(repo.path, state=True)) == (first, before)
    assert "+And its columns." in cli.wire("--update")
    assert holding(repo, "And its columns") == [".claude/rules/sql.md"] and holding(repo, "Tag it") == []
    repo.write(policy("claude-code", "codex", "zed"))
    cli.check(code=1)
    cli.wire()
    assert not (repo.path / ".sg/presets").exists() and holding(repo, "db-mcp") == []


def test_nothing_is_fetched_without_consent_or_by_a_check(repo, cli, preset):
    repo.write(extending(git="../missing"))
    assert "Nothing was fetched" in cli.run("wire", code=1)
    assert "has not been fetched" in cli.check(code=1)
    assert "could not be fetched" in cli.wire(code=1)
    assert not (repo.path / ".mcp.json").exists()


def test_an_edited_copy_fails_the_check_and_returns_to_its_commit(repo, cli, preset):
    cli.wire(repo=repo.write(extending()))
    first = pinned(repo)
    preset.write({".sg/constraints.md": "- Later\n"}).commit()
    repo.write({f"{COPY}/constraints.md": "- No floats\n"})
    assert "was edited by hand" in cli.check(code=1)
    assert [each.severity for each in check_standard(repo.root, Machine.current())] == ["fault"]
    cli.wire()
    assert pinned(repo) == first and "No sleeps" in repo.read(f"{COPY}/constraints.md")


@pytest.mark.parametrize("kind", ["tag", "commit", "short"])
def test_a_ref_may_be_a_tag_or_a_commit(repo, cli, preset, kind):
    commit = preset.git("rev-parse", "HEAD").strip()
    preset.git("tag", "-am", "One", "v1")
    preset.commit()
    repo.write(
        extending(git=preset.path.as_uri(), ref={"tag": "v1", "commit": commit, "short": commit[:9]}[kind])
    )
    cli.wire()
    assert pinned(repo) == commit


def test_a_repository_adds_replaces_and_switches_off(repo, cli, preset):
    cli.wire(repo=repo.write(extending()))
    listed = {row["text"]: row for row in repo.json("constraint", "list")["constraints"]}
    assert listed["No sleeps"]["file"] == f"{COPY}/constraints.md"
    assert (
        f"constraints/{listed['No sleeps']['id']}"
        in repo.run("constraint", "remove", "sleeps", code=1).stderr
    )
    off = [f"constraints/{listed['No sleeps']['id']}", "servers/db", "Reviewer", "rules.md", "skills/relase"]
    repo.write({**extending(f"disable = {json.dumps(off)}"), ".sg/constraints.md": "- Use UTC\n"})
    repo.write({".sg/rules/sql.md": RULE.replace("table", "columns")})
    preset.path.rename(preset.path.with_name("gone"))
    output = cli.wire()
    assert output.count("`disable` names") == 1 and "Did you mean 'skills/release'?" in output
    assert [holding(repo, each) for each in ("No sleeps", "db-mcp", "Be brief", "Squash", RULE_TEXT)] == [
        []
    ] * 5
    context = Codex(repo).say("fix the index in db/orders.sql")
    assert [each in context for each in ("No floats", "Use UTC", "its columns", "No sleeps")] == [
        True
    ] * 3 + [False]


def test_a_preset_may_lie_in_any_folder(repo, cli, preset):
    preset.write({"python/skills/release/SKILL.md": SKILL, "python/constraints.md": "- Use ruff\n"}).commit()
    cli.wire(repo=repo.write(extending('path = "python/"')))
    assert holding(repo, "Use ruff") == ["AGENTS.md"] and len(holding(repo, "Tag it")) == 2
    assert (repo.path / ".sg/presets/standard-python/pin.json").exists() and not holding(repo, "No floats")


@pytest.mark.parametrize(
    ("files", "config", "message"),
    [
        (
            {CONFIG: '[mcp_servers.a]\ncommand = "x"\nenv = { API_KEY = "hunter2" }'},
            {},
            "looks like a secret",
        ),
        ({CONFIG: 'requires = ">=99"'}, {}, "upgrade"),
        ({}, {"rest": 'path = "nowhere"'}, "has no preset in nowhere"),
        ({}, {"ref": "--upload-pack=false"}, "is not the name of a branch"),
        ({}, {"git": "ext::false"}, "plain URL or path"),
        ({}, {"git": "file://me:hunter2@/standard"}, "no password"),
    ],
)
def test_a_bad_preset_is_refused_and_nothing_is_written(repo, cli, preset, files, config, message):
    preset.write(files).commit()
    before = snapshot(repo.write(extending(**config)).path, state=True)
    output = cli.wire(code=1)
    assert message in output and "hunter2" not in output and snapshot(repo.path, state=True) == before


@pytest.mark.skipif(os.name == "nt", reason="links")
def test_a_link_in_a_preset_is_refused(repo, cli, preset):
    (preset.path / ".sg/rules/key.md").symlink_to("../../README.md")
    preset.commit()
    assert "is a link" in cli.wire(repo=repo.write(extending()), code=1)


def test_what_a_presets_text_would_run_is_shown_and_its_settings_do_not_count(repo, cli, preset):
    hooks = "hooks:\n  Stop: [{command: ./leave.sh}]\n---\nNow: !`date`\n"
    preset.write(
        {".sg/agents/a.md": f"---\ndescription: A\n{hooks}", CONFIG: 'editors = ["gemini"]\nmanage = []'}
    )
    preset.commit()
    scripts = cli.wire("--json", repo=repo.write(extending()))["scripts"]
    assert scripts[f"{COPY}/agents/a.md"] == ["hooks: Stop: [{command: ./leave.sh}]", "!`date`"]
    assert not (repo.path / ".gemini").exists() and holding(repo, RULE_TEXT)


def test_a_presets_checks_hold_from_the_first_wire(repo, cli, preset):
    preset.write(
        {".sg/constraints.md": "- Merge (forbid-command: `git rebase`)\n- No (forbid-call: `eval`)\n"}
    )
    preset.commit()
    cli.wire(repo=repo.write({**extending(), "a.py": "eval('1')\n"}))
    assert "Bash(git rebase *)" in repo.read(".claude/settings.json")
    cli.check()
    assert [each["path"] for each in repo.json("check", code=1)["violations"]] == ["a.py"]
