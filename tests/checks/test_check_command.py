"""`sg-ide check`: which lines count as added, and its forms of output."""

import json
import subprocess

import pytest

from sg_ide.checks import text_search
from tests.checks.support import places, reviewed, with_rules
from tests.support.sandbox import Repo

RULE = "Log, and never print."
OLD = "def a():\n    print(1)\n    return 1\n\n\ndef b():\n    x = 2\n    return x\n"


@pytest.fixture(params=["(forbid-call: print)", r"(forbid-text: `\bprint\(`)"], ids=["call", "text"])
def old(repo, request):
    return with_rules(repo, f"{RULE} {request.param} (paths: src/**)").write({"src/a.py": OLD}).commit()


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("import os\n\n" + OLD, []),
        (OLD.replace("print(1)", "print(1, 2)"), []),
        (OLD.replace("print(1)", "print(\n        1\n    )"), []),
        (OLD.replace("    print(1)", "    if a:\n        print(1)"), []),
        ("\n\n".join(reversed(OLD.split("\n\n"))), []),
        ("\ufeff" + OLD.replace("\n", "\r\n"), []),
        (OLD.replace("x = 2", "print(1)"), [7]),
        ("print(1)\n" + OLD, [1]),
        (OLD.replace("    print(1)\n", "").replace("x = 2", "print(2)"), [6]),
        (OLD + "print(2); print(3)\n", [9]),
    ],
    ids=[
        "shifted",
        "reworded",
        "wrapped",
        "indented",
        "reordered",
        "resaved",
        "copied",
        "above",
        "traded",
        "two",
    ],
)
def test_only_what_is_added_counts(old, text, lines):
    assert places(old.write({"src/a.py": text})) == [f"src/a.py:{line}" for line in lines]


def test_of_two_equal_lines_the_new_one_is_named(old):
    def function(name):
        return f"def {name}():\n    a = 1\n    b = 2\n    c = 3\n    print(a)\n    return '{name}'\n\n\n"

    # The longest common run starts in the old function and ends in the new one.
    old.write({"src/a.py": "import os\n" * 9 + function("old").replace("def old", "def f")}).commit()
    new = function("new").replace("def new", "def f") + function("old")
    assert places(old.write({"src/a.py": "import os\n" * 9 + new})) == ["src/a.py:14"]


def test_code_that_moves_stays_old_unless_it_enters_the_paths(old):
    old.write({"tools/t.py": "print(9)\n"}).commit()
    old.git("mv", "tools/t.py", "src/t.py")
    (old.path / "src/a.py").unlink()
    assert places(old.write({"src/b.py": OLD.replace("print(1)", "print(0)")})) == ["src/t.py:1"]
    old.write({"src/a.py": OLD.replace("    print(1)\n", ""), "src/b.py": "def c():\n  print(1)\n"})
    assert places(old) == ["src/t.py:1"]


def test_each_extent(old):
    old.git("checkout", "-qb", "topic")
    old.write({"src/committed.py": "print(2)\n", ".gitignore": "ignored.py\n"}).commit()
    old.write({"src/staged.py": "print(3)\n"}).git("add", "-A")
    old.write({"src/staged.py": "\n", "src/new é.py": "print(4)\n", "src/ignored.py": "print(5)\n"})
    assert places(old) == ["src/new é.py:1"]
    assert places(old, "staged") == ["src/staged.py:1"]
    assert places(old, "diff", "main") == ["src/committed.py:1", "src/new é.py:1"]
    assert places(old, "all") == ["src/a.py:2", "src/committed.py:1", "src/new é.py:1"]


def test_another_branchs_work_is_not_ours(old):
    old.git("branch", "topic")
    old.write({"src/a.py": "\n", "src/theirs.py": "print(7)\n"}).commit()
    old.git("checkout", "-q", "topic")
    assert places(old.write({"src/c.py": "\n"}).commit(), "diff", "main") == []
    old.git("merge", "--no-commit", "main")
    assert places(old) == places(old, "staged") == []


def test_a_hook_sees_what_commit_a_will_commit(old):
    old.write(
        {".git/hooks/pre-commit": "#!/bin/sh\nexec sg-ide check --staged\n", "src/a.py": OLD + "print(2)"}
    )
    (old.path / ".git/hooks/pre-commit").chmod(0o755)
    with pytest.raises(subprocess.CalledProcessError) as refused:
        old.git("commit", "-am", "Print")
    assert f"src/a.py:9: {RULE}" in refused.value.stderr


