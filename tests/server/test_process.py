"""The server as its own process, on the wire."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.clients.project import BODY

PATIENCE_SECONDS = 120
HELLO = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}}

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes through /proc")


class ServerProcess(subprocess.Popen):
    def __init__(self, folder):
        command = [sys.executable, "-m", "sg_ide", "serve"]
        super().__init__(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self.greeting = self.ask("initialize", HELLO)
        self.send({"method": "notifications/initialized"})

    def send(self, message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.stdin, flush=True)

    def ask(self, method, params):
        self.send({"id": 1, "method": method, "params": params})
        return json.loads(self.stdout.readline())["result"]

    def call(self, name, **arguments):
        return self.ask("tools/call", {"name": name, "arguments": arguments})["content"][0]["text"]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def running_processes():
    """(id, parent's id, command line) of each process that has not ended."""
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            state, parent = (folder / "stat").read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                yield int(folder.name), int(parent), (folder / "cmdline").read_bytes()
        except OSError:
            continue


def test_handshake_comes_before_the_index_and_noise_does_not_end_the_session(project):
    with ServerProcess(project.path) as server:
        assert server.greeting["serverInfo"]["name"] == "sg"
        assert server.ask("tools/list", {})["tools"]
        assert not (project.path / ".sg").exists()
        server.stdin.write("not json\n")
        server.send({"id": 2, "method": "tools/call", "params": {"name": "sg_overview"}})
        replies = map(json.loads, server.stdout)
        assert "shop" in str(next(reply for reply in replies if reply["id"] == 2))
    assert server.returncode == 0


def test_parallel_calls_on_a_new_project_are_all_answered(project):
    params = {"name": "sg_expand", "arguments": {"target": "apply_discount"}}
    with ServerProcess(project.path) as server:
        for number in range(8):
            server.send({"id": number, "method": "tools/call", "params": params})
        assert all(BODY in server.stdout.readline() for _ in range(8))


@linux_only
@pytest.mark.parametrize(
    "leave", [lambda server: server.stdin.close(), ServerProcess.kill], ids=["eof", "kill"]
)
def test_server_and_workers_end_when_the_client_leaves_mid_index(repo, leave):
    source = "".join(f"def step_{n}(value):\n    return step_{n + 1}(value)\n\n" for n in range(200))
    repo.write({f"module_{number}.py": source for number in range(1000)})
    with ServerProcess(repo.path) as server:
        server.send({"id": 2, "method": "tools/call", "params": {"name": "sg_overview"}})
        workers = wait_for(
            lambda: {
                pid
                for pid, parent, line in running_processes()
                if parent == server.pid and b"workers" in line
            }
        )
        leave(server)
        server.wait(PATIENCE_SECONDS)
    wait_for(lambda: workers.isdisjoint(pid for pid, _, _ in running_processes()))
    assert repo.json("status")["files"] == 0, "the build went on after the client had left"


@linux_only
def test_git_does_not_inherit_the_protocol_input(project, home, monkeypatch):
    spy = home / "git"
    spy.write_text(f'#!/bin/sh\nreadlink /proc/$$/fd/0 >> "$HOME/inputs"\nexec {shutil.which("git")} "$@"\n')
    spy.chmod(0o755)
    monkeypatch.setenv("PATH", str(home), prepend=os.pathsep)
    with ServerProcess(project.path) as server:
        server.call("sg_overview")
        server.call("sg_constraint")
        protocol_input = os.readlink(f"/proc/{server.pid}/fd/0")
    inputs = (home / "inputs").read_text().split()
    assert inputs
    assert protocol_input not in inputs
