import os
import sys

import pytest

from sg_ide.diagnosis.probe import find_program, probe_hook, probe_server

HOOK = 'PATH="$PATH:$HOME/.local/bin" sg-ide hook 2>/dev/null || true'
OTHER_SERVER = "from mcp.server import MCPServer; MCPServer('other').run()"


def python(code):
    return [sys.executable, "-c", code]


def test_real_server_and_hook_answer_and_leave_no_trace(repo):
    assert probe_server(["sg-ide", "serve"], repo.root, os.environ).ok
    assert probe_hook(HOOK, repo.root, os.environ).ok
    assert [path.name for path in repo.path.iterdir()] == [".git"]


def test_missing_tool_is_noticed_though_the_hook_hides_it(repo):
    desktop = {**os.environ, "PATH": os.defpath}
    assert probe_server(["sg-ide", "serve"], repo.root, desktop) == (False, "`sg-ide` was not found")
    assert not probe_hook(HOOK, repo.root, desktop).ok


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import no_such_package", "No module named 'no_such_package'"),
        ("print('hello')", "without a handshake"),
        (OTHER_SERVER, "no sg_search tool"),
    ],
)
def test_broken_server_is_reported_with_its_cause(repo, capfd, code, cause):
    result = probe_server(python(code), repo.root, os.environ)
    assert not result.ok
    assert cause in result.detail
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("raise SystemExit('bad install')", "code 1 (bad install)"),
        ("pass", "printed nothing"),
        ("print('[]')", "holds no context"),
        ("""print('{"additionalContext": "under a key that editors ignore"}')""", "holds no context"),
    ],
)
def test_broken_hook_is_reported_with_its_cause(repo, code, cause):
    result = probe_hook(python(code), repo.root, os.environ)
    assert not result.ok
    assert cause in result.detail


@pytest.mark.parametrize("probe", [probe_server, probe_hook])
def test_command_that_hangs_is_given_up_on(repo, probe):
    result = probe(
        python("import sys, time; sys.stdin.read(); time.sleep(600)"), repo.root, os.environ, timeout=0.2
    )
    assert not result.ok
    assert "within 0.2 s" in result.detail


def test_program_that_a_repository_brings_is_never_found(repo, monkeypatch):
    repo.write({"sg-ide": "#!/bin/sh\n"})
    (repo.path / "sg-ide").chmod(0o755)
    monkeypatch.chdir(repo.path)
    assert find_program("sg-ide", {"PATH": os.pathsep.join([".", ""])}) is None
