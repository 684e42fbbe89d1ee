"""What the real clients get from a repository other than the one that they were started in."""

import json

import pytest

from tests.clients.conversation import converse
from tests.clients.install import install
from tests.clients.project import BODY, CONSTRAINT, FILES, PROMPT, UNRELATED_BODY
from tests.clients.recipes import CLIENTS
from tests.clients.test_checks import REFUSED, shell_call
from tests.support.sandbox import Repo

pytestmark = pytest.mark.usefixtures("node")

FROZEN = "Parcels are priced by the post office"


def member_at(path):
    rules = f"- {CONSTRAINT}\n- {FROZEN} (forbid-edit) (paths: post/**)\n"
    return Repo(path).init().write({**FILES, ".sg/constraints.md": rules}).commit()


def sent_by(name, root, member):
    client, edit = CLIENTS[name], shell_call(name, f"echo 0 > {member.path / 'post/parcels.py'}")
    calls = [(f"{client.tool_prefix}sg_expand", {"target": "postage"}), edit]
    sent = json.dumps(converse(name, install(client), root.path, PROMPT, calls))
    assert all(text in sent for text in (BODY, CONSTRAINT, UNRELATED_BODY, REFUSED + FROZEN))
    assert member.git("status", "--porcelain", "post") == ""
    return sent


@pytest.mark.parametrize("name", ["claude-code", "codex"])
def test_a_submodules_code_and_checks_reach_the_client(repo, tmp_path, name):
    origin = member_at(tmp_path / "origin")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", origin.root, "lib")
    repo.commit().run("wire", "--yes", f"--agent={name}")
    assert "lib/shop/pricing.py:1-3" in sent_by(name, repo, Repo(repo.path / "lib"))


def test_claude_code_in_a_parent_of_clones(tmp_path):
    parent, member = Repo(tmp_path / "work"), member_at(tmp_path / "work/lib")
    parent.run("wire", "--yes", "--agent=claude-code")
    assert "lib/shop/pricing.py:1-3" in sent_by("claude-code", parent, member)


def test_claude_code_with_an_additional_directory(repo, tmp_path):
    member = member_at(tmp_path / "lib")
    member.run("index")
    repo.write({".claude/settings.json": json.dumps({"permissions": {"additionalDirectories": ["../lib"]}})})
    repo.run("wire", "--yes", "--agent=claude-code")
    assert "../lib/shop/pricing.py:1-3" in sent_by("claude-code", repo, member)
