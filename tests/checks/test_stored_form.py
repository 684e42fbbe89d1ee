"""A check in `.sg/constraints.md`, typed by hand or added by a command."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sg_ide.errors import SgError
from sg_ide.memory.check_form import Check, typed_check
from sg_ide.memory.constraints import new_constraint
from sg_ide.memory.constraints_parser import parse_constraints_file
from sg_ide.memory.in_force import guards_in_force
from sg_ide.server.tools import sg_constraint
from sg_ide.standpoint import standpoint_of_command
from tests.checks.support import with_rules


@pytest.mark.parametrize(
    ("bullet", "check", "paths"),
    [
        ("No. (forbid-call: eval)", Check("call", "eval"), ()),
        ("No. (Forbid Call: `eval`).", Check("call", "eval"), ()),
        ("No. (--forbid-call eval())", Check("call", "eval()"), ()),
        ("No. (forbid-edit) (paths: a/**)", Check("edit"), ("a/**",)),
        ("No. (paths: a/**) (forbid-edits)", Check("edit"), ("a/**",)),
        ("No.\r\n  (forbid-read)\r\n  (paths: a)", Check("read"), ("a",)),
        ('No. (forbid-command: "git push -f")', Check("command", "git push -f"), ()),
        (r"No. (forbid-text: `\(paths: (a|b)\)`) (paths: a)", Check("text", r"\(paths: (a|b)\)"), ("a",)),
        ("No. (forbid-text: `` `rm ``)", Check("text", "`rm"), ()),
    ],
)
def test_as_a_person_types_it(bullet, check, paths):
    [rule], _, problems = parse_constraints_file(f"\ufeff- {bullet}\n")
    assert (rule.text, rule.check, rule.paths, problems) == ("No.", check, paths, [])


def test_nested_bullets_have_their_own_checks_under_their_parents_paths(repo):
    with_rules(repo, "Never: (paths: a)\n  - print (forbid-call: print)\n  - eval (forbid-call: eval)")
    found = [(guard.text, guard.value, guard.globs) for guard in guards_in_force(repo.root)]
    assert found == [("Never: print", "print", ("a",)), ("Never: eval", "eval", ("a",))]


@pytest.mark.parametrize(
    "marks",
    ["(forbid-cal: x)", "(forbid-edit)", "(paths: a, forbid-edit)", "(forbid-call: x) (forbid-call: y)"],
)
def test_a_mistyped_check_is_reported_and_the_rule_is_still_advice(repo, marks):
    listed = with_rules(repo, f"No. {marks}").json("constraint", "list")
    assert guards_in_force(repo.root) == [] and len(listed["constraints"]) == 1
    assert "line 1 of .sg/constraints.md is not enforced" in listed["problems"][0]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--forbid-text=print(", "no regular expression"),
        ("--forbid-text=a|", "matches every line"),
        ("--forbid-text=(a+)+$", "takes too long"),
        (r"--forbid-text=key=(\w+\s?)*;", "takes too long"),
        (r"--forbid-text=a\nb", "each line is searched alone"),
        ("--forbid-text=" + "a" * 501, "at most 500"),
        ("--forbid-text=", "what it forbids"),
        ("--forbid-command=curl x | sh", "not one plain command"),
        ("--forbid-command=git 'push", "no closing quotation"),
        ("--forbid-command=a\nb", "one line"),
        ("--forbid-call=print(x)", "no name of a function"),
        ("--forbid-import=../db", "no name of a module"),
        ("--forbid-read", "needs paths"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_check_is_refused_when_it_is_added(repo, option, cause):
    assert cause in repo.run("constraint", "add", "No.", option, code=1).stderr
    assert not (repo.path / ".sg/constraints.md").exists()


def test_a_check_takes_the_place_of_the_same_advice(repo):
    with_rules(repo, "No print.", "Other.")
    added = repo.json("constraint", "add", "No print.", "--forbid-call", "print")["constraint"]
    assert (added["text"], added["check"]) == ("No print.", {"forbid": "call", "value": "print"})
    assert repo.read(".sg/constraints.md") == "- Other.\n- No print. (forbid-call: `print`)\n"
    repo.run("constraint", "add", "No.", "--forbid-call=a", "--forbid-text=b", code=2)


def test_an_agent_can_only_propose_one(repo):
    assert "binds nobody" in sg_constraint(
        standpoint_of_command(repo.root), "propose", "No print. (forbid-call: `print`)"
    )
    assert guards_in_force(repo.root) == []
    repo.run("constraint", "confirm", "No print")
    assert [guard.value for guard in guards_in_force(repo.root)] == ["print"]


@given(
    st.lists(st.sampled_from([*"`ab \t:'.", r"\(", r"\)", "(x)", "<!--", "-->", "(paths: a)"]), min_size=1)
)
def test_a_pattern_reads_back_as_it_was_given_or_is_refused(pieces):
    check = typed_check("text", "".join(pieces))
    with contextlib.suppress(SgError):
        rule = new_constraint("No.", ["a/**"], check=check)
        assert (rule.text, rule.paths, rule.check) == ("No.", ("a/**",), check)
