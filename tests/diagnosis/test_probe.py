import os
import shlex
import sys

import pytest

from sg_ide.assets import read_asset
from sg_ide.diagnosis.probe import probe_hook, probe_server
from sg_ide.diagnosis.shells import find_program
from sg_ide.editors.command_lines import PORTABLE_HOOK, POSIX_HOOK, WINDOWS_HOOK
from sg_ide.editors.launches import Launch
from tests.clients.install import powershell
from tests.support.sandbox import SCRIPTS
from tests.wiring.support import machine_at, wire_on

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
HOOK = Launch("PowerShell or cmd", WINDOWS_HOOK) if os.name == "nt" else Launch("sh", PORTABLE_HOOK)
OTHER_SERVER = "from mcp.server import MCPServer; MCPServer('other').run()"


def python(code):
    return (sys.executable, "-c", code)


def test_real_server_and_hook_answer_and_leave_no_trace(repo):
    assert probe_server(["sg-ide", "serve"], repo.root, os.environ).ok
    assert probe_hook(HOOK, repo.root, os.environ).ok
    assert {path.name for path in repo.path.iterdir()} <= {".git"}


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
    result = probe_hook(Launch("direct", python(code)), repo.root, os.environ)
    assert not result.ok
    assert cause in result.detail


@pytest.mark.parametrize("probe", [probe_server, probe_hook])
def test_command_that_hangs_is_given_up_on(repo, probe):
    words = python("import sys, time; sys.stdin.read(); time.sleep(600)")
    result = probe(
        Launch("direct", words) if probe is probe_hook else words, repo.root, os.environ, timeout=0.2
    )
    assert not result.ok
    assert "within 0.2 s" in result.detail


def test_program_that_a_repository_brings_is_never_found(repo, monkeypatch):
    repo.write({"sg-ide": "#!/bin/sh\n"})
    (repo.path / "sg-ide").chmod(0o755)
    monkeypatch.chdir(repo.path)
    assert find_program("sg-ide", {"PATH": os.pathsep.join([".", ""])}) is None


@posix_only
def test_line_that_loses_cursors_here_document_fails(repo):
    assert probe_hook(Launch("bash", POSIX_HOOK), repo.root, os.environ).ok
    assert not probe_hook(Launch("here-document", POSIX_HOOK), repo.root, os.environ).ok


@posix_only
def test_every_launch_of_every_platform_answers_with_the_tool_and_fails_without(repo, home):
    (home / "bin").mkdir()
    (home / "bin/pwsh").write_text(f'#!/bin/sh\nexec {shlex.join(powershell())} "$@"\n')
    (home / "bin/pwsh").chmod(0o755)
    env = {**os.environ, "PATH": os.pathsep.join([str(home / "bin"), os.defpath])}
    names = ("claude-code", "cursor", "codex", "cline", "opencode")
    machines = [
        machine_at(home, platform, (sys.executable, "-m", "sg_ide")) for platform in ("linux", "win32")
    ]
    setups = [setup for machine in machines for setup in wire_on(repo, machine, *names).setups]
    launches = {launch for setup in setups for launch in setup.hook.launches}
    assert {"plugin", "PowerShell script", "PowerShell pipe", "here-document"} <= {
        each.way for each in launches
    }
    assert [each.way for each in launches if probe_hook(each, repo.root, env).ok] == []
    (home / ".local/bin").mkdir(parents=True, exist_ok=True)
    for name in ("sg-ide", "sg-ide.exe"):
        (home / ".local/bin" / name).symlink_to(SCRIPTS / "sg-ide")
    assert [each.way for each in launches if not probe_hook(each, repo.root, env).ok] == []


@posix_only
def test_clines_own_answer_is_not_taken_for_the_tools(repo):
    launch = Launch("shell script", read_asset("hooks/cline-hook.sh"))
    assert "printed nothing" in probe_hook(launch, repo.root, {**os.environ, "PATH": os.defpath}).detail


@posix_only
def test_zeds_server_is_looked_for_where_the_login_shell_says(repo, home):
    def server():
        wired = repo.json("wire", "--yes", "--no-index", "--agent=zed", env={"SHELL": "/bin/sh"})
        return wired["agents"][0]["server"]

    (home / ".profile").write_text("echo Welcome; PATH=/usr/bin:/bin; return\n")
    assert server()["detail"] == "`sg-ide` was not found on the PATH of your login shell"
    (home / ".profile").write_text(f"echo Welcome; export PATH={shlex.quote(str(SCRIPTS))}:$PATH\n")
    assert server()["ok"]
