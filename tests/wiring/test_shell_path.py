"""The first run on a machine whose PATH lacks ~/.local/bin."""

import os
import subprocess
import sys

import pytest

from tests.clients.install import host_program
from tests.support.sandbox import Repo
from tests.wiring.support import files_in

pytestmark = pytest.mark.skipif(
    sys.platform == "win32" or sys.prefix == sys.base_prefix, reason="needs a link to a virtual environment"
)


def use_shell(monkeypatch, name):
    monkeypatch.setenv("SHELL", host_program(name))
    monkeypatch.setenv("PATH", os.defpath)
    return os.environ["SHELL"]


@pytest.mark.parametrize("name", ["sh", "bash", "zsh", "fish"])
def test_new_shells_and_the_open_one_find_the_command(cli, home, monkeypatch, name):
    shell = use_shell(monkeypatch, name)
    command = cli.wire("zed", "--json")["path_command"]
    without_startup_files = {"fish": ["--no-config"], "zsh": ["-f"]}.get(name, [])
    starts = [["-l", "-c", ""], [*without_startup_files, "-c", f"{command};"]]
    for *options, first in starts if name == "sh" else [*starts, ["-i", "-c", ""]]:
        words = [shell, *options, f"{first} command -v sg-ide"]
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, start_new_session=True)
        assert done.stdout.decode().strip() == str(home / ".local/bin/sg-ide")


def test_it_ends_in_ticks_and_doctor_agrees_in_the_same_terminal(repo, monkeypatch):
    use_shell(monkeypatch, "bash")
    output = repo.write({"a.py": "A = 1\n"}).run("wire", "--yes", "--agent=zed,claude-code").stdout
    assert output.count("✓") == 2 and output.endswith('  export PATH="$PATH:$HOME/.local/bin"\n')
    assert "No faults, no warnings" in repo.run("doctor").stdout


def test_a_path_that_only_this_shell_has_is_made_to_last(repo, home, monkeypatch):
    use_shell(monkeypatch, "sh")
    monkeypatch.setenv("PATH", str(home / ".local/bin"), prepend=":")
    changes = repo.json("wire", "--dry-run", "--agent=zed")["changes"]
    assert "~/.profile" in [change["path"] for change in changes]
    (home / ".profile").write_text('PATH="$PATH:$HOME/.local/bin"\n')
    changes = repo.json("wire", "--dry-run", "--agent=zed")["changes"]
    assert "~/.profile" not in [change["path"] for change in changes]


def test_a_line_that_the_shell_never_reaches_earns_no_tick(repo, home, monkeypatch):
    use_shell(monkeypatch, "sh")
    (home / ".profile").write_text("return\n")
    assert "Server failed" in repo.run("wire", "--yes", "--no-index", "--agent=zed").stdout


@pytest.mark.parametrize("text", ["", "alias a=b", "alias a=b\n\n", "# caf\xe9\r\n"])
def test_the_last_unwire_gives_the_files_back(cli, home, tmp_path, monkeypatch, text):
    use_shell(monkeypatch, "bash")
    Repo(home).write({".bash_profile": text.encode("latin-1")})
    original, second = files_in(home), Repo(tmp_path / "second")
    cli.wire("zed")
    extended = files_in(home)[".bash_profile"]
    assert not (home / ".profile").exists()
    monkeypatch.setenv("PATH", str(home / ".local/bin"), prepend=":")
    assert cli.wire("zed", "--json", repo=second)["path_command"] is None
    cli.unwire()
    assert files_in(home)[".bash_profile"] == extended != original[".bash_profile"]
    monkeypatch.setenv("SHELL", "/bin/zsh")
    cli.unwire(repo=second)
    assert files_in(home) == original


def test_what_an_installer_appended_stays(cli, home):
    (home / ".profile").write_text("a=1")
    cli.wire("zed")
    (home / ".profile").write_text((home / ".profile").read_text() + "b=2\n")
    cli.unwire()
    assert (home / ".profile").read_text() == "a=1\nb=2\n"


def test_a_read_only_startup_file_is_left_with_advice(cli, home):
    (home / ".profile").touch(0o444)
    assert "Add ~/.local/bin to the PATH" in cli.wire("zed")
    assert (home / ".profile").read_text() == ""


def test_a_repository_that_has_moved_still_takes_everything_back(repo, cli, home, tmp_path):
    cli.wire("claude-code", "cline")
    cli.unwire(repo=Repo(repo.path.rename(tmp_path / "moved")))
    assert files_in(home) == {}
