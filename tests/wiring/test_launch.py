"""A team's server reaches editors that cannot fill in its variables or choose its folder."""

import json
import os
import subprocess
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.sandbox import Repo
from tests.wiring.standard import holding, policy
from tests.wiring.support import files_in

REPORT = "import json, os, sys; print(json.dumps([os.getcwd(), os.environ['AUTH'], sys.argv[1:]]))"
ARGUMENTS = ["-c", REPORT, "--as=${USER_NAME}", "{other} $HOME 'x'", "--"]
SERVER = f"""
[mcp_servers.db]
command = {json.dumps(sys.executable)}
args = {json.dumps(ARGUMENTS)}
env = {{ AUTH = "Bearer ${{DB_TOKEN}}" }}
cwd = "tools"
"""
VARIABLES = {"DB_TOKEN": "t0ken {USER_NAME}", "USER_NAME": "a b"}
CLINE = ".cline/data/settings/cline_mcp_settings.json"
CASCADE = ".codeium/windsurf/mcp_config.json"


def entry_of(editor, repo, home, name="db"):
    if editor == "codex":
        return tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"][name]
    path = {"zed": repo.path / ".zed/settings.json", "cline": home / CLINE, "windsurf": home / CASCADE}[
        editor
    ]
    return next(iter(json.loads(path.read_text()).values()))[name]


def start(entry, folder, variables):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = {**os.environ, **variables, **entry.get("env", {})}
    return subprocess.Popen(
        [entry["command"], *entry["args"]], cwd=folder, env=environment, text=True, **pipes
    )


@pytest.mark.parametrize("editor", ["zed", "cline", "windsurf", "codex"])
def test_the_server_starts_with_its_variables_in_its_folder(repo, cli, home, editor):
    (home / CASCADE).parent.mkdir(parents=True)
    repo.write({**policy(rest=SERVER), "tools/a": "", "src/a": ""})
    cli.wire(editor)
    entry = entry_of(editor, repo, home)
    assert editor != "codex" or entry["env_vars"] == sorted(VARIABLES)
    output, _ = start(entry, repo.path / "src", VARIABLES).communicate()
    arguments = ["--as=a b", *ARGUMENTS[3:]]
    assert json.loads(output) == [str(repo.path / "tools"), "Bearer t0ken {USER_NAME}", arguments]
    assert "needs DB_TOKEN, which is not set" in start(entry, repo.path, {}).communicate()[1]
    cli.unwire()
    assert files_in(home).keys() <= {".profile"} and holding(repo, "DB_TOKEN") == []


def test_an_editor_that_can_say_it_needs_no_launcher_and_editors_limits_who_gets_it(repo, cli):
    repo.write(policy("cursor", "gemini", "claude-code", rest=SERVER + 'editors = ["Cursor", "gemini"]'))
    cli.wire()
    assert holding(repo, "DB_TOKEN") == [".cursor/mcp.json", ".gemini/settings.json"]
    assert json.loads(repo.read(".cursor/mcp.json"))["mcpServers"]["db"]["cwd"] == "${workspaceFolder}/tools"


def test_two_editors_that_share_a_file_agree_on_its_servers(repo, cli):
    repo.write(policy(rest=SERVER + 'editors = ["claude-code"]'))
    cli.wire("claude-code", "copilot")
    assert holding(repo, "DB_TOKEN") == [".mcp.json"] and cli.wire("--json")["changes"] == []


def test_repositories_share_a_server_in_the_users_settings_and_never_replace_each_others(repo, cli, home):
    def names():
        return sorted(name[:3] for name in json.loads((home / CLINE).read_text())["mcpServers"])

    same, other = (Repo(repo.path.parent / name) for name in ("same", "other"))
    for each, command in ((repo, "a"), (same, "a"), (other, "b")):
        each.write(policy(rest=f'[mcp_servers.db]\ncommand = "{command}"')).git("init", "-q")
        cli.wire("cline", repo=each)
    assert names() == ["db", "db-", "sg"] and entry_of("cline", repo, home)["args"][-3:] == [
        "--cwd=~",
        "--",
        "a",
    ]
    cli.unwire(repo=same)
    cli.wire(repo=other.write(policy("cline")))
    assert names() == ["db", "sg"]
    cli.unwire()
    assert names() == ["sg"]


def test_an_http_server_is_relayed_with_its_header(repo, cli, home):
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.append(
                (request["method"], self.headers["Authorization"], self.headers["MCP-Protocol-Version"])
            )
            reply = {"jsonrpc": "2.0", "id": request["id"], "result": {"protocolVersion": "2025-06-18"}}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        table = (
            f'url = "http://127.0.0.1:{server.server_port}"\nheaders.Authorization = "Bearer ${{DB_TOKEN}}"'
        )
        cli.wire("zed", repo=repo.write(policy(rest=f"[mcp_servers.db]\n{table}")))
        with start(entry_of("zed", repo, home), repo.path, {"DB_TOKEN": "t0ken"}) as relay:
            for number, method in enumerate(("initialize", "tools/list")):
                print(
                    json.dumps({"jsonrpc": "2.0", "id": number, "method": method}),
                    file=relay.stdin,
                    flush=True,
                )
                assert json.loads(relay.stdout.readline())["id"] == number
            assert relay.communicate(timeout=60) == ("", "") and relay.returncode == 0
        server.shutdown()
    assert seen == [("initialize", "Bearer t0ken", None), ("tools/list", "Bearer t0ken", "2025-06-18")]
