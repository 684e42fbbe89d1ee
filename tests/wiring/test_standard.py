"""Rules, skills and subagents reach each editor in its own form, once, and leave again."""

import json
import os
import tomllib

import pytest
import yaml

from sg_ide.editors.registry import EDITORS
from tests.wiring.standard import FILES, RULE, RULE_TEXT, SKILL, SUBAGENT, holding, policy
from tests.wiring.support import clone, snapshot

GLOBS = ["**/*.sql", "db/seeds/**", "db/views/**"]
COMMAND = SKILL.replace("---\n\n", "disable-model-invocation: true\n---\n\n") + "Version: $ARGUMENTS\n"
needs_links = pytest.mark.skipif(os.name == "nt", reason="links and modes")


def front_matter(repo, name):
    return yaml.safe_load(repo.read(name).split("---\n")[1])


@pytest.mark.parametrize(
    ("editor", "path", "fields"),
    [
        ("claude-code", ".claude/rules/sql.md", {"paths": GLOBS}),
        ("cline", ".clinerules/sql.md", {"paths": GLOBS}),
        ("windsurf", ".devin/rules/sql.md", {"trigger": "glob", "globs": ",".join(GLOBS)}),
        ("antigravity", ".agents/rules/sql.md", {"trigger": "glob", "globs": ",".join(GLOBS)}),
        ("copilot", ".github/instructions/sql.instructions.md", {"applyTo": ",".join(GLOBS)}),
        ("continue", ".continue/rules/sql.md", {"globs": GLOBS, "alwaysApply": False}),
    ],
)
def test_a_scoped_rule_takes_the_editors_own_form(repo, cli, editor, path, fields):
    repo.write(FILES)
    cli.wire(editor)
    assert (holding(repo, RULE_TEXT), front_matter(repo, path)) == ([path], fields)


def test_editors_that_read_one_folder_share_a_file_until_its_owner_leaves(repo, cli):
    original = snapshot(repo.write(FILES).path)
    cli.wire("claude-code", "copilot", "cursor", "windsurf", "codex")
    assert holding(repo, RULE_TEXT) == [".claude/rules/sql.md", ".cursor/rules/sql.mdc"]
    assert repo.read(".cursor/rules/sql.mdc").startswith(
        f"---\nglobs: {','.join(GLOBS)}\nalwaysApply: false\n"
    )
    assert holding(repo, "Be brief") == [
        ".claude/agents/reviewer.md",
        ".codex/agents/reviewer.toml",
        ".devin/agents/reviewer.md",
    ]
    cli.unwire("claude-code", "cursor")
    assert holding(repo, RULE_TEXT) == [".devin/rules/sql.md", ".github/instructions/sql.instructions.md"]
    cli.check()
    cli.unwire()
    assert snapshot(repo.path) == original


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + RULE.replace("\n", "\r\n"),
        f"\n--- \n# Ours\nPaths:\n- '*.sql'  # all of them\n\n- db/{{seeds,views}}/\n---\n{RULE_TEXT}.",
        f"---\nglobs: *.sql, db/{{seeds,views}}/\n---\n{RULE_TEXT}.\n",
        f'---\npaths: [\n  "*.sql",\n  "db\\{{seeds,views}}/",\n]\n---\n{RULE_TEXT}.\n',
    ],
)
def test_a_rule_as_people_type_it_gives_the_same_file(repo, cli, text):
    repo.write({".sg/rules/sql.md": RULE})
    cli.wire("claude-code")
    repo.write({".sg/rules/sql.md": text})
    cli.check()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (".sg/rules/a.md", "---\npaths: a\nText.\n", "never closes it"),
        (".sg/rules/a.md", "---\neditors: curser\n---\nText.\n", "Did you mean 'cursor'?"),
        (".sg/rules/a.md", "---\npahts: a\n---\nText.\n", "Did you mean 'paths'?"),
        (".sg/rules/a.md", "Größe".encode("latin-1"), "not UTF-8"),
        (".sg/rules/a.md", "<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n", "merge conflict"),
        (".sg/agents/a.md", "Just text.\n", "`description`"),
    ],
)
def test_a_broken_source_is_refused_and_does_not_stop_unwiring(repo, cli, name, text, message):
    repo.write(FILES)
    cli.wire("claude-code", "cursor")
    before = snapshot(repo.write({name: text}).path)
    assert message in cli.wire(code=1) and snapshot(repo.path) == before
    cli.unwire("cursor")
    assert holding(repo, RULE_TEXT) == [".claude/rules/sql.md"]


