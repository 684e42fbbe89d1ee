"""What `doctor` says about the things that all editors share."""

import contextlib
import json
import os
import sqlite3
import time

import pytest

from sg_ide.failures import FAILURE_LOG, note_failure
from sg_ide.index.problems import LOCK_NAME
from sg_ide.index.schema import FILE_NAME
from sg_ide.locking import FileLock


@pytest.fixture
def local(doctor, repo):
    doctor.wire("cursor")
    return repo.path / ".sg" / "local"


def test_unwired_repository_is_a_fault_and_stays_untouched(repo):
    finished = repo.run("doctor", code=1)
    assert "No editor is wired" in finished.stdout
    assert "Fix: Run `sg-ide wire`" in finished.stdout
    assert [path.name for path in repo.path.iterdir()] == [".git"]


def test_home_folder_gets_the_user_scope_checked_and_no_index(repo, home):
    repo.run("wire", "--yes", "--no-probe", "--scope=user", "--agent=cursor")
    data = repo.json("doctor", cwd=home)
    assert [(agent["name"], agent["scope"]) for agent in data["agents"]] == [("cursor", "user")]
    assert not (home / ".sg").exists()


@pytest.mark.parametrize(
    ("config", "words"),
    [("editors = [", "not valid TOML"), ("[hook]\nbudgte = 9", "budgte"), ('editors = ["vim"]', "vim")],
)
def test_config_fault_is_named_and_the_other_checks_go_on(doctor, repo, local, config, words):
    repo.write({".sg/config.toml": config})
    doctor.problem("config", "fault", words)
    assert any(finding["check"] == "index" for finding in doctor.findings())


def test_editor_that_the_policy_lacks_is_a_warning(doctor, repo, local):
    policy = repo.read(".sg/config.toml")
    doctor.wire("gemini")
    repo.write({".sg/config.toml": policy})
    doctor.follow(doctor.problem("config", "warning", "Gemini CLI is wired but not listed"))
    assert doctor.problems() == []


def test_missing_index_is_a_warning_and_a_stale_one_is_fine(doctor, repo, local):
    (local / FILE_NAME).unlink()
    doctor.follow(doctor.problem("index", "warning", "none yet"))
    repo.write({"new.py": "def new():\n    pass\n"})
    assert doctor.problems() == []


def test_the_index_that_an_upgrade_leaves_is_no_fault(doctor, local):
    with contextlib.closing(sqlite3.connect(local / FILE_NAME)) as db:
        db.execute("PRAGMA user_version = 1")
    assert doctor.problems() == []
    assert any("another release" in finding["detail"] for finding in doctor.findings())


@pytest.mark.parametrize("table", ["sqlite_master", "edges"])
def test_damaged_index_is_cured_by_the_fix(doctor, local, table):
    with contextlib.closing(sqlite3.connect(local / FILE_NAME)) as db:
        [size] = db.execute("PRAGMA page_size").fetchone()
        [page] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchone() or [1]
    with open(local / FILE_NAME, "r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    doctor.follow(doctor.problem("index", "fault", "damaged"))
    assert doctor.problems() == []


def test_first_build_in_progress_is_no_fault(doctor, local):
    (local / FILE_NAME).write_bytes(b"")
    with FileLock(local / LOCK_NAME, wait_seconds=0):
        assert doctor.problems() == []


def test_constraints_that_outgrow_the_budget_are_a_fault(doctor, repo, local):
    repo.write({".sg/constraints.md": "".join(f"- Rule {n} is {'very ' * 20}long\n" for n in range(70))})
    assert "budget" in doctor.problem("constraints", "fault", "tokens")["fix"]


def test_constraints_that_cannot_be_read_are_a_fault(doctor, repo, local):
    repo.write({".sg/constraints.md": "- Règle\n".encode("cp1252")})
    assert "UTF-8" in doctor.problem("constraints", "fault", "constraints.md")["fix"]


def test_hook_that_is_switched_off_is_a_warning(doctor, repo, local, monkeypatch):
    monkeypatch.setenv("SG_IDE_HOOK", "off")
    assert "SG_IDE_HOOK" in doctor.problem("injection", "warning", "this shell")["fix"]
    repo.write({".sg/config.toml": 'editors = ["cursor"]\n[hook]\nenabled = false\n'})
    doctor.problem("injection", "warning", "this repository")


def test_hook_failure_counts_until_a_later_call_succeeds_and_then_fades(doctor, repo, local):
    note_failure(repo.root, ZeroDivisionError("no room"))
    doctor.problem("failures", "fault", "ZeroDivisionError: no room")
    os.utime(local / FAILURE_LOG, (0, time.time() - 2.5 * 3600))
    repo.run("hook", stdin=json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "hi"}))
    doctor.problem("failures", "warning", "2 hours ago")
    os.utime(local / FAILURE_LOG, (0, time.time() - 8 * 86_400))
    assert doctor.problems() == []


def test_failure_log_that_is_a_link_is_not_read(doctor, local, home):
    (home / "private").write_text("not to be shown")
    (local / FAILURE_LOG).symlink_to(home / "private")
    assert "not to be shown" not in str(doctor.problem("failures", "fault", "link"))


def test_text_from_the_repository_cannot_drive_the_terminal(doctor, local):
    (local / FAILURE_LOG).write_text("\x1b]0;title\x07[bold]x")
    code, out = doctor.run("doctor")
    assert (code, "\x1b" in out, "[bold]x" in out) == (1, False, True)


def test_models_that_are_not_set_up_are_no_fault(doctor, local):
    assert {each["status"] for each in doctor.findings() if each["check"] == "optional"} == {"info"}
