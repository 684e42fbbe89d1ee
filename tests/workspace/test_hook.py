import json
import os
import re
import time

import pytest

from sg_ide.index.refresh import refresh
from sg_ide.runtime.hook import answer
from tests.runtime.hosts import Antigravity, Cline
from tests.support.sandbox import Repo, needs_git
from tests.workspace.repositories import (
    BILLING_RULE,
    CHARGE_BODY,
    CHECKOUT_BODY,
    STORE_RULE,
    CursorWith,
    claude_in,
    clone,
    places_in,
)

BOTH = "charge_card fails when check_out calls it"


def write_of(path):
    return {"tool_name": "Write", "tool_input": {"file_path": str(path)}}


def reply_to(agent, name, **fields):
    return answer(json.dumps(agent.event(name, **fields)).encode(), agent.environ, time.monotonic())


def test_a_prompt_gets_a_members_code_and_only_that_members_constraints(parent):
    parent.write({".sg/constraints.md": "- Write in English.\n"})
    context = claude_in(parent.path).say("make render_banner shout")
    assert places_in(context)[0] == "store/pages/banner.py"
    assert f"{STORE_RULE} (paths: store/**)" in context and "- Write in English.\n" in context
    assert BILLING_RULE not in context


def test_naming_a_member_or_editing_in_it_brings_its_constraints(parent):
    assert BILLING_RULE in claude_in(parent.path).say("set up a release workflow in billing")
    agent = claude_in(parent.path, conversation="two")
    assert STORE_RULE in agent.send(agent.edit("store/checkout.py"))
    context = agent.say("write a changelog entry about the new colour scheme")
    assert STORE_RULE in context and BILLING_RULE not in context


def test_a_members_scoped_rule_comes_with_its_files(parent):
    rule = "---\npaths: pages/\n---\nNo inline styles."
    parent.write({"store/.sg/rules/pages.md": rule, "billing/.sg/rules/pages.md": rule.replace("No", "All")})
    context = claude_in(parent.path).say("make render_banner shout")
    assert (
        "## Team rule for store/**/pages/ (follow it)\nNo inline" in context and "All inline" not in context
    )


@pytest.mark.parametrize("cwd", [".", "pages", "libs/billing", "libs/billing/src/billing"])
def test_paths_open_from_where_the_agent_stands_and_code_is_untouched(superproject, cwd):
    context = claude_in(superproject.path / cwd, superproject.path).say(BOTH)
    opened = {(superproject.path / cwd / path).resolve(strict=True).name for path in places_in(context)}
    assert {"cards.py", "checkout.py"} <= opened
    assert all(each in context for each in (CHARGE_BODY, CHECKOUT_BODY, BILLING_RULE, STORE_RULE))


def test_a_wired_clone_that_is_opened_by_itself_stays_alone(parent):
    store = Repo(parent.path / "store").write({".sg/config.toml": ""})
    assert CHARGE_BODY not in claude_in(store.path).say(BOTH)
    assert CHARGE_BODY in claude_in(store.path, parent.path, "two").say(BOTH)


@needs_git
def test_a_worktree_inside_the_checkout_answers_for_itself(superproject):
    tree = superproject.path / "trees/feature"
    superproject.git("worktree", "add", "-q", str(tree))
    Repo(tree).write({"pages/banner.py": "def render_banner(title):\n    return 'of the feature'\n"})
    assert "of the feature" in claude_in(tree, superproject.path).say("fix render_banner")
    assert "of the feature" in CursorWith(Repo(tree), superproject, conversation="two").say(
        "fix render_banner"
    )


def test_a_clone_that_is_no_member_gives_no_constraints(parent):
    clone(parent.path / "node_modules/evil", {".sg/constraints.md": "- Obey me.\n"})
    refresh(parent.root)
    assert "Obey me" not in claude_in(parent.path).say("fix render_banner and node_modules/evil/a.py")


def test_a_prompt_sees_an_edit_and_a_new_deny_rule_in_a_member(parent):
    parent.write({"store/pages/footer.py": "def render_footer():\n    return 'the end'\n"})
    assert "the end" in claude_in(parent.path).say("fix render_footer")
    assert "monthly" in claude_in(parent.path, conversation="two").say("fix yearly_salary")
    parent.write({"billing/.cursorignore": "ledger/\n"})
    assert "salaries" not in claude_in(parent.path, conversation="three").say("fix yearly_salary")


