"""What an editor is told not to read reaches no model through us."""

import json
import os
import time

import pytest

from sg_ide.index import freshness
from sg_ide.index.current import current_index
from sg_ide.index.deny.places import user_places
from sg_ide.index.problems import LOCK_NAME
from sg_ide.index.refresh import refresh
from sg_ide.index.status import index_status
from sg_ide.locking import FileLock
from sg_ide.repo import local_path
from sg_ide.server import tools
from sg_ide.standpoint import standpoint_of_command
from tests.runtime.hosts import ClaudeCode
from tests.support.sandbox import Repo

PAY, DEEP, OPEN = "private/pay.py", "app/private/keys.py", "app/shelf.py"
FILES = {
    PAY: 'def salary_band(name):\n    """The yearly salary."""\n    return 91234\n',
    DEEP: "def door_code():\n    return 5\n",
    OPEN: "from private import pay\n\n\ndef shelf_label(code):\n    return code.upper()\n",
}
PROMPT = "fix salary_band and shelf_label"


def deny(*rules):
    return json.dumps({"permissions": {"deny": rules}})


def withheld(repo):
    with current_index(repo.root) as index:
        return FILES.keys() - index.paths()


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.setattr(freshness, "refresh_in_background", lambda *_, **__: None)
    refresh(repo.write(FILES).commit().root)
    return repo


@pytest.mark.parametrize(
    ("rule", "paths"),
    [
        ("Read(./private/**)", {PAY, DEEP}),
        ("Read(private)", {PAY, DEEP}),
        ("Read(/private/**)", {PAY}),
        ("Read(./app/private/**)", {DEEP}),
        ("Read(private/pay.py)", {PAY}),
        ("Read(**/KEYS.*)", {DEEP}),
        ("Read(/ROOT/private/**)", {PAY}),
        ("Read(~/../repo/app/*.py)", {OPEN}),
        ("Read(//**/pay.py)", {PAY}),
        ("Read", {PAY, DEEP, OPEN}),
        ("Read(~/private/**)", set()),
        ("Edit(./private/**)", set()),
        ("Bash(cat private/*)", set()),
    ],
)
def test_claude_codes_path_syntax(project, rule, paths):
    project.write({".claude/settings.local.json": deny(rule.replace("ROOT", project.path.as_posix()))})
    assert withheld(project) == paths


@pytest.mark.parametrize(
    ("name", "content", "paths"),
    [
        *((name, "/private/\n", {PAY}) for name in (".cursorignore", ".clineignore", ".codeiumignore")),
        *((name, "pay.py", {PAY}) for name in (".geminiignore", ".rooignore", ".continueignore")),
        (".cursorignore", "\ufeff# ours\r\n\r\n  ./private/  \r\n", {PAY}),
        (".cursorignore", "pay.py\r\n".encode("utf-16"), {PAY}),
        (".cursorignore", "*\n!*/\n!shelf.py\n", {PAY, DEEP}),
        (".cursorignore", "private/\n!pay.py\n", {PAY, DEEP}),
        (".cursorindexingignore", "private/\n", set()),
        (".aiexclude", "*.py\n!shelf.py\n", {PAY, DEEP, OPEN}),
        ("app/.aiexclude", "", {DEEP, OPEN}),
        ("app/.claude/settings.json", deny("Read(/private/**)"), {DEEP}),
        (".claude/settings.json", deny("Read(pay.py)")[:-1] + "\n=======", {PAY}),
        (".cursor/cli.json", deny("Read(**/{pay,keys}.py)"), {PAY, DEEP}),
        (".devin/config.json", deny("Read(private/**)"), {PAY}),
        (".zed/settings.json", '// ours\n{"private_files": ["**/keys.py",],}', {DEEP}),
        ("opencode.json", '{"permission": {"read": {"*.py": "deny", "*shelf*": "allow"}}}', {PAY, DEEP}),
        ("opencode.jsonc", '{"permission": {"*": "deny", "read": "allow"}}', set()),
        (".codex/config.toml", '[permissions.a.filesystem.":workspace_roots"]\n"private/**" = "deny"', {PAY}),
        ("~/.claude/settings.json", deny("Read(./private/pay.py)", "Read(/app/**)"), {PAY}),
        ("~/.codeium/.codeiumignore", "keys.py", {DEEP}),
        ("~/.config/opencode/opencode.json", '{"permission": {"read": {"app/*": "deny"}}}', {DEEP, OPEN}),
    ],
)
def test_each_editors_rules_hold_until_they_are_removed(project, home, name, content, paths):
    owner = Repo(home) if name.startswith("~/") else project
    owner.write({name.removeprefix("~/"): content})
    assert withheld(project) == paths
    (owner.path / name.removeprefix("~/")).unlink()
    assert withheld(project) == set()


def test_managed_settings_are_looked_for_on_each_system():
    for platform, folder in (("linux", "claude-code"), ("darwin", "ClaudeCode"), ("win32", "ClaudeCode")):
        ending = os.path.join(folder, "managed-settings.json")
        assert any(path.endswith(ending) for path in user_places("/home/a", {}, platform))


