"""All or nothing: failures, kills, and runs at the same time."""

import errno
import itertools
import os
import subprocess
import sys
import tomllib

import pytest

from sg_ide.editors.machine import Machine
from sg_ide.errors import SgError
from sg_ide.wiring import transaction
from sg_ide.wiring.planner import plan_unwire, plan_wire
from tests.wiring.support import files_in, request_for, snapshot

FILES = {
    ".mcp.json": "{}",
    "AGENTS.md": "Mine.\n",
    ".codex/config.toml": 'model = "o3"\n',
    ".cursor/mcp.json": "",
}
EDITORS = ("claude-code", "codex", "cursor", "cline")
KILLED = 9


def test_a_read_only_file_stops_everything(repo, cli, home):
    (repo.write(FILES).path / ".cursor/mcp.json").chmod(0o444)
    original = snapshot(repo.path, state=True)
    assert ".cursor/mcp.json is read-only" in cli.wire(*EDITORS, code=1)
    assert (snapshot(repo.path, state=True), snapshot(home)) == (original, {})


@pytest.mark.parametrize("failing", [0, 1, 3, 9, 15])
def test_a_full_disk_on_any_write_leaves_every_file_as_it_was(repo, cli, home, monkeypatch, failing):
    original = snapshot(repo.write(FILES).path, state=True)
    writes = itertools.count()

    def fsync(descriptor):
        if next(writes) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    assert "No space left on device. Every file is as it was" in cli.wire(*EDITORS, code=1)
    assert (snapshot(repo.path, state=True), snapshot(home)) == (original, {})


def test_a_file_that_changed_after_the_plan_is_not_overwritten(repo):
    plan = plan_wire(request_for(repo.write(FILES), Machine.current(), *EDITORS))
    edited = snapshot(repo.write({"AGENTS.md": "Edited meanwhile.\n"}).path)
    with pytest.raises(SgError, match=r"AGENTS\.md changed after the plan"):
        transaction.apply(plan)
    assert snapshot(repo.path) == edited


def killed_at(step, plan):
    """Apply `plan` in a child that dies, with no clean-up, at its `step`th change to the file system."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == KILLED
    steps = itertools.count()

    def die(event, arguments):
        if (
            event in ("os.rename", "os.mkdir", "os.rmdir", "os.chmod", "os.symlink", "os.remove")
            and next(steps) == step
        ):
            os._exit(KILLED)

    try:
        sys.addaudithook(die)
        transaction.apply(plan)
    finally:
        os._exit(0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("command", ["wire", "unwire"])
def test_a_run_killed_at_any_point_is_undone_by_the_next(repo, home, command):
    request = request_for(repo.write(FILES), Machine.current(), "codex", "cline")

    def state():
        return snapshot(repo.path), files_in(home)

    def plan(name):
        return plan_wire(request) if name == "wire" else plan_unwire(request, ["project"])

    states = [state()]
    transaction.apply(plan("wire"))
    states.append(state())
    if command == "wire":
        transaction.apply(plan("unwire"))
    start, outcomes = state(), set()
    for step in itertools.count():
        if not killed_at(step, plan(command)):
            break
        outcomes.add(transaction.recover(request))
        now = state()
        now[1].pop(next((name for name in now[1] if name.endswith("wire.lock")), None), None)
        assert now in states, f"killed at step {step}"
        if now != start:
            transaction.apply(plan("unwire" if command == "wire" else "wire"))
    assert step > 30 and outcomes == {True, False}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_recovery_keeps_what_the_user_wrote_after_the_kill(repo, cli):
    request = request_for(repo.write(FILES), Machine.current(), "codex")
    for step in itertools.count():
        assert killed_at(step, plan_wire(request))
        if "sg-ide" in repo.read(".codex/config.toml"):
            break
        transaction.recover(request)
    repo.write({".codex/config.toml": 'model = "newer"\n'})
    assert "interrupted" in cli.wire("zed")
    assert repo.read(".codex/config.toml") == 'model = "newer"\n'


def test_runs_at_the_same_time_all_take_effect(repo, cli, home):
    original = snapshot(repo.write(FILES).path)
    command = [sys.executable, "-m", "sg_ide", "wire", "--yes", "--no-index", "--no-probe", "--agent"]
    runs = [subprocess.Popen([*command, name], cwd=repo.path, stdout=subprocess.DEVNULL) for name in EDITORS]
    assert [run.wait() for run in runs] == [0] * len(EDITORS)
    assert sorted(tomllib.loads(repo.read(".sg/config.toml"))["editors"]) == sorted(EDITORS)
    cli.check()
    cli.unwire()
    assert (snapshot(repo.path), files_in(home)) == (original, {})