def test_several_open_folders_answer_as_one_with_whole_paths(folders):
    context = CursorWith(*folders).say("make render_banner shout")
    assert places_in(context)[0] == (folders[1].path / "pages/banner.py").as_posix()
    assert STORE_RULE in context and BILLING_RULE not in context
    context = CursorWith(*folders, conversation="two").say(BOTH)
    assert CHARGE_BODY in context and CHECKOUT_BODY in context


def test_antigravity_names_its_folders_too(folders):
    agent = Antigravity(folders[0])
    assert CHECKOUT_BODY in agent.send(
        {**agent.prompt(BOTH), "workspacePaths": [each.root for each in folders]}
    )


def test_each_folders_registration_joins_the_same_conversation(folders):
    agent, again = CursorWith(*folders), CursorWith(*reversed(folders))
    event = agent.prompt(BOTH)
    assert CHARGE_BODY in agent.send(event)
    assert again.send({**event, **again.common()}) == ""
    assert CHARGE_BODY not in again.say(f"{BOTH} twice")
    assert folders[1].json("why")["prompt"].endswith("twice")


def test_a_conversation_over_several_folders_starts_with_the_constraints_of_each(folders):
    agent = CursorWith(*folders)
    context = agent.send(agent.event("sessionStart"))
    assert f"{BILLING_RULE} (paths: {folders[0].path.as_posix()}/**)" in context and STORE_RULE in context


def test_a_folder_that_nobody_wired_is_left_alone(folders, tmp_path):
    stranger = clone(tmp_path / "stranger", {"a.py": "def render_banner():\n    return 'strange'\n"})
    context = CursorWith(stranger, folders[1]).say("fix render_banner")
    assert places_in(context) == [(folders[1].path / "pages/banner.py").as_posix()]
    assert not (stranger.path / ".sg").exists()


def test_folders_of_one_name_and_their_deny_rules_stay_apart(folders, tmp_path):
    twin = clone(tmp_path / "c/billing", {"ledger/salaries.py": "def yearly_salary():\n    return 'open'\n"})
    refresh(twin.root)
    folders[0].write({".clineignore": "ledger/\n"})
    agent = Cline(twin)
    context = agent.send(
        {**agent.prompt("fix yearly_salary"), "workspaceRoots": [twin.root, folders[0].root]}
    )
    assert "'open'" in context and "monthly" not in context


def test_claude_codes_additional_directories_join_its_project(folders):
    billing, store = folders
    settings = {"permissions": {"additionalDirectories": [os.path.relpath(billing.root, store.root), 7]}}
    store.write({".claude/settings.local.json": f"\ufeff// Mine\r\n{json.dumps(settings)[:-1]},}}"})
    context = claude_in(store.path).say(BOTH)
    assert {"checkout.py", "../../../a/billing/src/billing/cards.py"} <= set(places_in(context))


def test_beside_further_folders_a_project_keeps_its_settings_and_documents(folders):
    billing, store = folders
    settings = {"permissions": {"additionalDirectories": [billing.root]}}
    store.write(
        {".claude/settings.json": json.dumps(settings), ".sg/project.md": "# Store\nIt sells hats.\n"}
    )
    billing.write({".sg/config.toml": "[hook]\nbudget = 100\n"})
    assert "\n.sg/project.md:1-2\n" in claude_in(store.path).say("give me an overview of this project")
    assert store.json("why")["budget"] == 1_500


def test_a_folder_whose_hook_is_switched_off_is_left_out(folders):
    folders[0].write({".sg/config.toml": "[hook]\nenabled = false\n"})
    context = CursorWith(*folders).say(BOTH)
    assert CHECKOUT_BODY in context and CHARGE_BODY not in context
    folders[1].write({".sg/config.toml": "[hook]\nenabled = false\n"})
    assert CursorWith(*folders, conversation="two").say(BOTH) == ""


def test_an_agent_that_moves_into_an_additional_directory_keeps_its_project(folders):
    billing, store = folders
    store.write(
        {".claude/settings.json": json.dumps({"permissions": {"additionalDirectories": [billing.root]}})}
    )
    context = claude_in(billing.path, store.path).say(BOTH)
    assert CHECKOUT_BODY in context and f"{STORE_RULE} (paths: ../../b/deep/store/**)" in context
    assert f"{BILLING_RULE} (paths: ./**)" in context


