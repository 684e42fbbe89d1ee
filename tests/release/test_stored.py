"""What every earlier release stored opens whole."""

import sys

import pytest

from tests.release.snapshot import FOLDER, OWN_FILES, restore
from tests.runtime.hosts import ClaudeCode
from tests.support.shop import DISCOUNT_PROMPT, FILES, RULE
from tests.wiring.support import files_in

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the snapshots hold Linux's home folders")


@pytest.fixture(params=sorted(FOLDER.glob("*.json")), ids=lambda path: path.stem)
def stored(request, repo):
    restore(request.param, repo)
    return repo


def test_the_teams_memory_opens(stored):
    rules = [(c["text"], c["paths"], c["status"]) for c in stored.json("constraint", "list")["constraints"]]
    assert rules == [
        (RULE, [], "confirmed"),
        ("Use UTC", ["shop/**"], "confirmed"),
        ("Prefer small modules", [], "proposed"),
    ]
    assert stored.json("decision", "list")["decisions"][0]["text"] == "Use PostgreSQL. Why: transactions"
    [note] = stored.json("note", "list")["notes"]
    assert (note["text"], note["state"]) == ("Finance audits this.", "current")
    stored.run("map")


def test_the_log_and_the_users_settings_open(stored):
    assert stored.json("why")["prompt"] == DISCOUNT_PROMPT
    assert f'"{DISCOUNT_PROMPT}"' in ClaudeCode(stored, "next").say("where were we?")
    assert stored.json("config")["settings"]["provider"]["value"] == "ollama"


def test_the_wiring_is_recognised_and_undone_to_the_byte(stored, home):
    stored.run("wire", "--check")
    stored.run("unwire", "--yes")
    left = {name: content for name, (content, _) in files_in(stored.path).items() if name not in FILES}
    assert b"sg-ide" not in left.pop(".git/info/exclude", b"")
    assert left == {name: text.encode() for name, text in OWN_FILES.items()}
    assert not (home / ".local/bin/sg-ide").is_symlink()
    assert not list(home.rglob("cline_mcp_settings.json"))
