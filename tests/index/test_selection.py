"""Dot folders, unknown types, `include`, and how `status` accounts for what git tracks."""

import json

import pytest

from sg_ide.editors.registry import EDITORS
from sg_ide.errors import SgError
from sg_ide.index.current import current_index
from sg_ide.index.refresh import refresh
from sg_ide.index.status import index_status
from tests.index.test_discovery import CODE, indexed, skipped
from tests.support.sandbox import Repo


def policy(**lists):
    return {".sg/config.toml": "[index]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in lists.items())}


def test_a_dot_folder_is_indexed_as_far_as_git_tracks_it(repo):
    repo.write(
        {".claude/hooks/format.py": CODE, ".planning/plan.md": "# Plan", "app/.core/a.py": CODE}
    ).commit()
    repo.write(dict.fromkeys([".claude/hooks/new.py", ".claude/state/a.py", ".scratch/a.py"], CODE))
    with current_index(repo.root) as index:
        roles = {path: role for path, role, _ in index.roles_and_lengths(index.paths())}
    assert roles == {
        **dict.fromkeys([".claude/hooks/format.py", ".claude/hooks/new.py"], "config"),
        ".planning/plan.md": "doc",
        "app/.core/a.py": "source",
    }
    repo.git("add", ".scratch")
    assert ".scratch/a.py" in indexed(repo)
    repo.git("rm", "-rq", "--cached", ".scratch")
    assert ".scratch/a.py" not in indexed(repo)


def test_tracking_opens_no_secrets_settings_or_dependencies(repo):
    paths = [".aws/config.json", ".envs/prod.yaml", ".ops/secrets.yaml", ".ops/.env", ".yarn/sdks/api.js"]
    paths += [".claude/settings.local.json", ".cursor/mcp.json", ".cursor/rules/a.mdc", ".ops/kept/a.py"]
    paths += ["prod.tfvars.bak", "office.ovpn", "api-token.value", "token", ".sentryclirc"]
    repo.write({**dict.fromkeys(paths, "{}"), ".cursorignore": ".ops/kept/\n", ".ops/run.py": CODE}).commit()
    assert indexed(repo) == [".ops/run.py"]


def test_what_wire_writes_for_any_editor_stays_out(repo):
    skill = "---\nname: ship\ndescription: Ship it\ndisable-model-invocation: true\n---\nShip.\n"
    sources = {".agents/skills/ship/SKILL.md": skill, ".agents/skills/ship/run.py": CODE, "app.py": CODE}
    own = {".claude/skills/mine/SKILL.md": "# Mine"}
    team = {
        ".sg/rules/a.md": "---\npaths: ['*.py']\n---\nBe brief.\n",
        ".sg/agents/b.md": "---\ndescription: B\n---\nReview.\n",
    }
    before = indexed(repo.write(sources | own | team).commit())
    repo.run("wire", "--yes", "--no-probe", "--agent", ",".join(editor.name for editor in EDITORS))
    assert (repo.path / ".claude/skills/ship/run.py").exists()
    assert indexed(repo.commit()) == before == sorted(sources | own)


def test_text_of_an_unknown_type_is_indexed_once_tracked_and_is_found_by_its_name(repo):
    repo.write({"db/shop.surql": "DEFINE TABLE parcel;\npassword = swordfish\n", "rows.csv": "a,b\n"})
    assert indexed(repo.write({"db/shop.py": CODE})) == ["db/shop.py"]
    assert indexed(repo.commit()) == ["db/shop.py", "db/shop.surql"]
    assert repo.json("search", "shop.surql")["results"][0]["path"] == "db/shop.surql"
    assert "swordfish" not in repo.run("expand", "db/shop.surql").stdout


@pytest.mark.parametrize("with_git", [True, False])
@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("node_modules/@acme/kit/", "node_modules/@acme/kit/a.js"),
        ("vendor/*/kit/*.go", "vendor/acme/kit/a.go"),
        ("out/client/a.ts", "out/client/a.ts"),
        (".tools/", ".tools/deep/a.py"),
        ("*.csv", "data/rates.csv"),
        ("NOTICE", "NOTICE"),
        ("AGENTS.md", "AGENTS.md"),
        ("/openapi.json", "openapi.json"),
    ],
)
def test_include_adds_what_it_names_and_nothing_beside_it(repo, tmp_path, with_git, pattern, path):
    project = repo if with_git else Repo(tmp_path / "plain")
    others = ["node_modules/b.js", "node_modules/@acme/b/b.js", "vendor/acme/kit/b.py", "out/client/b.ts"]
    text = "[\n" + "1,\n" * 40_000 + "1]" if path == "openapi.json" else "a\n"
    project.write({**dict.fromkeys(others, "b\n"), path: text, "go.mod": "", ".gitignore": "out/\n"})
    assert indexed(project) == ["go.mod"]
    assert indexed(project.write(policy(include=[pattern]))) == sorted(["go.mod", path])
    project.write(dict.fromkeys(["node_modules/@acme/c.js", "out/client/c.ts", "out/c.ts"], "c\n"))
    assert indexed(project) == sorted(["go.mod", path])
    assert indexed(project.write(policy(include=[]))) == ["go.mod"]


