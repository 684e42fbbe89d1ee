"""What holds for every command."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from sg_ide.cli.commands import COMMANDS
from sg_ide.cli.main import run
from tests.support.sandbox import CHECKOUT


def test_help_starts_with_the_main_commands(repo):
    assert re.findall(r"(?m)^  (\w+)  ", repo.run("--help").stdout)[:3] == ["wire", "doctor", "why"]


@pytest.mark.parametrize("name", [command.name for command in COMMANDS])
def test_a_command_is_in_the_manual_with_its_options_and_its_json_has_a_schema(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        run([name, "--help"])
    options = set(re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", capsys.readouterr().out))
    rows = (CHECKOUT / "docs/commands.md").read_text(encoding="utf-8").splitlines()
    [row] = [row for row in rows if re.match(rf"\| `{name}[ `]", row)]
    assert [option for option in options - {"--help", "--path", "--json"} if option not in row] == []
    assert "--json" not in options or (CHECKOUT / f"schemas/output/{name}.schema.json").exists()


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_a_command(repo):
    script = repo.run("completion", "bash").stdout
    ask = "COMP_WORDS=(sg-ide doc); COMP_CWORD=1; _shtab_sg_ide; echo $COMPREPLY"
    assert subprocess.check_output(["bash", "-c", f"{script}\n{ask}"], text=True).strip() == "doctor"


@pytest.mark.skipif(os.name == "nt", reason="a pipe there is taken for a console without escape codes")
def test_no_color_leaves_a_terminal_uncoloured(repo):
    colour = r"\x1b\[(?:\d+;)*3\d"
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm"}
    assert re.search(colour, repo.run("doctor", env=terminal, code=1).stdout)
    assert not re.search(colour, repo.run("doctor", env={**terminal, "NO_COLOR": "1"}, code=1).stdout)


def test_a_legacy_console_encoding_carries_any_source(repo):
    repo.write({"a.py": "def 挨拶():\n    return '→'\n"})
    assert "挨拶" in repo.run("expand", "a.py", env={"PYTHONIOENCODING": "cp1252"}).stdout


@pytest.mark.parametrize("has_state", [True, False])
@pytest.mark.parametrize("broken", ["define_status", "status_report"])
def test_an_unexpected_error_is_one_line_and_a_masked_log(repo, home, monkeypatch, capsys, broken, has_state):
    secret = "ghp_" + "a1" * 18

    def fail(*arguments):
        raise ValueError(f"two\nlines {secret}")

    repo.write({".sg/project.md": "Hello\n"} if has_state else {})
    monkeypatch.chdir(repo.path)
    monkeypatch.setattr(f"sg_ide.cli.index.{broken}", fail)
    assert run(["status"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("sg-ide: Unexpected error (ValueError: two lines [masked]).")
    log = Path(line.rpartition(" is in ")[2])
    assert log.is_relative_to(repo.path / ".sg/local" if has_state else home)
    assert (repo.path / ".sg").exists() == has_state
    assert "in fail" in log.read_text(encoding="utf-8")
    assert secret not in log.read_text(encoding="utf-8")


def test_an_unexpected_error_says_when_its_log_cannot_be_written(repo, monkeypatch, capsys):
    repo.write({".sg/local": "a file"})
    monkeypatch.setattr("platformdirs.user_state_dir", lambda *_, **__: str(repo.path / ".sg/local"))
    monkeypatch.setattr("sg_ide.cli.index.status_report", lambda *arguments: 1 / 0)
    assert run(["status", "--path", repo.root]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "ZeroDivisionError" in line and "could not be written" in line
