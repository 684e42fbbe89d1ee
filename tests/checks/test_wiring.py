"""The events and the deny lists that `wire` writes for checks."""

import json

import pytest

from sg_ide.editors.registry import EDITORS
from tests.checks.support import with_rules

READ = "Private. (forbid-read) (paths: keys/**, *.pem)"
EDIT = "Generated. (forbid-edit) (paths: gen/*.{c,h})"
COMMAND = "No force. (forbid-command: git push --force)"
CALL = "No print. (forbid-call: print)"
OWN_FILES = {
    ".claude/settings.json": '{\n  "permissions": {"deny": ["Read(/keys/**)", "WebFetch"]}\n}\n',
    ".cursor/cli.json": "{}\n",
    ".cursorignore": "dist\r\nbuild",
    "opencode.json": '{"permission": {"bash": {"*": "ask"}}}\n',
}


def wire(repo, *editors):
    options = (f"--agent={name}" for name in editors)
    return repo.run("wire", "--yes", "--no-probe", "--no-index", "--no-modify-path", *options).stdout


def settings(repo, name):
    return json.loads(repo.read(name))


def files(repo):
    paths = (path for path in repo.path.rglob("*") if path.is_file() and not {".git", ".sg"} & {*path.parts})
    return {path.relative_to(repo.path).as_posix(): path.read_bytes().decode() for path in paths}


def test_events_come_and_go_with_the_rules(repo):
    def matchers():
        claude = settings(repo, ".claude/settings.json")["hooks"].get("PreToolUse", [{}])[0]
        cursor = settings(repo, ".cursor/hooks.json")["hooks"].get("preToolUse", [{}])[0]
        return claude.get("matcher"), cursor.get("matcher")

    wire(with_rules(repo, CALL), "claude-code", "cursor")
    assert matchers() == ("Agent|Task", None)
    wire(with_rules(repo, COMMAND))
    assert matchers() == ("Bash|PowerShell|Agent|Task", "Shell")
    wire(with_rules(repo, EDIT))
    assert matchers() == (
        "Edit|Write|MultiEdit|NotebookEdit|Bash|PowerShell|Agent|Task",
        "Write|Delete|Shell",
    )
    wire(with_rules(repo, "Advice."))
    assert matchers() == ("Agent|Task", None) and "permissions" not in settings(repo, ".claude/settings.json")
    assert not (repo.path / ".cursor/cli.json").exists()


def test_the_end_of_the_turn_is_registered_while_something_needs_it(repo):
    def has_stop():
        wire(repo, "codex")
        return "Stop" in settings(repo, ".codex/hooks.json")["hooks"]

    assert has_stop()
    repo.write({".sg/config.toml": "[hook]\nremoved_symbols = false\n"})
    assert not has_stop()
    with_rules(repo, CALL)
    assert has_stop()


def test_each_deny_list_gets_the_rules_and_unwiring_restores_every_byte(repo):
    with_rules(repo, READ, EDIT, COMMAND).write(OWN_FILES)
    wire(repo, *(editor.name for editor in EDITORS))
    assert settings(repo, ".claude/settings.json")["permissions"]["deny"] == [
        *("Read(/keys/**)", "WebFetch", "Read(/**/*.pem)", "Edit(/gen/*.c)", "Edit(/gen/*.h)"),
        *("Bash(git push --force *)", "PowerShell(git push --force *)"),
    ]
    assert '["git", "push", "--force"], decision = "forbidden"' in repo.read(".codex/rules/sg-ide.rules")
    assert {"Write(gen/*.c)", "Shell(git:push --force)"} < {
        *settings(repo, ".cursor/cli.json")["permissions"]["deny"]
    }
    assert "Exec(git push --force)" in settings(repo, ".devin/config.json")["permissions"]["deny"]
    assert repo.read(".cursorignore") == "dist\r\nbuild\r\n/keys/**\r\n/**/*.pem\r\n"
    assert settings(repo, ".zed/settings.json")["private_files"] == ["**/*.pem"]
    assert settings(repo, "opencode.json")["permission"] == {
        "bash": {"*": "ask", "git push --force *": "deny"},
        "read": {"keys/*": "deny", "*.pem": "deny"},
    }
    assert "No file needs to change" in wire(repo)
    repo.run("wire", "--check")
    repo.run("unwire", "--yes")
    assert files(repo) == OWN_FILES


def test_a_rule_that_leaves_takes_only_its_own_items(repo):
    wire(repo.write(OWN_FILES), "claude-code", "cursor", "codex", "opencode", "cline")
    before = files(repo)
    wire(with_rules(repo, READ, EDIT, COMMAND, CALL))
    assert ".clinerules/hooks/PreToolUse" in files(repo)
    with_rules(repo).run("wire", "--check", code=1)
    wire(repo)
    assert files(repo) == before


@pytest.mark.parametrize(
    "rule",
    [
        "No. (forbid-read) (paths: keys, !keys/README)",
        "No. (forbid-command: npm) (paths: web)",
        "No. (forbid-command: `rm -rf *`)",
        "No. (forbid-edit) (paths: a(b)/**)",
    ],
)
def test_a_list_is_never_given_more_than_the_rule(repo, rule):
    said = wire(with_rules(repo, rule), "claude-code")
    assert "permissions" not in settings(repo, ".claude/settings.json") and "Refused by the hook:" in said


def test_a_setting_that_cannot_take_a_list_is_left_alone(repo):
    with_rules(repo, COMMAND).write({"opencode.json": '{"permission": {"bash": "ask"}}'})
    said = " ".join(wire(repo, "opencode").split())
    assert "lacks our rules" in said and "Once its files are mended: Refused by" in said
    assert settings(repo, "opencode.json")["permission"] == {"bash": "ask"}


def test_a_constraint_command_says_when_to_wire_again(repo):
    def needs_wire(*arguments):
        return repo.json("constraint", *arguments)["needs_wire"]

    wire(repo, "claude-code")
    assert not needs_wire("add", "No print.", "--forbid-call=print")
    assert not needs_wire("propose", "No force.", "--forbid-command=git push -f")
    assert "sg-ide wire" in repo.run("constraint", "confirm", "No force").stdout
    wire(repo)
    assert not needs_wire("add", "No force.", "--forbid-command=git push -f")
    assert needs_wire("remove", "No force")


def test_the_plan_and_doctor_say_what_each_editor_enforces(repo):
    def doctor():
        editors = repo.json("doctor", code=None)["agents"]
        return [
            each["detail"] for editor in editors for each in editor["checks"] if each["check"] == "checks"
        ]

    expected = [
        "Refused by the hook and its own deny list: forbid-command. "
        "Checked after an edit and at the end of the turn: forbid-call.",
        "Only advised: forbid-command, forbid-call.",
    ]
    plan = " ".join(wire(with_rules(repo, COMMAND, CALL), "claude-code", "zed").split())
    assert all(text in plan for text in expected) and doctor() == expected
    with_rules(repo, COMMAND, EDIT)
    assert "behind the constraints" in doctor()[0]
