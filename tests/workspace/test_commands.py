"""Commands, tools and `wire` in a workspace."""

import json

import anyio
import pytest
from mcp import Client, types

from sg_ide import Engine
from sg_ide.server.app import build_server
from sg_ide.server.roots import find_served_roots
from tests.support.sandbox import Repo, needs_git
from tests.workspace.repositories import BILLING, CHARGE_BODY, CursorWith, claude_in, clone, places_in

CARDS = "src/billing/cards.py"
WIRE = ("wire", "--yes", "--no-probe", "--agent", "claude-code")


def call(folder, tool, open_folders=None, **arguments):
    async def list_roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=each.path.as_uri()) for each in open_folders])

    async def session():
        options = {"list_roots_callback": list_roots, "mode": "legacy"} if open_folders else {}
        async with Client(build_server(find_served_roots(folder.root)), **options) as client:
            return (await client.call_tool(tool, arguments)).content[0].text

    return anyio.run(session)


def test_inside_a_member_its_paths_stay_its_own_and_the_others_lead_out_of_it(parent):
    billing = Repo(parent.path / "billing")
    impact = billing.json("impact", f"{CARDS}::charge_card")
    assert [row["target"] for row in impact["callers"]] == ["../store/checkout.py::check_out"]
    assert billing.json("search", "charge_card")["results"][0]["path"] == CARDS
    assert places_in(billing.run("search", "render_banner").stdout)[0] == "../store/pages/banner.py"
    assert "title.upper()" in billing.run("expand", "../store/pages/banner.py:1-2").stdout
    assert "upper" in billing.run("expand", "../../store/pages/banner.py", cwd=billing.path / "src").stdout
    assert billing.json("expand", "charge_card")["items"][0]["code"].endswith(CHARGE_BODY)
    assert billing.json("status")["root"] == Engine(billing.root).root == billing.root


def test_only_our_own_paths_are_restated(superproject):
    doc = "See pages/fees.md in this repository."
    superproject.write({"libs/billing/fees.py": f'def fee():\n    """{doc}"""\n'})
    superproject.write({"pages/my fees.py": "from fees import fee\ndef page():\n    fee()\n"})
    text = Repo(superproject.path / "libs/billing").run("get", "fee").stdout
    assert doc in text and "../../pages/my fees.py:2-3" in text


def test_inside_a_member_a_name_means_its_own_first(parent):
    parent.write({f"{name}/main.py": f"def main():\n    return '{name}'\n" for name in ("billing", "store")})
    for target in ("main", "main.py"):
        assert Engine(parent.path / "store").expand(target).text.count("return") == 1
    for name in ("billing", "store"):
        found = Engine(parent.path / name).search("main").data["results"]
        assert [row["path"].count("/") for row in found[:2]] == [0, 2]
    assert "billing/main.py::main" in parent.run("graph", "callers", "main", code=1).stderr


@pytest.mark.parametrize("budget", [300, 4_000])
def test_a_pack_spans_the_members_within_its_budget(parent, budget):
    billing = Repo(parent.path / "billing")
    pack = billing.json("route", "change what charge_card returns", "--budget", budget)
    rows = [row for name, rows in pack["sections"].items() for row in rows if name != "constraints"]
    paths = {*(row["path"] for row in rows if "path" in row), *places_in(pack["context"])}
    assert CARDS in paths and all((billing.path / path).is_file() for path in paths)
    assert ("../store/checkout.py" in pack["context"] or budget < 1_000) and pack[
        "estimated_tokens"
    ] <= budget


@needs_git
def test_impact_of_the_work_in_progress_crosses_members(parent):
    parent.write(
        {f"billing/{CARDS}": "def charge_card():\n    pass\n", "store/new.py": "def fresh():\n    pass\n"}
    )
    for arguments in (["--diff"], ["--diff", "HEAD"]):
        text = parent.run("impact", *arguments).stdout
        assert all(each in text for each in ("charge_card", "fresh", "store/checkout.py"))
    text = Repo(parent.path / "billing").run("impact", "--diff").stdout
    assert "../store/checkout.py" in text and "fresh" not in text
    assert "no commit called 'nope'" in parent.run("impact", "--diff", "nope", code=1).stderr


