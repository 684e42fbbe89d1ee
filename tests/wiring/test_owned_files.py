"""A file that the policy gives is found again after it has left, and only an unedited one is deleted."""

import json
from pathlib import Path

import pytest

from sg_ide.editors.entries import OwnedFile
from sg_ide.editors.registry import editor_named
from tests.support.sandbox import needs_git
from tests.wiring.support import clone, snapshot

RULE = ".agents/rules/style.md"
TEXT = "<!-- sg-ide:managed -->\nBe brief.\n"


@pytest.fixture
def given(monkeypatch):
    """The files that the policy gives Zed and Cursor, by path."""
    files = {RULE: TEXT}
    for editor in map(editor_named, ("zed", "cursor")):

        def entries(site, usual=editor.entries):
            owned = [OwnedFile(Path(name), text, "rule") for name, text in files.items()]
            return usual(site) + (owned if site.scope == "project" else [])

        monkeypatch.setitem(vars(editor), "entries", entries)
    return files


@pytest.mark.parametrize("command", ["wire", "unwire"])
def test_a_fresh_clone_removes_a_file_that_has_left_the_policy(repo, cli, given, command):
    cli.wire("zed")
    teammate = clone(repo)
    teammate.write({RULE: teammate.read(RULE).replace("\n", "\r\n")})
    cli.check(repo=teammate)
    given.clear()
    assert f"--- a/{RULE}" in cli.check(repo=teammate, code=1)
    getattr(cli, command)(repo=teammate)
    assert not (teammate.path / ".agents").exists()
    records = teammate.path / ".sg/wired.json"
    assert "files" not in json.loads(records.read_text()) if command == "wire" else not records.exists()


def test_it_follows_the_policy_and_a_second_run_changes_nothing(repo, cli, given):
    original = snapshot(repo.path)
    cli.wire("zed")
    given[RULE] += "Be kind.\n"
    cli.check(code=1)
    cli.wire()
    assert repo.read(RULE).endswith("Be kind.\n")
    assert cli.wire("--json")["changes"] == []
    cli.unwire()
    assert snapshot(repo.path) == original


def test_it_stays_while_another_editor_reads_it(repo, cli, given):
    cli.wire("zed", "cursor")
    cli.unwire("zed")
    assert json.loads(repo.read(".sg/wired.json"))["files"][RULE] == {"written_for": ["cursor"]}
    given.clear()
    cli.wire("--skip=cursor", "zed")
    assert (repo.path / RULE).exists()
    cli.wire()
    assert not (repo.path / RULE).exists()


def test_a_file_that_was_edited_by_hand_is_neither_overwritten_nor_deleted(repo, cli, given):
    cli.wire("zed")
    edited = repo.read(RULE) + "Mine.\n"
    repo.write({RULE: edited})
    assert "edited by hand" in cli.wire(code=1)
    given.clear()
    assert "edited by hand" in cli.wire()
    cli.check()
    cli.unwire()
    assert repo.read(RULE) == edited


@needs_git
def test_a_forged_record_deletes_nothing(repo, cli, given, home):
    cli.wire("zed")
    theirs = {"copy.md": repo.read(RULE), "marked.md": TEXT, "plain.md": "Mine.\n", "../home/a.md": TEXT}
    repo.write(theirs)
    names = [*theirs, str(home / "a.md"), ".git/HEAD", ".", "", "a\0b", "missing.md"]
    forged = {"written_for": ["zed"], "servers": {"x": {}}}
    for run in (cli.wire, cli.unwire):
        repo.write({".sg/wired.json": json.dumps({"files": dict.fromkeys(names, forged)})})
        run()
        assert {name: repo.read(name) for name in theirs} == theirs
    assert (repo.path / ".git/HEAD").exists()
