import json

import pytest

from sg_ide.cli.main import run
from tests.support.sandbox import check_schema


class Cli:
    """Runs the commands in this process, without the index and the probes, and returns what they print."""

    def __init__(self, repo, capsys):
        self._repo, self._capsys = repo, capsys

    def wire(self, *arguments, **options):
        return self.run("wire", "--yes", "--no-index", "--no-probe", *arguments, **options)

    def unwire(self, *arguments, **options):
        return self.run("unwire", "--yes", *arguments, **options)

    def check(self, **options):
        return self.run("wire", "--check", **options)

    def run(self, command, *arguments, repo=None, code=0):
        """A bare word among `arguments` is an editor's name."""
        words = [word if word.startswith("-") else f"--agent={word}" for word in arguments]
        self._capsys.readouterr()
        actual = run([command, *words, "--path", (repo or self._repo).root])
        out, err = self._capsys.readouterr()
        assert actual == code, out + err
        if "--json" in words and out:
            check_schema(f"output/{command}", json.loads(out))
            return json.loads(out)
        return out + err


@pytest.fixture
def cli(repo, capsys):
    return Cli(repo, capsys)