@needs_git
def test_impact_inside_a_member_says_that_it_compared_no_other(parent):
    parent.write({"store/new.py": "def fresh():\n    pass\n"})
    billing, store = Repo(parent.path / "billing"), Repo(parent.path / "store")
    caveat = "The workspace's other repositories were not compared."
    assert billing.run("impact", "--diff").stdout == f"No indexed file differs from HEAD. {caveat}\n"
    assert caveat in store.run("impact", "--diff").stdout and store.json("impact", "--diff")["member_only"]
    assert caveat not in parent.run("impact", "--diff").stdout + store.run("impact", "fresh").stdout


def test_a_map_does_not_count_what_a_submodule_imports(superproject):
    superproject.write({f"pages/{name}.py": "def show():\n    pass\n" for name in ("c", "d", "e", "last")})
    superproject.write({"pages/__init__.py": ""}).run("map")
    superproject.write({"libs/billing/plugin.py": "from pages.last import show\n\ndef hook():\n    show()\n"})
    assert "libs/billing/plugin.py" in superproject.run("impact", "pages/last.py").stdout
    superproject.run("map", "--check")


def test_a_revision_of_the_superproject_reaches_into_its_submodule(superproject):
    Repo(superproject.path / "libs/billing").write({CARDS: "def charge_card():\n    pass\n"}).commit(
        "Stub it"
    )
    text = superproject.commit().run("impact", "--diff", "HEAD~1").stdout
    assert "charge_card" in text and "check_out" in text and "yearly_salary" not in text
    assert "Stub it" in superproject.run("history", f"libs/billing/{CARDS}").stdout


def test_a_submodule_that_is_newer_than_the_revision_is_all_new(superproject):
    assert "yearly_salary" in superproject.run("impact", "--diff", "HEAD~1").stdout


@needs_git
def test_a_clone_that_lacks_the_revision_is_named_and_a_removed_symbols_caller_has_the_grade(parent):
    billing = Repo(parent.path / "billing")
    billing.git("tag", "v1")
    billing.write({CARDS: "def take_payment():\n    pass\n"})
    impact = parent.json("impact", "--diff", "v1")
    assert impact["base"] == "v1 (not in store, for lack of that commit)"
    assert [row["grade"] for row in impact["callers"]] == ["workspace"]


def test_doctor_in_a_member_checks_the_workspaces_wiring_and_a_purge_takes_its_index(parent):
    bare = clone(parent.path / "bare", {"a.py": "x = 1\n"})
    parent.run(*WIRE)
    assert "No editor is wired" not in bare.run("doctor", code=None).stdout
    parent.run("unwire", "--purge", "--yes")
    assert not (bare.path / ".sg").exists()
    assert [path.name for path in (parent.path / "billing/.sg").iterdir()] == ["constraints.md"]


def test_wire_registers_the_checks_of_a_deep_clone_and_of_an_additional_directory(parent, folders):
    rule = {".sg/constraints.md": "- Private (forbid-read) (paths: keys/**)\n"}
    clone(parent.path / "team/deep", {**rule, "a.py": ""})
    assert "Run `sg-ide wire` again" in parent.run(*WIRE).stdout
    settings = {"permissions": {"additionalDirectories": [folders[0].write(rule).root]}}
    for root in (parent, folders[1].write({".claude/settings.json": json.dumps(settings)})):
        assert "Run `sg-ide wire` again" not in root.run(*WIRE).stdout
        assert "Read" in json.dumps(json.loads(root.read(".claude/settings.json"))["hooks"]["PreToolUse"])


def test_a_note_stays_with_the_member_that_has_the_code(parent):
    parent.run("note", "charge_card", "It must be idempotent.")
    [note] = (parent.path / "billing/.sg/notes").iterdir()
    assert f"symbol: {CARDS}::charge_card" in note.read_text()
    assert "idempotent" in parent.run("get", "charge_card").stdout
    [listed] = parent.json("note", "list")["notes"]
    parent.run("note", "confirm", listed["id"])
    parent.run("note", "remove", listed["id"])
    assert not note.exists()