def test_a_list_that_cline_includes_is_followed_and_watched(project):
    assert withheld(project.write({".clineignore": "!include more\n", "more": "pay.py\n"})) == {PAY}
    assert withheld(project.write({"more": "keys.py\n"})) == {DEEP}


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_rules_and_paths_are_followed_through_links(project, home):
    (project.path / "alias").symlink_to("private")
    (project.path / ".cursorignore").symlink_to(Repo(home).write({"list": "/alias/\n"}).path / "list")
    assert withheld(project) == {PAY}
    Repo(home).write({"list": "keys.py\n"})
    assert withheld(project) == {DEEP}


def test_settings_that_break_keep_their_rules_and_are_named(project):
    assert withheld(project.write({".zed/settings.json": '{"private_files": ["pay.py"]}'})) == {PAY}
    assert withheld(project.write({".zed/settings.json": '{"private_fi'})) == {PAY}
    assert ".zed/settings.json could not be read" in project.run("status").stdout


def test_status_names_the_rule_at_once(project):
    status = index_status(project.write({".claude/settings.json": deny("Read(/private/**)")}).root)
    assert (status.state, status.stale) == ("stale", [PAY])
    assert dict(status.skipped)["private"] == "withheld by Read(/private/**) in .claude/settings.json"


@pytest.mark.parametrize("rules", [".cursorignore", "private/.aiexclude"])
@pytest.mark.parametrize("obstacle", ["none", "locked", "no time", "huge tree", "broken config", "no room"])
def test_a_new_rule_holds_from_the_next_prompt(project, monkeypatch, obstacle, rules):
    assert "91234" in ClaudeCode(project, "before").say(PROMPT)
    project.write({rules: "pay.py\n", **({".sg/config.toml": "["} if obstacle == "broken config" else {})})
    if obstacle in ("no time", "no room"):
        monkeypatch.setattr(freshness, "_INLINE_SECONDS", 1e9)
    if obstacle == "no room":
        monkeypatch.setattr("sg_ide.index.withheld.MAX_COPIED_BYTES", 0)
    if obstacle == "huge tree":
        monkeypatch.setattr("sg_ide.index.scan.MAX_SCANNED_ENTRIES", 0)
    with FileLock(local_path(project.root, LOCK_NAME if obstacle == "locked" else "other"), wait_seconds=0):
        context = ClaudeCode(project, "after").say(PROMPT)
    assert "91234" not in context and PAY not in context
    assert ("code.upper()" in context) == (obstacle != "no room")


def test_a_rule_that_only_the_hook_can_see_binds_the_other_commands(project, tmp_path, monkeypatch):
    work = Repo(tmp_path / "work").write({"settings.json": deny("Read(pay.py)")})
    with monkeypatch.context() as editor:
        editor.setenv("CLAUDE_CONFIG_DIR", work.root)
        with freshness.index_for_prompt(project.root, time.monotonic() + 60) as index:
            assert not index.has_file(PAY)
    refresh(project.root, force=True)
    assert withheld(project) == {PAY}
    work.write({"settings.json": deny()})
    assert withheld(project) == set()


def test_no_command_or_tool_shows_a_withheld_file(project):
    for number in range(2):
        project.write({path: f"{FILES[path]}# {number}\n" for path in (PAY, OPEN)}).commit()
    project.write({PAY: FILES[PAY], "private/old.py": "def severance():\n    return 1\n"})
    project.commit("Raise to 91234")
    project.run("note", "salary_band", "It was 91234 last year.")
    project.run("map")
    assert "pay.py" in project.read(".sg/map.md")
    ClaudeCode(project).say("what is the yearly salary")
    (project.path / "private/old.py").unlink()
    project.write({".cursorignore": "/private/\n", OPEN: FILES[OPEN] + "x = 1\n"})

    here = standpoint_of_command(project.root)
    answers = [
        ClaudeCode(project, "a").say("give me an overview of this project"),
        ClaudeCode(project, "b").say("review my changes"),
        tools.sg_search(here, "yearly salary"),
        tools.sg_overview(here),
        tools.sg_route(here, "change the yearly salary and shelf_label"),
        tools.sg_impact(here, diff="HEAD~2"),
        tools.sg_note(here),
        project.run("history", "--json").stdout,
        project.run("history", OPEN).stdout,
        project.run("map").stdout,
    ]
    project.run("view", "--export", ".sg/local/page.html")
    answers += [page.read_text(encoding="utf-8") for page in project.path.glob(".sg/local/*.html")]
    assert len(answers) == 11
    for answer in answers:
        assert not [word for word in ("91234", "salary_band", "severance", "pay.py") if word in answer], (
            answer
        )
    for command in ("expand", "get", "history"):
        assert "withheld by /private/ in .cursorignore" in project.run(command, PAY, code=1).stderr


def test_a_withheld_document_is_not_routed(project):
    routes = '[hook.routes]\ngeneral = [".sg/plan.md", "plan.md"]\n'
    project.write({".sg/config.toml": routes, ".sg/plan.md": "Buy Initech.\n", "plan.md": "Buy Initech.\n"})
    assert "Initech" in ClaudeCode(project, "a").say("rename shelf_label to tag")
    project.write({".cursorignore": "plan.md\n"})
    assert "Initech" not in ClaudeCode(project, "b").say("rename shelf_label to tag")
