"""A scratch repository and home in which to run the product as a user would."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import jsonschema
import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
SCRIPTS = Path(sysconfig.get_path("scripts"))

# What the system and the test runner need; nothing that leads to a real editor or account.
KEPT_VARIABLES = ("SYSTEMROOT", "COMSPEC", "PATHEXT", "WINDIR", "PYTEST_CURRENT_TEST", "PYTEST_XDIST_WORKER")
HOST_ENVIRONMENT = dict(os.environ)
HAS_GIT = shutil.which("git") is not None
needs_git = pytest.mark.skipif(not HAS_GIT, reason="needs git")


def bare_environment(home):
    roaming, local = str(home / "AppData" / "Roaming"), str(home / "AppData" / "Local")
    # These ask Windows for the user's folders, whatever USERPROFILE says.
    overrides = {
        "WIN_PD_OVERRIDE_APPDATA": roaming,
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": local,
        "CODEX_HOME": str(home / ".codex"),
    }
    system_path = HOST_ENVIRONMENT["PATH"] if os.name == "nt" else os.defpath
    return {
        **{name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ},
        "HOME": str(home),
        "USERPROFILE": str(home),
        "APPDATA": roaming,
        "LOCALAPPDATA": local,
        **(overrides if os.name == "nt" else {}),
        "PATH": os.pathsep.join([str(SCRIPTS), system_path]),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
    }


def check_schema(name, data):
    schema = json.loads((CHECKOUT / "schemas" / f"{name}.schema.json").read_text(encoding="utf-8"))
    jsonschema.validate(data, schema)


class Repo:
    def __init__(self, path):
        self.path = path
        self.root = str(path)
        path.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        """Write `{relative path: text or bytes}` exactly, with no line-end translation."""
        for name, content in files.items():
            target = self.path / name
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def init(self):
        """Without git, as under Wine, it stays a plain folder, and tests that call git are skipped."""
        if HAS_GIT:
            self.git("init", "-q")
        return self

    def git(self, *arguments):
        if not HAS_GIT:
            pytest.skip("needs git")
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        command = ["git", *identity, "-c", "init.defaultBranch=main", *arguments]
        return subprocess.run(command, cwd=self.path, check=True, capture_output=True, text=True).stdout

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self

    def run(self, *arguments, stdin="", cwd=None, env=None, code=0):
        """Run `sg-ide` in its own process and assert its exit code (None accepts any)."""
        finished = subprocess.run(
            [sys.executable, "-m", "sg_ide", *map(str, arguments)],
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            cwd=cwd or self.path,
            env={**os.environ, **(env or {})},
            capture_output=True,
            timeout=180,
        )
        finished.stdout, finished.stderr = finished.stdout.decode(), finished.stderr.decode()
        assert "Traceback (most recent call last)" not in finished.stderr, finished.stderr
        assert code in (None, finished.returncode), finished.stdout + finished.stderr
        return finished

    def json(self, *arguments, schema=None, **options):
        """Run with `--json`, and check the output against `schemas/output/<command>.schema.json`."""
        data = json.loads(self.run(*arguments, "--json", **options).stdout)
        check_schema(f"output/{schema or arguments[0]}", data)
        return data
