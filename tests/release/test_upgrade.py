"""Unchanged wiring of an earlier release passes, drift in it does not, and newer wiring is left alone."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from sg_ide.cli.main import run
from sg_ide.diagnosis import editors
from sg_ide.editors.entries import Hooks, OwnedFile, Servers
from sg_ide.editors.registry import EDITORS
from sg_ide.reports.wiring import ProbeResult
from sg_ide.wiring import transaction
from sg_ide.wiring.planner import plan_unwire
from sg_ide.wiring.releases import CURRENT_RELEASE
from tests.release.snapshot import FOLDER, OWN_FILES, restore
from tests.support.sandbox import Repo
from tests.support.shop import FILES
from tests.wiring.conftest import Cli
from tests.wiring.support import files_in, machine_at, request_for, snapshot, wire_on

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the snapshots hold Linux's home folders")
WIRE = ("wire", "--yes", "--no-index", "--no-probe")
PLUGIN = '// sg-ide:managed\nconst PROGRAM = "sg-ide";\n'


def changed(entry):
    if isinstance(entry, Hooks):
        return replace(entry, events={**entry.events, "Later": None}, handler={**entry.handler, "timeout": 7})
    if isinstance(entry, Servers):
        return replace(entry, own={**entry.own, "later": True})
    return replace(entry, text=f"{entry.text}\n") if isinstance(entry, OwnedFile) else entry


@pytest.fixture
def sg(repo, capsys, monkeypatch):
    """Runs, on what 0.1.0 wrote, a release that changes every entry and gives every editor a new file."""
    restore(FOLDER / "0.1.0.json", repo)
    for editor in EDITORS:
        new = OwnedFile(Path(f"later/{editor.name}.js"), PLUGIN, "plugin", from_policy=False)

        def entries(site, usual=editor.entries, new=new):
            return [*map(changed, usual(site)), *([new] if site.scope == "project" else [])]

        monkeypatch.setitem(vars(editor), "entries", entries)

    def all_answer(setups, *_, **_options):
        commands = [each for setup in setups for each in (setup.server, setup.hook)]
        return dict.fromkeys(commands, ProbeResult(True, "it answers"))

    def command(*arguments, code=0):
        capsys.readouterr()
        actual = run([*arguments, "--path", repo.root])
        output = "".join(capsys.readouterr())
        assert actual == code, output
        return output

    monkeypatch.setattr(editors, "probe_setups", all_answer)
    return command


def edit(repo, name, old, new):
    assert old in repo.read(name)
    repo.write({name: repo.read(name).replace(old, new, 1)})


def test_check_and_doctor_pass_and_say_that_newer_wiring_exists(sg, repo):
    before = snapshot(repo.path, state=True)
    assert "newer wiring for Claude Code, Cursor" in sg("wire", "--check")
    assert sg("doctor").count("There is newer wiring") == len(EDITORS)
    after = snapshot(repo.path, state=True)
    assert after.keys() - before.keys() == {".sg/local/checked"}
    assert {name: after[name] for name in before} == before


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (".claude/settings.json", '"timeout": 10', '"timeout": 1'),
        (".claude/settings.json", '"SessionStart"', '"Stop"'),
        (".codex/hooks.json", "sg-ide hook", "echo"),
        (".codex/hooks.json", "apply_patch", "shell"),
        (".mcp.json", '"serve"', '"serve", "--old"'),
        (".codex/config.toml", "[mcp_servers.sg]", "[mcp_servers.other]"),
        (".opencode/plugins/sg.js", "\n", "\n// Mine\n"),
        ("AGENTS.md", "before you grep", "never"),
        (".sg/rules.md", "Squash", "Rebase"),
        (".sg/config.toml", '"zed", ', ""),
        (".sg/config.toml", "[log]", '[mcp_servers.db]\ncommand = "db"\n[log]'),
        (".cursor/hooks.json", None, None),
        (".clinerules/hooks/PostToolUse", None, None),
    ],
)
def test_drift_in_earlier_wiring_is_still_drift(sg, repo, name, old, new):
    edit(repo, name, old, new) if old else (repo.path / name).unlink()
    assert "Drifted" in sg("wire", "--check", code=1)


def test_doctor_finds_a_removed_entry_in_earlier_wiring(sg, repo):
    (repo.path / ".cursor/hooks.json").unlink()
    assert ".cursor/hooks.json is missing" in sg("doctor", code=1)


def test_wire_replaces_it_in_place_says_the_cost_and_is_undone_to_the_byte(sg, repo):
    wired = repo.read(".codex/hooks.json")
    data, theirs = json.loads(wired), {"hooks": [{"type": "command", "command": "mine"}]}
    data["hooks"]["SessionStart"] = [theirs, *data["hooks"]["SessionStart"], theirs]
    repo.write({".codex/hooks.json": json.dumps(data)})
    [cost] = [line for line in sg(*WIRE).splitlines() if line.startswith("· Codex: These hooks")]
    assert "SessionStart" in cost and "trust them again" in cost
    first, ours, last = json.loads(repo.read(".codex/hooks.json"))["hooks"]["SessionStart"]
    assert (first, ours["hooks"][0]["timeout"], last) == (theirs, 7, theirs)
    assert "newer" not in sg("wire", "--check") and "in place" not in sg(*WIRE)
    sg("unwire", "--yes")
    left = {name: content for name, (content, _) in files_in(repo.path).items() if name not in FILES}
    assert json.loads(left.pop(".codex/hooks.json")) == {"hooks": {"SessionStart": [theirs, theirs]}}
    assert b"sg-ide" not in left.pop(".git/info/exclude", b"")
    assert left == {name: text.encode() for name, text in OWN_FILES.items()}


def test_editors_move_on_one_by_one_and_going_back_is_drift(sg, repo):
    earlier = repo.read(".claude/settings.json")
    sg(*WIRE, "--agent=claude-code")
    assert "newer wiring for Cursor" in sg("wire", "--check")
    repo.write({".claude/settings.json": earlier})
    sg("wire", "--check", code=1)


def test_untracked_files_may_lag_behind_what_a_teammate_committed(sg, repo):
    earlier = repo.read(".claude/settings.local.json")
    sg(*WIRE)
    repo.write({".claude/settings.local.json": earlier})
    assert sg("doctor").count("There is newer wiring") == 1


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (".sg/wired.json", f'"{CURRENT_RELEASE}"', '"0.100.0"'),
        (".sg/wired.json", '"version": 2', '"version": 3'),
        (".sg/config.toml", "version = 1", 'version = 1\nrequires = ">= 0.100"\nlater_key = 1'),
    ],
)
def test_newer_wiring_is_not_rewritten(sg, repo, home, name, old, new):
    sg(*WIRE)
    edit(repo, name, old, new)
    before = snapshot(repo.path, state=True), snapshot(home)
    for command in (WIRE, (*WIRE, "--scope=local"), ("wire", "--check"), ("unwire", "--yes"), ("doctor",)):
        assert "upgrade sg-ide" in sg(*command, code=1)
    assert (snapshot(repo.path, state=True), snapshot(home)) == before


@pytest.mark.parametrize(("value", "code"), [('">=0.2"', 0), ('"0.1.9"', 0), ('"<9"', 1), ("0.2", 1)])
def test_requires_states_a_least_version(sg, repo, value, code):
    edit(repo, ".sg/config.toml", "version = 1", f"version = 1\nrequires = {value}")
    assert ("does not state a least version" in sg("wire", "--check", code=code)) == bool(code)


def test_the_second_hook_that_windows_once_needed_goes_with_the_repository(repo, home):
    machine = machine_at(home, "win32")
    wire_on(repo, machine, "gemini")
    hooks, state = home / ".gemini/settings.json", machine.state_dir / "wired.json"
    handler = {"type": "command", "command": "& 'C:/tools/sg-ide.exe' hook; exit 0"}
    holders = {f"{hooks}#hooks/hooks": [repo.root]}
    Repo(home).write({hooks: json.dumps({"hooks": {"BeforeAgent": [{"hooks": [handler]}]}})})
    Repo(home).write({state: json.dumps({"holders": holders})})
    transaction.apply(plan_unwire(request_for(repo, machine, "gemini"), ["project"]))
    assert files_in(home) == {}


def test_a_team_server_that_an_earlier_release_could_not_give_is_no_drift(repo, capsys):
    cli = Cli(repo, capsys)
    config = 'editors = ["windsurf"]\n[mcp_servers.a]\ncommand = "a"\n'
    repo.write({".sg/config.toml": config})
    cli.wire()
    repo.write({".sg/config.toml": config + '[mcp_servers.b]\ncommand = "b"\nenv = { B = "${B}" }\n'})
    # The records as 0.1.0 wrote them.
    servers = json.loads(repo.read(".sg/wired.json"))["files"][".devin/mcp_config.json"]["servers"]
    repo.write({".sg/wired.json": json.dumps({"files": {".devin/mcp_config.json": {"servers": servers}}})})
    assert "newer wiring for Windsurf" in cli.check()
    edit(repo, ".sg/config.toml", 'command = "a"', 'command = "other"')
    cli.check(code=1)