def test_the_members_constraints_and_decisions_are_listed_at_the_root(parent):
    Repo(parent.path / "billing").run("decision", "add", "Refunds go to the original card.")
    assert "In billing: Refunds go" in call(parent, "sg_decision", query="refunds")
    files = [row["file"] for row in parent.json("constraint", "list")["constraints"]]
    assert files == ["billing/.sg/constraints.md", "store/.sg/constraints.md"]


@needs_git
def test_check_covers_a_submodules_uncommitted_work_but_not_its_old_code(superproject):
    superproject.write({".sg/constraints.md": "- No posts (forbid-text: `gateway.post`)\n"})
    superproject.run("check", "--all")
    superproject.write({"libs/billing/new.py": "gateway.post()\n"})
    assert [row["path"] for row in superproject.json("check", code=1)["violations"]] == [
        "libs/billing/new.py"
    ]


def test_the_tools_and_commands_follow_the_folders_of_the_last_prompt(folders):
    billing, store = folders
    checkout = (store.path / "checkout.py").as_posix()
    assert "checkout" not in call(billing, "sg_impact", target="charge_card")
    CursorWith(*folders).say("fix charge_card")
    assert checkout in call(billing, "sg_impact", target="charge_card")
    assert "def check_out" in call(billing, "sg_expand", target=f"{checkout}:3-4")
    assert "../../b/deep/store/checkout.py" in billing.run("impact", "charge_card").stdout
    assert billing.json("status")["open_folders"] == [store.root]
    call(billing, "sg_decision", text="Ship on Fridays.", root=store.root)
    assert "Fridays" in store.read(".sg/decisions.md")
    claude_in(store.path).say("fix render_banner")
    assert "checkout" not in call(billing, "sg_impact", target="charge_card")


def test_the_tools_cover_the_folders_that_the_client_lists(folders):
    text = call(folders[0], "sg_search", folders, query="render_banner")
    assert places_in(text)[0] == (folders[1].path / "pages/banner.py").as_posix()


def test_one_repository_cannot_claim_another_as_open_beside_it(folders):
    billing, store = folders
    billing.write({".sg/local/open-folders": f"{billing.root}\0{store.root}"})
    assert "banner.py" not in call(billing, "sg_search", query="render_banner")


def test_wire_names_the_members(parent):
    assert "those of billing, store included" in parent.run(*WIRE).stdout


@needs_git
def test_wire_says_why_the_index_is_empty(repo, superproject, tmp_path):
    assert "The index is empty, so prompts get no code. There is no file" in repo.run(*WIRE).stdout
    repo.write({".gitignore": "/src/\n", "src/a.py": ""})
    assert "Left out: src (ignored by git" in repo.run(*WIRE).stdout
    clone(repo.write({".gitignore": "/billing/\n/src/\n"}).path / "billing", BILLING)
    [notice] = repo.json(*WIRE)["index"]["notices"]
    assert "is empty" in notice and "billing (a repository that is ignored" in notice
    with (repo.path / ".sg/config.toml").open("a") as config:
        config.write('\n[index]\ninclude = ["/billing/"]\n')
    assert repo.json(*WIRE)["index"]["members"] == ["billing"]
    superproject.git("clone", "-q", ".", str(tmp_path / "bare"))
    assert "libs/billing (a submodule that is not checked out)" in Repo(tmp_path / "bare").run(*WIRE).stdout


def test_a_submodules_check_registers_the_hook_and_a_clone_without_it_sees_no_drift(superproject, tmp_path):
    superproject.write({"libs/billing/.sg/constraints.md": "- Frozen (forbid-edit) (paths: ledger/**)\n"})
    superproject.run(*WIRE)
    settings = json.loads(superproject.read(".claude/settings.json"))
    assert "Edit" in json.dumps(settings["hooks"]["PreToolUse"]) and "permissions" not in settings
    superproject.commit().git("clone", "-q", ".", str(tmp_path / "bare"))
    Repo(tmp_path / "bare").run("wire", "--check")
    superproject.run("unwire", "--yes")
    assert not (superproject.path / ".sg/wired.json").exists()