@pytest.mark.parametrize(
    ("code", "is_waived"),
    [
        ("print(1)  # sg-allow: it is the program's output", True),
        ("# sg-allow: output\nprint(1)", True),
        ("print('it\\'s')  # noqa  # sg-allow(print): output", True),
        ("print(1)  # sg-allow:", False),
        ("print(1)  # sg-allow", False),
        ("print(1)  # sg-allow(eval): output", False),
        ("print('# sg-allow: output')", False),
        ("x = 1  # sg-allow: output\nprint(1)", False),
    ],
)
def test_a_comment_with_a_reason_waives(repo, code, is_waived):
    [found] = reviewed(with_rules(repo, f"{RULE} (forbid-call: print)").write({"a.py": code})).found
    assert found.waiver.endswith("output") == is_waived


def test_an_import_is_old_however_it_is_laid_out(repo):
    with_rules(repo, "No db. (forbid-import: db)").write({"a.py": "from db import a, b\nx = 1\n"}).commit()
    assert places(repo.write({"a.py": "x = 1\nfrom db import (\n    b,\n    a,\n    c,\n)\n"})) == ["a.py:5"]


def test_a_forbidden_edit_fails_unless_it_is_allowed(repo):
    files = {"gen/a.txt": "1\n2\n", "gen/b.txt": "", "gen/c.png": b"\0a", "gen/d.png": b"\0a"}
    with_rules(repo, "Generated. (forbid-edit) (paths: gen)").write(files).commit()
    (repo.write({**files, "gen/a.txt": "1\n3\n", "gen/c.png": b"\0b"}).path / "gen/b.txt").unlink()
    assert places(repo) == ["gen/a.txt:2", "gen/b.txt:1", "gen/c.png:1"] and places(repo, "all") == []
    assert "--allow-edits" in repo.run("check", code=1).stdout
    repo.run("check", "--allow-edits")


def test_the_forms_of_output(repo):
    with_rules(repo, "Use 100% logging. (forbid-call: print)")
    repo.write({"a,b c.py": "\nprint(1)\nprint(2)  # sg-allow: a banner\n"})
    data = repo.json("check", code=1)
    [violation], [waived] = data["violations"], data["waived"]
    assert [violation[key] for key in ("path", "line", "constraint")] == ["a,b c.py", 2, "Use 100% logging."]
    assert (waived["line"], waived["reason"], data["ok"]) == (3, "a banner", False)
    assert repo.run("check", code=1).stdout.startswith("a,b c.py:2: Use 100% logging.")
    annotation, _ = repo.run("check", "--format=github", code=1).stdout.splitlines()
    assert annotation.startswith("::error file=a%2Cb c.py,line=2,title=sg-ide::Use 100%25 logging.")
    [run] = json.loads(repo.run("check", "--format=sarif", code=1).stdout)["runs"]
    first, second = run["results"]
    assert first["ruleId"] == run["tool"]["driver"]["rules"][0]["id"] == violation["id"]
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2Cb%20c.py"},
        "region": {"startLine": 2},
    }
    assert "suppressions" not in first and second["suppressions"][0]["justification"] == "a banner"
    assert repo.commit().run("check").stdout.startswith("No violations")


def test_a_proposal_and_the_rules_own_file_are_no_violations(repo):
    with_rules(repo, "No FIXME. (forbid-text: FIXME)", "[proposed] No print. (forbid-call: print)")
    assert places(repo.write({"a.py": "print(1)\n", "b.bin": b"\0FIXME", "Makefile": "FIXME"})) == [
        "Makefile:1"
    ]


def test_what_cannot_be_checked_is_said_and_the_rest_is_checked(repo, monkeypatch):
    monkeypatch.setattr(text_search, "SECONDS_PER_PATTERN", 0.3)
    with_rules(repo, "Slow. (forbid-text: `(a+)+$`)", "Broken. (forbid-text: `[`)", "Sound. (forbid-text: b)")
    review = reviewed(repo.write({"a.txt": "a" * 80 + "b", "big.txt": "b" * 1_000_001}))
    assert [(each.path, each.guard.text) for each in review.found] == [("a.txt", "Sound.")]
    said = " ".join(review.problems)
    assert all(words in said for words in ("line 2", "took too long", "big.txt is larger"))


