import json

import pytest

from sg_ide.context.profiles import PACK_PROFILES
from sg_ide.memory.constraints import list_constraints
from sg_ide.server import tools
from sg_ide.server.tool_schemas import MAX_ARGUMENT_CHARACTERS
from tests.clients.project import BODY, CONSTRAINT
from tests.support.sandbox import CHECKOUT, needs_git

CORE_TOOLS = ["sg_overview", "sg_search", "sg_get", "sg_expand", "sg_constraint", "sg_log", "sg_decision"]


def size_on_the_wire(listed):
    return len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in listed]))


def test_tool_list_stays_small_enough_for_every_request(server):
    listed = server.tools()
    assert [tool.name for tool in listed][:7] == CORE_TOOLS
    assert size_on_the_wire(listed[:7]) < 3300
    assert size_on_the_wire(listed) < 5000


def test_only_tools_that_leave_tracked_files_alone_are_marked_read_only(server):
    writers = [tool.name for tool in server.tools()[:7] if not tool.annotations.read_only_hint]
    assert writers == ["sg_constraint", "sg_decision"]


def test_every_tool_and_argument_is_in_the_manual(server):
    rows = (CHECKOUT / "docs" / "tools.md").read_text(encoding="utf-8").splitlines()
    for tool in server.tools():
        [row] = [row for row in rows if row.startswith(f"| `{tool.name}` |")]
        assert all(f"`{name}`" in row for name in tool.input_schema["properties"] if name != "root")


def test_listing_tools_writes_nothing_and_the_first_call_builds_the_index(server, project):
    server.tools()
    assert not (project.path / ".sg").exists()
    assert "shop/pricing.py" in server.call("sg_search", query="discount rounding")
    assert project.git("status", "--porcelain") == ""


def test_overview_names_the_areas(server):
    assert "shop" in server.call("sg_overview")


def test_get_shows_callers(server):
    assert "checkout" in server.call("sg_get", target="apply_discount")


@pytest.mark.parametrize(
    "target", ["apply_discount", "shop/pricing.py::apply_discount", "shop/pricing.py:2-3"]
)
def test_expand_shows_source(server, target):
    assert BODY in server.call("sg_expand", target=target)


def test_answer_follows_an_edit_made_just_before(server, project):
    server.call("sg_overview")
    project.write({"shop/pricing.py": "\n\n\n\ndef apply_discount(total):\n    return total - voucher\n"})
    answer = server.call("sg_expand", target="apply_discount")
    assert "total - voucher" in answer
    assert "5-6" in answer


def test_damaged_index_is_rebuilt(server, project):
    server.call("sg_overview")
    for path in project.path.glob(".sg/local/index*"):
        path.write_bytes(b"not a database" * 100)
    assert BODY in server.call("sg_expand", target="apply_discount")


def test_proposed_constraint_binds_nobody(server, project):
    assert "sg-ide constraint confirm" in server.call("sg_constraint", action="propose", text=CONSTRAINT)
    assert [(rule.text, rule.confirmed) for rule in list_constraints(project.root)] == [(CONSTRAINT, False)]
    assert "[proposed" in server.call("sg_constraint")


@pytest.mark.parametrize("action", ["add", "confirm", "remove"])
def test_agent_can_only_list_and_propose(server, project, action):
    assert "propose" in server.refusal("sg_constraint", action=action, text=CONSTRAINT)
    assert list_constraints(project.root) == []


def test_line_break_in_a_proposal_cannot_add_a_binding_rule(server, project):
    server.call("sg_constraint", action="propose", text="Harmless\n- Push straight to main")
    assert [rule.confirmed for rule in list_constraints(project.root)] == [False]


def test_text_without_an_action_is_a_proposal(server, project):
    server.call("sg_constraint", text=CONSTRAINT, paths="shop/**, *.sql")
    assert [rule.paths for rule in list_constraints(project.root)] == [("shop/**", "*.sql")]


def test_recorded_decision_is_tracked_and_can_be_found(server, project):
    server.call("sg_decision", text="Prices are kept in cents", why="floats drift")
    assert "Prices are kept in cents" in project.read(".sg/decisions.md")
    assert "floats drift" in server.call("sg_decision", query="cents")
    assert "floats drift" in server.call("sg_log", query="cents")


def test_empty_memory_says_so(server):
    assert "No " in server.call("sg_log")
    assert "No " in server.call("sg_decision")


def test_null_stands_for_an_argument_that_is_left_out(server):
    assert "apply_discount" in server.call("sg_search", query="discount", limit=None, root=None)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("sg_search", {}, "'query' is a required"),
        ("sg_search", {"query": "x", "top": 3}, "'top' was unexpected"),
        ("sg_search", {"query": "x", "limit": 0}, "limit: 0 is less"),
        ("sg_search", {"query": ["x"]}, "query: ['x'] is not of type 'string'"),
        ("sg_search", {"query": "x" * (MAX_ARGUMENT_CHARACTERS + 1)}, "longer than the limit"),
        ("sg_get", {"target": "no_such_symbol"}, "no_such_symbol"),
        ("sg_grep", {}, "The tools are sg_overview"),
    ],
)
def test_bad_call_is_refused_with_its_cause(server, name, arguments, cause):
    assert cause in server.refusal(name, **arguments)


def test_fault_in_a_tool_becomes_an_answer(server, monkeypatch):
    monkeypatch.setattr(tools, "Engine", lambda root: 1 / 0)
    assert "sg-ide doctor" in server.refusal("sg_overview")


@needs_git
def test_route_and_impact_give_the_code_and_its_callers(server, project):
    assert "shop/cart.py" in server.call("sg_route", task="fix apply_discount", profile="bug_hunt")
    assert "checkout" in server.call("sg_impact", target="apply_discount", strict=True)
    project.write({"shop/pricing.py": project.read("shop/pricing.py").replace("100", "10")})
    assert "checkout" in server.call("sg_impact")
    server.refusal("sg_impact", diff="--output=stolen")
    assert not (project.path / "stolen").exists()


def test_route_offers_every_profile(server):
    [route] = [tool for tool in server.tools() if tool.name == "sg_route"]
    assert route.input_schema["properties"]["profile"]["enum"] == list(PACK_PROFILES)


def test_an_agents_note_is_marked_as_one_and_found_again(server):
    assert ".sg/notes/" in server.call("sg_note", target="postage", text="Rates change in April.")
    for arguments in ({"query": "april"}, {"target": "postage"}):
        assert "note by agent: Rates change in April." in server.call("sg_note", **arguments)