@needs_links
@pytest.mark.parametrize(
    "name", [".sg/rules/a.md", ".sg/rules", ".sg/agents", ".sg/rules.md", "api/.sg/rules"]
)
def test_a_dangling_link_is_an_error(repo, cli, name):
    (repo.path / name).parent.mkdir(parents=True)
    (repo.path / name).symlink_to("gone")
    assert f"{name} is a link to something that is missing" in cli.wire("zed", code=1)


def test_a_rule_for_every_path_goes_in_the_block_unless_it_is_for_some_editors(repo, cli):
    repo.write(
        {".sg/rules/all.md": "Use tabs.\n", ".sg/rules/own.md": "---\neditors: [cursor]\n---\nNo emoji."}
    )
    cli.wire("claude-code", "codex", "cursor")
    assert (holding(repo, "Use tabs"), holding(repo, "No emoji")) == (
        ["AGENTS.md"],
        [".cursor/rules/own.mdc"],
    )
    assert "alwaysApply: true" in repo.read(".cursor/rules/own.mdc")
    assert "\n@../../AGENTS.md\n" in repo.read(".claude/rules/sg-ide.md")


def test_only_an_editor_with_no_hook_gets_constraints_and_pointers_in_its_file(repo, cli):
    repo.write({**FILES, ".sg/constraints.md": "- No floats (paths: shop/**)\n- [proposed] No tabs\n"})
    cli.wire("codex", "gemini", "zed")
    assert holding(repo, "- No floats (paths: shop/**)") == holding(repo, "`.sg/rules/sql.md`") != []
    assert holding(repo, "No tabs") == holding(repo, RULE_TEXT) == []
    cli.unwire("zed")
    assert holding(repo, "- No ") == []
    assert holding(repo, "`.sg/constraints.md`") == ["AGENTS.md", "GEMINI.md"]
    cli.check()


@pytest.mark.parametrize("editor", [editor.name for editor in EDITORS if not editor.has_prompt_hook])
def test_a_command_that_changes_a_constraint_keeps_the_block_current(repo, cli, editor):
    before = snapshot(repo.write({"AGENTS.md": "# Ours\r\n"}).path)
    cli.wire("codex", editor)
    assert repo.json("constraint", "propose", "No doubles")["updated"] == []
    for action, count in (("confirm", 1), ("remove", 0), ("add", 1)):
        done = repo.json("constraint", action, "No doubles")
        assert len(holding(repo, "- No doubles")) == count
        assert done["updated"] and not done["needs_wire"]
        cli.check()
    cli.unwire()
    assert snapshot(repo.path) == before


def test_a_block_that_differed_already_is_left_to_wire(repo, cli):
    cli.wire("zed")
    repo.write({".sg/constraints.md": "- No floats\n"})
    done = repo.json("constraint", "add", "No doubles")
    assert (done["updated"], done["needs_wire"], holding(repo, "- No ")) == ([], True, [])
    cli.check(code=1)


def test_a_subagent_keeps_its_text_and_its_limits_in_each_form(repo, cli):
    repo.write({".sg/agents/reviewer.md": SUBAGENT.replace("model:", "opencode:\n  temperature: 0\nmodel:")})
    cli.wire("claude-code", "codex", "gemini", "opencode", "cline")
    named = {"name": "reviewer", "description": "Reviews a change: strictly"}
    assert front_matter(repo, ".claude/agents/reviewer.md") == {
        **named,
        "tools": "Read, Grep",
        "model": "opus",
    }
    assert front_matter(repo, ".gemini/agents/reviewer.md") == {
        **named,
        "tools": ["read_file", "grep_search"],
    }
    assert front_matter(repo, ".opencode/agents/reviewer.md") == {
        **named,
        "mode": "subagent",
        "permission": dict.fromkeys(("edit", "bash", "glob", "webfetch"), "deny"),
        "temperature": 0,
    }
    body = SUBAGENT.split("---\n\n")[1]
    codex = tomllib.loads(repo.read(".codex/agents/reviewer.toml"))
    assert codex == {**named, "sandbox_mode": "read-only", "developer_instructions": body}
    assert list(yaml.safe_load_all(repo.read(".cline/agents/reviewer.yaml")))[1] == body