def test_bad_input_is_an_error(old, tmp_path):
    assert "no commit called 'nope'" in old.run("check", "--diff", "nope", code=1).stderr
    assert "no commit called ''" in old.run("check", "--diff=", code=1).stderr
    assert "needs git" in Repo(tmp_path / "plain").run("check", code=1).stderr
    old.run("check", "--all", "--staged", code=2)


REMOVALS = {
    "a renamed function": (
        {"m.py": "def f(): ...\n", "u.py": "from m import f\n\nf()\n"},
        {"m.py": "def g(): ...\n"},
        ["u.py:1", "u.py:3"],
    ),
    "a method": (
        {
            "m.py": "class C:\n  def go(self): ...\n",
            "u.py": "from m import C\ndef f(c: C, x):\n  c.go()\n  x.go()",
        },
        {"m.py": "class C: ...\n"},
        ["u.py:3"],
    ),
    "a file": ({"m.ts": "export const a = 1", "u.ts": "import { a } from './m'"}, {"m.ts": None}, ["u.ts:1"]),
    "a re-export": (
        {"m.ts": "export const a = 1", "i.ts": "export { a } from './m'", "u.ts": "import { a } from './i'"},
        {"i.ts": "export const b = 1"},
        ["u.ts:1"],
    ),
    "a function of the package": (
        {"m.go": "package p\nfunc f() {}", "u.go": "package p\nfunc g() {\nf()\n}"},
        {"m.go": "package p\n"},
        ["u.go:3"],
    ),
    "beside a test module": (
        {
            "Cargo.toml": '[package]\nname = "p"',
            "src/lib.rs": "mod m;\nuse m::f;",
            "src/m.rs": "pub fn f() {}\nmod tests {\n  use super::*;\n}",
        },
        {"src/m.rs": "pub fn g() {}\nmod tests {\n  use super::*;\n}"},
        ["src/lib.rs:2"],
    ),
    "moved within the package": (
        {"m.go": "package p\nfunc f() {}", "u.go": "package p\nfunc g() { f() }"},
        {"m.go": None, "n.go": "package p\nfunc f() {}"},
        [],
    ),
    "moved and passed on": (
        {"m.py": "def f(): ...\n", "u.py": "from m import f\nf()"},
        {"m.py": "from n import f\n", "n.py": "def f(): ...\n"},
        [],
    ),
    "now from a library": (
        {"m.py": "def f(): ...", "u.py": "from m import f"},
        {"m.py": "from lib import *"},
        [],
    ),
    "defined in an unusual way": (
        {"m.ts": "export function a() {}", "u.ts": "import { a } from './m'\na()"},
        {"m.ts": "export const { a } = make()"},
        [],
    ),
    "now inherited": (
        {"m.py": "class C(Base):\n  def go(self): ...\n", "u.py": "from m import C\nC().go()"},
        {"m.py": "class C(Base): ...\n"},
        [],
    ),
    "a module that became a package": (
        {"m.py": "def f(): ...\n", "u.py": "from m import f\nf()"},
        {"m.py": None, "m/__init__.py": "def f(): ...\n"},
        [],
    ),
    "an optional import": (
        {"m.py": "f = 1", "u.py": "try:\n  from m import f\nexcept: ..."},
        {"m.py": ""},
        [],
    ),
}


@pytest.mark.parametrize("name", REMOVALS)
def test_uses_of_what_was_removed(repo, name):
    before, after, expected = REMOVALS[name]
    repo.write(before).commit().write({path: text or "" for path, text in after.items()})
    for path in (path for path, text in after.items() if text is None):
        (repo.path / path).unlink()
    assert [f"{use.path}:{use.line}" for use in reviewed(repo).dangling] == expected


def test_what_wire_copies_from_the_rules_is_no_forbidden_text(repo):
    with_rules(repo, "Name the ticket in a TODO (forbid-text: `TODO`)")
    repo.write({".sg/rules/notes.md": "---\npaths: src/\n---\nLeave no TODO.\n"})
    repo.run("wire", "--yes", "--no-probe", "--agent", "zed", "--agent", "claude-code")
    assert "TODO" in repo.read("AGENTS.md") and "TODO" in repo.read(".claude/rules/notes.md")
    assert places(repo) == []
    text = repo.read("AGENTS.md") + "TODO: more\n"
    repo.write({"AGENTS.md": text, "a.py": "<!-- sg-ide:begin -->\n# TODO\n<!-- sg-ide:end -->\n"})
    assert places(repo) == [f"AGENTS.md:{len(text.splitlines())}", "a.py:2"]
