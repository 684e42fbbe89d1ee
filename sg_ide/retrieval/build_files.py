"""What a repository's build files say about starting it and testing it. Nothing here is run."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from sg_ide.index.source import read_source
from sg_ide.index.store import Index
from sg_ide.masking import mask_secrets

MAX_MANIFEST_DEPTH = 2

# A file at the root, what it must hold, and the command that follows from it.
_TEST_COMMANDS = (
    ("Makefile", r"(?m)^test\s*:", "make test"),
    ("justfile", r"(?m)^test\b.*:", "just test"),
    ("tox.ini", r"\[testenv", "tox"),
    ("noxfile.py", "", "nox"),
    ("pytest.ini", "", "pytest"),
    ("conftest.py", "", "pytest"),
    ("tests/conftest.py", "", "pytest"),
    ("pyproject.toml", "pytest", "pytest"),
    ("setup.cfg", "pytest", "pytest"),
    ("tests/runtests.py", "", "python tests/runtests.py"),
    ("manage.py", "", "python manage.py test"),
    ("go.mod", "", "go test ./..."),
    ("Cargo.toml", "", "cargo test"),
    ("pom.xml", "", "mvn test"),
    ("build.gradle", "", "gradle test"),
    ("build.gradle.kts", "", "gradle test"),
    ("Gemfile", "rspec", "bundle exec rspec"),
    ("Rakefile", "(?i)test", "bundle exec rake test"),
    ("composer.json", "phpunit", "vendor/bin/phpunit"),
    ("Package.swift", "", "swift test"),
    ("mix.exs", "", "mix test"),
    ("CMakeLists.txt", r"(?i)enable_testing|include\(ctest", "ctest"),
)
_RUNNER_OF_LOCK_FILE = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun run"}


class EntryPoint(NamedTuple):
    command: str
    target: str
    is_file: bool


def declared_entry_points(index: Index, paths: Iterable[str]) -> Iterator[EntryPoint]:
    shallow = (path for path in paths if path.count("/") <= MAX_MANIFEST_DEPTH)
    for path in sorted(shallow, key=lambda path: path.count("/")):
        folder, name = posixpath.split(path)
        if name == "pyproject.toml":
            project = _parsed(index, path, tomllib.loads)
            scripts = _table(project, "project", "scripts") | _table(project, "tool", "poetry", "scripts")
            yield from (EntryPoint(command, str(function), False) for command, function in scripts.items())
        elif name == "package.json":
            package = _parsed(index, path, json.loads)
            files = {package.get("name", "main"): package.get("bin") or package.get("main")}
            for command, file in (_table(package, "bin") or files).items():
                if isinstance(file, str):
                    yield EntryPoint(command, posixpath.normpath(posixpath.join(folder, file)), True)


def test_commands(index: Index) -> dict[str, str]:
    """Each with the script that it stands for, if it has one."""
    found = {
        command: ""
        for path, needle, command in _TEST_COMMANDS
        if (text := _read(index, path)) is not None and re.search(needle, text)
    }
    if script := _table(_parsed(index, "package.json", json.loads), "scripts").get("test"):
        has = "SELECT 1 FROM entries WHERE path = ? AND kind != 'withheld'"
        locked = (
            run for file, run in _RUNNER_OF_LOCK_FILE.items() if index.db.execute(has, (file,)).fetchone()
        )
        found[f"{next(locked, 'npm')} test"] = str(script)
    return found


def _read(index: Index, path: str) -> str | None:
    return None if index.deny_rules.reason(path) else read_source(index.root, path)


def _parsed(index: Index, path: str, parse: Callable[[str], Any]) -> dict[str, Any]:
    """A build file that cannot be parsed is its own tool's to report."""
    try:
        return _table(parse(mask_secrets(_read(index, path) or "")))
    except (ValueError, RecursionError):
        return {}


def _table(value: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}
