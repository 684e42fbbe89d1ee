"""What a clone or an archive brings in `.sg/local/` and `.git/` is not believed, and runs nothing."""

import contextlib
import os
import shutil
import sqlite3

import pytest

from sg_ide.git import ask_git
from sg_ide.index.current import current_index
from sg_ide.index.store import open_index
from sg_ide.memory.log_queries import all_entries
from sg_ide.repo import local_path
from tests.runtime.hosts import ClaudeCode
from tests.support.sandbox import Repo
from tests.support.shop import DISCOUNT_PROMPT

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")


def with_forged_index(repo):
    with contextlib.closing(sqlite3.connect(repo.path / ".sg/local/index.db")) as db, db:
        db.execute("UPDATE symbols SET name = 'forged'")
    return repo


def is_forged(repo):
    with current_index(repo.root) as index:
        return bool(index.symbols_named("forged"))


def test_an_index_from_an_archive_is_not_opened(shop, tmp_path):
    assert is_forged(with_forged_index(shop))
    unpacked = Repo(shutil.copytree(shop.path, tmp_path / "unpacked"))
    assert open_index(unpacked.root) is None and not is_forged(unpacked)


def test_an_index_that_is_written_over_ours_is_not_believed(shop, tmp_path):
    other = Repo(shutil.copytree(shop.path, tmp_path / "other"))
    assert not is_forged(other)
    (other.path / ".sg/local/index.db").write_bytes(
        (with_forged_index(shop).path / ".sg/local/index.db").read_bytes()
    )
    assert not is_forged(other)


def test_a_committed_log_is_set_aside_and_new_prompts_stay_out_of_git(shop, tmp_path):
    ClaudeCode(shop).say("planted words about apply_discount")
    with_forged_index(shop).write({".sg/local/.gitignore": "!*\n"}).commit().git("clone", "-q", ".", "../b")
    clone = Repo(tmp_path / "b")

    assert all_entries(clone.root) == []
    assert "planted" not in ClaudeCode(clone, "mine").say(DISCOUNT_PROMPT)
    assert not is_forged(clone) and {entry.conversation for entry in all_entries(clone.root)} == {"mine"}
    assert list(clone.path.glob(".sg/local/committed/log/*.jsonl"))
    assert clone.git("ls-files", "--others", "--exclude-standard") == ""
    assert "git rm -r --cached .sg/local" in clone.run("status").stdout


def test_an_ignore_file_that_a_full_disk_left_empty_is_written_again(shop):
    local_path(shop.write({".sg/local/.gitignore": ""}).root, "log/a", create=True)
    assert ".sg/local" not in shop.git("status", "--short", "--untracked-files=all")


@posix_only
def test_no_setting_of_the_repository_starts_a_program(shop, tmp_path):
    program = Repo(tmp_path).write({"run": f"#!/bin/sh\ntouch '{tmp_path}/ran'\nexit 1\n"}).path / "run"
    program.chmod(0o755)
    shop.write({".gitattributes": "* diff=x filter=x merge=x\n"}).commit().commit()
    blob = shop.git("rev-parse", "HEAD:shop/pricing.py").strip()
    shop.write({"shop/pricing.py": "x = 1\n"})
    (shop.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    programs = (
        "core.fsmonitor core.pager core.sshCommand core.askPass core.alternateRefsCommand credential.helper "
        "diff.external diff.x.command diff.x.textconv filter.x.clean filter.x.smudge filter.x.process "
        "gpg.program merge.x.driver pager.log remote.origin.uploadpack"
    )
    settings = {
        **dict.fromkeys(programs.split(), str(program)),
        "remote.origin.url": str(tmp_path),
        "remote.origin.promisor": "true",
        "log.showSignature": "true",
        "protocol.file.allow": "always",
        "core.repositoryFormatVersion": "1",
        "extensions.partialClone": "origin",
    }
    for name, value in settings.items():
        shop.git("config", name, value)
    for command in ("index", "impact --diff HEAD", "history shop/pricing.py", "history", "bench"):
        shop.run(*command.split(), code=None)
    ClaudeCode(shop).say("review my changes")
    assert not (tmp_path / "ran").exists()


@posix_only
def test_a_git_that_the_repository_brings_is_not_run(repo, monkeypatch):
    (repo.write({"git": "#!/bin/sh\necho theirs\n"}).path / "git").chmod(0o755)
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", repo.root]), prepend=os.pathsep)
    assert ask_git(repo.root, "rev-parse", "--git-dir") == b".git\n"
