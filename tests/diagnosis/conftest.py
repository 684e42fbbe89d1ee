import json
import os

import pytest

from sg_ide.cli.main import run
from sg_ide.diagnosis import editors
from sg_ide.reports.wiring import ProbeResult
from tests.clients.project import FILES
from tests.support.sandbox import check_schema


class Doctor:
    """Runs the commands in this process."""

    def __init__(self, repo, capsys):
        self._repo, self._capsys = repo, capsys

    def run(self, *arguments):
        self._capsys.readouterr()
        code = run([*arguments, "--path", self._repo.root])
        return code, self._capsys.readouterr().out

    def wire(self, *names, scope="project"):
        self.run("wire", "--yes", "--no-probe", f"--scope={scope}", *(f"--agent={name}" for name in names))

    def findings(self):
        code, out = self.run("doctor", "--json")
        data = json.loads(out)
        check_schema("output/doctor", data)
        found = [{**check, "agent": agent["name"]} for agent in data["agents"] for check in agent["checks"]]
        found += data["checks"]
        assert code == (not data["ok"]) == any(finding["status"] == "fault" for finding in found)
        return found

    def problems(self):
        return [finding for finding in self.findings() if finding["status"] in ("fault", "warning")]

    def problem(self, check, status, words):
        """The only problem that there is."""
        [found] = self.problems()
        assert (found["check"], found["status"]) == (check, status)
        assert words in found["detail"]
        return found

    def follow(self, finding):
        """Run the command that the fix names."""
        words = finding["fix"].split("`")[1].split()[1:]
        self.run(*words, *(["--yes", "--no-probe"] if words[0] == "wire" else []))


@pytest.fixture
def probing_doctor(repo, capsys, home, monkeypatch):
    repo.write(FILES).commit()
    monkeypatch.setenv("PATH", str(home / ".local" / "bin"), prepend=os.pathsep)
    return Doctor(repo, capsys)


@pytest.fixture
def doctor(probing_doctor, monkeypatch):
    """Spares the tests of other checks the seconds that a server takes to start."""

    def all_answer(setups, _root, _env, **_options):
        return dict.fromkeys(
            [each for setup in setups for each in (setup.server, setup.hook)], ProbeResult(True, "it answers")
        )

    monkeypatch.setattr(editors, "probe_setups", all_answer)
    return probing_doctor
