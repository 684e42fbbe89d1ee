"""The steps in docs/languages.md, followed as written in a copy of the package."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing
from pathlib import Path

import pytest

from sg_ide.index.refresh import refresh
from sg_ide.index.schema import FILE_NAME
from sg_ide.repo import local_path

PROJECT = Path(__file__).parents[2]
STEPS = (PROJECT / "docs/languages.md").read_text(encoding="utf-8").partition("## Adding a language")[2]
QUERY = "sg_ide/index/parsing/queries/fish.scm"
SCRIPTS = {
    "bin/deploy.fish": "source ./lib/net.fish\nfunction deploy\n  upload\nend\n",
    "bin/lib/net.fish": "# Sends it.\nfunction upload\n  retry\nend\nfunction retry\n  true\nend\n",
    "other.fish": "function upload\n  true\nend\n",
}
_CALLS = (
    "SELECT a.name, b.name, stage FROM edges JOIN symbols a ON a.id = source JOIN symbols b ON b.id = target"
)


def block(language):
    return textwrap.dedent(re.search(rf"(?s)```{language}\n(.*?) *```", STEPS)[1])


@pytest.fixture
def copy(tmp_path_factory):
    copy = tmp_path_factory.mktemp("copy")
    for folder in ("sg_ide", "tests/index/parsing"):
        shutil.copytree(PROJECT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    rows = copy / "sg_ide/index/parsing/languages.py"
    rows.write_text(rows.read_text("utf-8").replace("_ROWS = (\n", "_ROWS = (\n" + block("text")), "utf-8")
    assert QUERY in STEPS
    (copy / QUERY).write_text(block("scheme"))
    return copy


def python(copy, *arguments):
    environment = {**os.environ, "PYTHONPATH": str(copy)}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=copy, env=environment, capture_output=True, text=True, check=True
    ).stdout


def after_a_query(copy, repo, query=_CALLS):
    python(copy, "-c", f"from sg_ide.index.current import current_index; current_index({repo.root!r})")
    with closing(sqlite3.connect(local_path(repo.root, FILE_NAME))) as db:
        return set(db.execute(query))


def test_a_row_and_a_query_give_edges_in_an_index_that_was_built_before(copy, repo):
    refresh(repo.write(SCRIPTS).root)
    assert after_a_query(copy, repo) == {("deploy", "upload", "import"), ("upload", "retry", "file")}
    imports = "SELECT a.path, b.path FROM imports JOIN files a ON a.id = source JOIN files b ON b.id = target"
    assert after_a_query(copy, repo, imports) == {("bin/deploy.fish", "bin/lib/net.fish")}


def test_an_index_notices_a_changed_query(copy, repo):
    assert after_a_query(copy, repo.write(SCRIPTS))
    (copy / QUERY).write_text(block("scheme").replace("(command name: (_) @call)", ""))
    assert after_a_query(copy, repo) == set()


def test_an_index_notices_a_changed_row(copy, repo):
    repo.write({"a.fsh": "function one\n  two\nend\nfunction two\n  true\nend\n"})
    assert after_a_query(copy, repo) == set()
    rows = copy / "sg_ide/index/parsing/languages.py"
    rows.write_text(rows.read_text("utf-8").replace('"fish", "fish"', '"fish", "fish fsh"'), "utf-8")
    assert after_a_query(copy, repo) == {("one", "two", "file")}


def test_the_command_for_the_fixture_prints_its_outline(copy):
    _, *arguments = block("sh").partition(" > ")[0].split()
    (copy / arguments[-1]).parent.mkdir(parents=True)
    (copy / arguments[-1]).write_text(SCRIPTS["bin/lib/net.fish"])
    assert "function upload 2-4: function upload\n  doc Sends it.\n  call retry@3\n" in python(
        copy, *arguments
    )