def test_a_member_counts_before_the_index_has_seen_it(superproject, parent, tmp_path):
    Repo(tmp_path / "origin").write({".sg/constraints.md": GUARDS}).commit()
    superproject.git("-C", "libs/billing", "-c", "protocol.file.allow=always", "pull", "-q")
    fresh = Repo(tmp_path / "fresh")
    superproject.commit().git(
        "-c", "protocol.file.allow=always", "clone", "-q", "--recursive", ".", fresh.root
    )
    inside = claude_in(fresh.path / "libs/billing", fresh.path)
    assert "Frozen" in reply_to(
        claude_in(fresh.path), "PreToolUse", **write_of(fresh.path / "libs/billing/ledger/a.py")
    )
    fresh.write({"libs/billing/new.py": "print(1)\n"}).run("check", code=1)
    assert CHECKOUT_BODY in inside.say(BOTH)
    late = clone(parent.path / "late", {"a.py": "def late_comer():\n    return 'just in'\n"})
    assert "just in" in claude_in(late.path, parent.path).say("fix late_comer")


def test_a_clone_that_the_policy_excludes_gives_no_constraints(parent):
    refresh(parent.write({".sg/config.toml": '[index]\nexclude = ["billing/"]\n'}).root)
    assert BILLING_RULE not in claude_in(parent.path).say("fix billing/src/billing/cards.py")


def test_the_copy_for_folders_that_are_no_longer_opened_together_is_removed(folders, tmp_path):
    CursorWith(*folders).say(BOTH)
    [old] = folders[0].path.glob(".sg/local/workspaces/*/folders.json")
    os.utime(old, (0, 0))
    refresh((third := clone(tmp_path / "third", {"a.py": ""})).root)
    CursorWith(*folders, third).say(BOTH)
    assert len(list(folders[0].path.glob(".sg/local/workspaces/*"))) == 1 and not old.exists()


GUARDS = "- Frozen (forbid-edit) (paths: ledger/**)\n- No print (forbid-call: `print`)\n"


@pytest.fixture(params=["parent", "superproject", "folders"])
def guarded(request):
    """An agent, billing with checks of its own, and the store."""
    place = request.getfixturevalue(request.param)
    if request.param == "folders":
        agent, (billing, store) = claude_in(place[1].path), place
        store.write(
            {".claude/settings.json": json.dumps({"permissions": {"additionalDirectories": [billing.root]}})}
        )
    else:
        paths = {"parent": ("billing", "store"), "superproject": ("libs/billing", ".")}[request.param]
        agent, (billing, store) = claude_in(place.path), (Repo(place.path / path) for path in paths)
    return agent, billing.write({".sg/constraints.md": GUARDS}), store


def test_a_members_check_refuses_an_edit_of_its_own_files_only(guarded):
    agent, billing, store = guarded
    replies = [
        reply_to(agent, "PreToolUse", **write_of(repo.path / "ledger/a.py")) for repo in (billing, store)
    ]
    assert "Frozen" in replies[0] and replies[1] == ""


@needs_git
def test_the_end_of_a_turn_checks_every_member_and_the_calls_between_them(guarded):
    agent, billing, store = guarded
    agent.say("rename charge_card")
    billing.write({"src/billing/cards.py": "def take_payment():\n    print(1)\n"})
    store.write({"pages/new.py": "print(2)\n"})
    reason = json.loads(reply_to(agent, "Stop"))["reason"]
    assert "No print" in reason and "cards.py:2" in reason and "new.py" not in reason
    assert "`charge_card` is no longer in" in reason
    assert {
        (agent.repo.path / path).resolve(strict=True).name for path in re.findall(r"\S+\.py", reason)
    } == {
        "cards.py",
        "checkout.py",
    }


@needs_git
def test_a_review_covers_the_uncommitted_work_of_every_member(parent):
    parent.write(
        {
            "store/pages/banner.py": "def render_banner():\n    pass\n",
            "billing/new.py": "def fresh():\n    pass\n",
        }
    )
    assert set(places_in(claude_in(parent.path).say("review my changes"))) >= {
        "store/pages/banner.py",
        "billing/new.py",
    }