def test_a_skill_is_copied_whole_only_where_it_must_be_and_its_script_is_named(repo, cli):
    repo.write({**FILES, ".gitignore": "*.env\n", ".agents/skills/release/mine.env": "private"})
    (repo.path / ".agents/skills/release/scripts/tag.sh").chmod(0o755)
    assert ".agents/skills/release: scripts/tag.sh" in cli.wire("codex", "cursor", "zed")
    assert holding(repo, "Tag it") == [".agents/skills/release/SKILL.md"]
    cli.wire("claude-code")
    source = snapshot(repo.path / ".agents/skills")
    del source["release/mine.env"]
    assert snapshot(repo.path / ".claude/skills") == source


def test_a_command_stays_hidden_from_codex_and_gets_a_slash_elsewhere(repo, cli):
    original = snapshot(repo.write({".agents/skills/release/SKILL.md": COMMAND}).path)
    cli.wire("codex", "gemini", "opencode")
    settings = yaml.safe_load(repo.read(".agents/skills/release/agents/openai.yaml"))
    assert settings == {"policy": {"allow_implicit_invocation": False}}
    assert tomllib.loads(repo.read(".gemini/commands/release.toml"))["prompt"].endswith("Version: {{args}}\n")
    assert repo.read(".opencode/commands/release.md").endswith("Version: $ARGUMENTS\n")
    assert cli.wire("--json")["changes"] == []
    cli.unwire()
    assert snapshot(repo.path) == original


def test_our_own_skill_is_optional(repo, cli):
    repo.write(policy("claude-code", "codex", rest="builtin_skill = true"))
    assert "skip the skill" not in cli.wire()
    assert holding(repo, "name: sg-ide") == [
        ".agents/skills/sg-ide/SKILL.md",
        ".claude/skills/sg-ide/SKILL.md",
    ]
    repo.write(policy("claude-code", "codex"))
    cli.wire()
    assert not (repo.path / ".agents").exists()


def test_a_clone_follows_changes_and_removes_what_has_left(repo, cli):
    repo.write(FILES)
    cli.wire("claude-code", "codex")
    lead = clone(repo)
    lead.git("rm", "-q", ".sg/agents/reviewer.md", ".agents/skills/release/assets/logo.png")
    lead.write(
        {".sg/rules/sql.md": RULE.replace("*.sql", "*.ddl"), ".agents/skills/release/assets/steps.json": "{}"}
    )
    assert "Binary file .claude/skills/release/assets/logo.png is deleted" in cli.check(repo=lead, code=1)
    cli.wire(repo=lead)
    assert holding(lead, "Be brief") == holding(lead, "PNG") == holding(lead, '"wait"') == []
    assert "*.ddl" in lead.read(".claude/rules/sql.md")


@pytest.mark.parametrize("name", [".claude/rules/sql.md", ".claude/skills/release/assets/steps.json"])
def test_a_copy_that_was_edited_is_neither_overwritten_nor_deleted(repo, cli, name):
    repo.write(FILES)
    cli.wire("claude-code")
    edited = repo.read(name) + "Mine.\n"
    repo.write({name: edited})
    assert "edited by hand" in cli.check(code=1) and "edited by hand" in cli.wire(code=1)
    cli.unwire()
    assert repo.read(name) == edited


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        (".claude/rules/sql.md", "Mine.\n", 1),
        (".claude/skills/release/SKILL.md", "Mine.\n", 0),
        (".claude/skills/release/SKILL.md", SKILL, 0),
    ],
)
def test_a_file_that_the_user_had_stays_theirs(repo, cli, name, text, code):
    original = snapshot(repo.write({**FILES, name: text}).path)
    assert ("left alone" in cli.wire("claude-code", code=code)) == (text != SKILL)
    cli.unwire()
    assert snapshot(repo.path) == original


