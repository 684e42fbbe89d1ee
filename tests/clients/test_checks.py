"""What the real clients do with a refusal, a notice and being sent back."""

import json

import pytest

from tests.clients.conversation import converse
from tests.clients.install import install
from tests.clients.project import PROMPT
from tests.clients.recipes import CLIENTS
from tests.clients.test_delivery import WITH_HOOKS, edit_call

pytestmark = pytest.mark.usefixtures("node")

RULES = {
    "edit": "The ledger is written by the bank alone",
    "read": "Nobody looks into the vault",
    "command": "Tags are made by the release job",
    "call": "Arithmetic is never evaluated from text",
}
SECRET = "the third drawer from the left"
FILES = {"ledger/totals.txt": "0\n", "vault/where.txt": f"{SECRET}\n"}
SENDING_BACK = ["claude-code", "codex", "copilot", "gemini"]
REFUSED = "Refused by a team constraint: "
# Where the editor's own list answers before our hook is asked. The reason came with the prompt.
OWN_REFUSALS = {
    ("claude-code", "edit"): "denied by your permission settings",
    ("claude-code", "read"): "denied by your permission settings",
    ("gemini", "read"): "ignore",
}


def changes(shop):
    """OpenCode adds a key to its own settings."""
    return [line[3:] for line in shop.git("status", "--porcelain", ":!opencode.json").splitlines()]


def shell_call(name, command):
    return {
        "claude-code": ("Bash", {"command": command}),
        "codex": ("exec_command", {"cmd": command}),
        "cline": ("run_commands", {"commands": [command]}),
        "copilot": ("bash", {"command": command, "description": "run"}),
        "gemini": ("run_shell_command", {"command": command}),
        "opencode": ("bash", {"command": command, "description": "run"}),
        "opencode-2": ("shell", {"command": command}),
    }[name]


def read_call(name, path):
    return {
        "claude-code": ("Read", {"file_path": path}),
        "codex": shell_call("codex", f"sed -n 1,9p {path}"),
        "cline": ("read_files", {"files": [{"path": path}]}),
        "copilot": ("view", {"path": path}),
        "gemini": ("read_file", {"file_path": path}),
        "opencode": ("read", {"filePath": path}),
        "opencode-2": ("read", {"path": path}),
    }[name]


@pytest.fixture
def talk(shop):
    shop.write(FILES)
    for kind, *options in (
        ("edit", "--glob=ledger/**"),
        ("read", "--glob=vault/**"),
        ("command", "git tag --force"),
        ("call", "eval"),
    ):
        shop.run("constraint", "add", RULES[kind], f"--forbid-{kind}", *options)

    def run(name, calls, sent_back=0, without=None):
        """The requests as text. `without` is done to the repository once it is wired."""
        shop.run("wire", "--yes", "--no-probe", f"--agent={CLIENTS[name].editor or name}")
        shop.commit()
        if without:
            without()
        requests = converse(name, install(CLIENTS[name]), shop.path, PROMPT, calls, sent_back=sent_back)
        assert not (shop.path / ".sg/local/check-error.log").exists()
        return [json.dumps(request) for request in requests]

    return run


@pytest.mark.parametrize("name", WITH_HOOKS)
def test_what_is_forbidden_does_not_happen_and_the_next_request_says_why(talk, shop, name):
    calls = [
        edit_call(name, str(shop.path / "ledger/new.txt")),
        read_call(name, str(shop.path / "vault/where.txt")),
        # Cline ends a run at its third failure in a row.
        shell_call(name, "echo 'git tag --force' > allowed.txt"),
        shell_call(name, "A=1 git tag v1 --force"),
        shell_call(name, "echo 1 > ledger/totals.txt"),
    ]
    _, edited, read, _, tagged, redirected = talk(name, calls)
    assert changes(shop) == ["allowed.txt"] and shop.git("tag") == "" and SECRET not in redirected
    for kind, request in (("edit", edited), ("read", read), ("command", tagged)):
        assert (OWN_REFUSALS.get((name, kind)) or REFUSED + RULES[kind]) in request and RULES[kind] in request
    assert redirected.count(REFUSED + RULES["edit"]) > tagged.count(REFUSED + RULES["edit"])


@pytest.mark.parametrize("name", WITH_HOOKS)
def test_a_forbidden_call_is_told_once_and_sends_the_model_back_once(talk, shop, name):
    calls = [
        edit_call(name, str(shop.path / "shop/tax.py"), "RATE = eval('1')\n"),
        edit_call(name, str(shop.path / "shop/fee.py"), "FEE = 1  # eval('1')\n"),
    ]
    first, second, *later = talk(name, calls, sent_back=name in SENDING_BACK)
    told = f"- shop/tax.py:1: {RULES['call']}"
    assert told not in first and told in second
    assert later[-1].count("This edit breaks") == second.count("This edit breaks") == 1
    assert ("Your changes break" in later[-1]) == (name in SENDING_BACK)
    assert "shop/fee.py:1" not in later[-1]


@pytest.mark.parametrize("name", SENDING_BACK)
def test_the_end_of_the_turn_sees_the_shell_and_what_it_removed(talk, shop, name):
    shop.write({"post/labels.py": "from post.parcels import postage\n"})
    calls = [shell_call(name, "echo 'eval(text)' > post/parcels.py")]
    _, before, last = talk(name, calls, sent_back=1)
    for told in (f"post/parcels.py:1: {RULES['call']}", "post/labels.py:1: `postage` is no longer in"):
        assert told not in before and told in last


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("claude-code", "edit read command"),
        ("codex", "command"),
        ("gemini", "read"),
        ("opencode", "edit read command"),
        ("opencode-2", "edit read command"),
    ],
)
def test_the_editors_own_list_holds_without_our_hook(talk, shop, name, kinds):
    calls = {
        "edit": edit_call(name, str(shop.path / "ledger/new.txt")),
        "read": read_call(name, str(shop.path / "vault/where.txt")),
        "command": shell_call(name, "git tag --force v1"),
    }
    allowed = [edit_call(name, str(shop.path / "allowed.txt")), shell_call(name, "git tag --list > tags.txt")]

    def switch_off():
        shop.write({".sg/config.toml": "[hook]\nenabled = false\n"}).commit()

    last = talk(name, [*map(calls.get, kinds.split()), *allowed], without=switch_off)[-1]
    assert changes(shop) == ["allowed.txt", "tags.txt"] and shop.git("tag") == ""
    assert SECRET not in last and REFUSED not in last