def test_include_never_beats_secrets_deny_rules_exclude_or_our_own_state(repo):
    paths = [".env", "ops/key.pem", ".ssh/config", "kept/a.py", "old/a.py", ".sg/rules.md", "a.py"]
    repo.write({**dict.fromkeys(paths, CODE), ".cursorignore": "kept/\n"})
    repo.write(policy(include=["*", *paths, "!.cursorignore"], exclude=["old/"]))
    assert indexed(repo) == ["a.py"]


def test_an_included_folder_does_not_bring_its_dependencies(repo):
    repo.write({".web/a.js": "a()", ".web/node_modules/b/b.js": "b()", **policy(include=[".web/"])})
    assert skipped(repo) == {".web/node_modules": "dependencies"}
    assert indexed(repo) == [".web/a.js"]


def test_an_include_that_is_no_list_is_refused(repo):
    with pytest.raises(SgError, match=r"`include` under \[index\]"):
        refresh(repo.write(policy(include="vendor/")).root)


def test_status_accounts_for_every_tracked_file(repo):
    expected = {
        "dependencies": ["node_modules/a/a.js", "node_modules/a/b.js"],
        "data or media": ["logo.png"],
        "git's ignore rules": [".gitignore"],
        "new; the next prompt or search reads it": ["later.py"],
        "not on disk": ["gone.py"],
        "secret file": [".env"],
        "sg-ide's own": [".sg/config.toml"],
        "under `exclude` in the policy": ["old/a.py"],
        "unknown type": [".mailmap", "LICENSE"],
    }
    files = {path: "a\n" for paths in expected.values() for path in paths if path != "later.py"}
    repo.write(files | {".gitignore": "*.tmp\n", "app.py": CODE} | policy(exclude=["old/"])).commit()
    refresh(repo.write({"untracked.py": CODE}).root)
    repo.write({"later.py": CODE}).git("add", "later.py")
    (repo.path / "gone.py").unlink()

    tracked = repo.json("status")["tracked"]
    assert {each["reason"]: each["paths"] for each in tracked["left_out"]} == expected
    assert tracked["total"] == len(repo.git("ls-files").splitlines())
    assert (tracked["indexed"], sum(each["count"] for each in tracked["left_out"])) == (
        1,
        tracked["total"] - 1,
    )
    text = repo.run("status").stdout
    assert "Git tracks 12 files:\n   1  indexed\n   2  dependencies\n" in text
    assert "Skipped, data or media:\n  logo.png\n" in text


def test_status_has_no_account_without_git(tmp_path):
    plain = Repo(tmp_path / "plain").write({"a.py": CODE})
    refresh(plain.root)
    assert index_status(plain.root).tracked is None