@needs_links
@pytest.mark.parametrize(
    ("link", "target"), [("skills", "../.agents/skills"), ("skills/release", "../../.agents/skills/release")]
)
def test_a_link_between_the_folders_of_skills_serves_as_it_is(repo, cli, link, target):
    (repo.write(FILES).path / ".claude" / link).parent.mkdir(parents=True)
    (repo.path / ".claude" / link).symlink_to(target)
    original = snapshot(repo.path)
    assert ".claude/skills" not in cli.wire("claude-code")
    cli.unwire()
    assert snapshot(repo.path) == original


@needs_links
def test_a_link_in_a_skill_brings_in_no_private_file(repo, cli, home):
    repo.write(
        {**FILES, ".gitignore": ".env\n", ".env": "private", home / "key": "private", "a.md": "public"}
    )
    for name, target in {
        "a": repo.path / ".env",
        "b": home / "key",
        "c": repo.path / "a.md",
        "d": ".",
    }.items():
        (repo.path / ".agents/skills/release" / name).symlink_to(target)
    cli.wire("claude-code")
    copies = snapshot(repo.path / ".claude/skills/release")
    assert {"a", "b", "c", "d"} & copies.keys() == {"c"} and copies["c"][0] == b"public"


def test_forged_records_delete_nothing_outside_the_editors_folders(repo, cli, home):
    repo.write(FILES)
    cli.wire("claude-code")
    records, text = json.loads(repo.read(".sg/wired.json")), repo.read(".claude/rules/sql.md")
    names = ["a.md", "../home/a.md", ".claude/rules/../../b.md", str(home / "c.md"), ".claude/rules/mine.md"]
    repo.write({**dict.fromkeys(names, text), names[-1]: "Mine."})
    records["copies"] |= dict.fromkeys([*names, "", "a\0"], records["copies"][".claude/rules/sql.md"])
    repo.write({".sg/wired.json": json.dumps(records)})
    cli.unwire()
    assert all((repo.path / name).exists() for name in names)


def test_an_ignored_copy_follows_a_teammates_change(repo, cli):
    repo.write({**FILES, ".gitignore": ".claude/\n"})
    assert "Git ignores .claude/agents/reviewer.md" in cli.wire("claude-code")
    lead = clone(repo)
    cli.check(repo=lead)
    cli.wire(repo=lead.write({".sg/rules/sql.md": RULE + "And its columns.\n"}))
    repo.git("pull", "-q", lead.commit().root)
    cli.wire()
    assert "And its columns" in repo.read(".claude/rules/sql.md") and repo.git("status", "--porcelain") == ""


def test_a_sparse_checkout_reads_what_it_lacks_from_git(repo, cli):
    repo.write({**FILES, "api/.sg/rules/http.md": "Return problems as JSON.\n"})
    cli.wire("claude-code")
    repo.commit().git("sparse-checkout", "set", ".sg", ".claude")
    assert cli.wire("--json")["changes"] == []


@pytest.mark.parametrize(
    ("part", "marker"),
    [
        ("rules", RULE_TEXT),
        ("rules", "sg_search"),
        ("skills", "Tag it"),
        ("agents", "Be brief"),
        ("servers", "db-mcp"),
    ],
)
def test_a_part_that_another_tool_manages_is_taken_out_and_left_alone(repo, cli, part, marker):
    servers = '[mcp_servers.db]\ncommand = "db-mcp"\n'
    repo.write({**FILES, **policy("claude-code", rest=servers)})
    sources = holding(repo, marker)
    cli.wire()
    assert holding(repo, marker) != sources
    others = [each for each in ("servers", "rules", "skills", "agents") if each != part]
    repo.write(policy("claude-code", rest=f"manage = {json.dumps(others)}\n{servers}"))
    cli.wire()
    assert holding(repo, marker) == sources
    repo.write({".mcp.json": "{}"})
    cli.check(code=int(part != "servers"))


def test_skills_from_before_an_upgrade_are_no_drift(repo, cli):
    cli.wire("claude-code")
    (repo.write({".agents/skills/release/SKILL.md": SKILL}).path / ".sg/wired.json").unlink()
    assert "newer wiring" in cli.check()
    repo.write({".sg/rules/sql.md": RULE})
    cli.check(code=1)
