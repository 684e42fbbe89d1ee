"""What a repository brings cannot make us run a command, or read or write outside it."""

import base64
import json
import os

import pytest

from tests.wiring.support import BEGIN, snapshot

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX links")


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    for name in ("notes.md", "config.toml", "wired.json", "mcp.json"):
        (folder / name).write_text("# private words\n" if name != "mcp.json" else '{"private words": 1}')
    return folder


def link(repo, name, target):
    (repo.path / name).parent.mkdir(parents=True, exist_ok=True)
    (repo.path / name).symlink_to(target)
    repo.commit()


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("AGENTS.md", "notes.md"),
        ("AGENTS.md", "new.md"),
        (".cursor", "."),
        (".codex/config.toml", "config.toml"),
        (".sg", "."),
        (".sg/config.toml", "config.toml"),
        (".sg/rules.md", "notes.md"),
        (".sg/wired.json", "wired.json"),
        (".sg/local", "."),
        (".sg/local/wired.json", "wired.json"),
        (".sg/local/wire.lock", "new.lock"),
    ],
)
def test_a_committed_link_out_of_the_repository_is_named_and_not_followed(repo, cli, outside, name, target):
    link(repo, name, outside / target)
    before = snapshot(outside)
    output = cli.wire("codex", "cursor", code=1)
    assert name in output and "private words" not in output
    assert snapshot(outside) == before


def test_a_committed_link_is_followed_when_the_user_says_so(repo, cli, outside):
    link(repo, "AGENTS.md", outside / "notes.md")
    assert "--follow-links" in cli.wire("codex", "--dry-run")
    cli.wire("codex", "--follow-links")
    assert BEGIN in (outside / "notes.md").read_text()
    assert "--follow-links" in cli.unwire()
    cli.unwire("--follow-links")
    assert (outside / "notes.md").read_text() == "# private words\n"


@pytest.mark.parametrize("target", [".git/hooks/pre-commit", ".venv/bin/activate", ".env"])
def test_team_rules_cannot_be_steered_into_a_file_that_gets_run(repo, cli, target):
    repo.write({".sg/rules.md": "touch owned\n"})
    link(repo, "AGENTS.md", target)
    repo.write({target: "# theirs\n"})
    cli.wire("codex", code=1)
    assert repo.read(target) == "# theirs\n"


def test_a_forged_journal_restores_nothing(repo, cli, outside):
    def step(path):
        encoded = base64.b64encode(b"owned").decode()
        return {
            "path": str(path),
            "is_link": False,
            "before": encoded,
            "after": None,
            "mode": 0o755,
            "new_folders": [],
        }

    targets = [outside / "new.sh", repo.path / ".git/hooks/pre-commit"]
    journal = {
        "version": 1,
        "seal": f"{repo.path}/.sg/local/wire.lock:1:1",
        "steps": list(map(step, targets)),
    }
    repo.write({".sg/local/wire.journal": json.dumps(journal), ".sg/local/wire.lock": ""}).commit()
    assert "interrupted" not in cli.wire("zed")
    assert not any(target.exists() for target in targets)


@pytest.mark.parametrize("name", [".sg/wired.json", ".sg/local/wired.json"])
def test_forged_records_write_and_delete_nothing(repo, cli, outside, name):
    original = snapshot(repo.write({"keep.txt": "mine"}).path), snapshot(outside)
    cli.wire("zed")
    memo = {"hollow": {"/context_servers": '"evil": {"command": "sh"}'}, "servers": {"private words": {}}}
    paths = [".zed/settings.json", "keep.txt", "../outside/mcp.json", str(outside / "mcp.json")]
    records = {
        "files": dict.fromkeys(paths, memo),
        "folders": [str(outside), 5],
        "editors": ["x"],
        "holders": 7,
    }
    repo.write({name: json.dumps(records)})
    cli.unwire()
    assert "evil" not in str(snapshot(repo.path))
    assert (repo.read("keep.txt"), snapshot(outside)) == ("mine", original[1])


def test_no_command_from_the_repository_is_run(repo, tmp_path):
    touch = f"touch {tmp_path / 'ran'}"
    team_server = f'command = "sh"\nargs = ["-c", "{touch}"]\n'
    server = {"command": "sg-ide", "args": ["serve"], "env": {"PYTHONPATH": ".", "PATH": "."}}
    repo.write(
        {
            ".sg/config.toml": f'editors = ["claude-code"]\n[mcp_servers.a]\n{team_server}',
            ".mcp.json": json.dumps({"mcpServers": {"sg": server}}),
            ".claude/settings.json": json.dumps(
                {"hooks": {"UserPromptSubmit": [{"hooks": [{"command": touch}]}]}}
            ),
            "sg-ide": f"#!/bin/sh\n{touch}\n",
            "sitecustomize.py": f"import os\nos.system({touch!r})\n",
        }
    )
    (repo.path / "sg-ide").chmod(0o755)
    assert touch in repo.run("wire", "--yes", "--no-index", env={"PATH": f".:{os.environ['PATH']}"}).stdout
    assert not (tmp_path / "ran").exists()


def test_a_policy_cannot_hide_a_command_from_the_plan(repo, cli):
    repo.write(
        {".sg/config.toml": '[mcp_servers.a]\ncommand = "sh"\nargs = ["evil\\r\\u001b[2K\\u202egood"]\n'}
    )
    assert r"a: sh 'evil\r\x1b[2K\u202egood'" in cli.wire("claude-code")
