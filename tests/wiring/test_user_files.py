"""The user's files are theirs: each scenario is a fault that an installer has had."""

import json
import os
import tomllib

import pytest

from tests.wiring.support import BEGIN, END, HOOK, clone, files_in, only_inserts, snapshot

needs_posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and modes")

ZED = ".zed/settings.json"
SETTINGS = ".claude/settings.json"
THEIR_HOOK = {"type": "command", "command": "./lint.sh"}
STYLES = {
    "comments": '// mine\n{\n  "theme": "dark" // at night\n  /* more\n  later */\n}\n',
    "trailing commas": '{\n  "context_servers": {\n    "db": {"command": "db",},\n  },\n}\n',
    "tabs": '{\n\t"theme": "dark"\n}\n',
    "crlf": '{\r\n  "theme": "dark"\r\n}\r\n',
    "bom": '\ufeff{\n  "theme": "dark"\n}\n',
    "no final newline": '{\n  "theme": "dark"\n}',
    "one line": '{"theme":"dark"}',
    "no content": "",
    "only a comment": "// nothing yet",
    "empty object": "{}\n",
    "empty table": '{\n  "context_servers": { }\n}\n',
}


def handlers(repo, event="UserPromptSubmit"):
    groups = json.loads(repo.read(SETTINGS))["hooks"].get(event, [])
    return [[handler["command"] for handler in group["hooks"]] for group in groups]


def with_hooks(*groups):
    return json.dumps({"hooks": {"UserPromptSubmit": [{"hooks": group} for group in groups]}}, indent=2)


@pytest.mark.parametrize("style", STYLES)
def test_any_style_is_kept_and_comes_back_also_in_a_clone(repo, cli, style):
    original = snapshot(repo.write({ZED: STYLES[style]}).path)
    cli.wire("zed")
    assert '"sg-ide"' in repo.read(ZED)
    assert only_inserts(STYLES[style], repo.read(ZED))
    for each in (clone(repo), repo):
        cli.unwire(repo=each)
        assert snapshot(each.path) == original


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"a":1}', '{"a":1,"context_servers":{"sg":{"command":"sg-ide","args":["serve"],"remote":true}}}'),
        (
            '{\r\n\t"a": 1, // one\r\n}',
            '{\r\n\t"a": 1, // one\r\n\t"context_servers": {\r\n\t\t"sg": {\r\n\t\t\t"command": "sg-ide",\r\n'
            '\t\t\t"args": ["serve"],\r\n\t\t\t"remote": true\r\n\t\t}\r\n\t},\r\n}',
        ),
    ],
)
def test_our_entry_is_written_in_the_files_own_style(repo, cli, before, after):
    repo.write({ZED: before})
    cli.wire("zed")
    assert repo.read(ZED) == after


@pytest.mark.parametrize(
    ("name", "content", "editor", "cause"),
    [
        (ZED, '{\n  "theme": "da', "zed", "line 2, column 12"),
        (ZED, '{\n  "a": 1\n  "b": 2\n}', "zed", "line 3, column 3"),
        (ZED, "[]", "zed", "object"),
        (ZED, '{"context_servers": []}', "zed", "context_servers"),
        (ZED, "{}".encode("utf-16"), "zed", "UTF-8"),
        (ZED, '{"a":' * 5000, "zed", "nests deeper"),
        (".codex/config.toml", 'a = 1\nmodel = "o', "codex", "line 2, column 11"),
        (".codex", "", "codex", ".codex is a file"),
    ],
    ids=range(8),
)
def test_a_broken_file_is_refused_and_nothing_is_written(repo, cli, home, name, content, editor, cause):
    original = snapshot(repo.write({name: content}).path, state=True)
    message = cli.wire("claude-code", "cline", editor, code=1)
    assert name in message and cause in message and f"--skip {editor}" in message
    assert (snapshot(repo.path, state=True), snapshot(home)) == (original, {})
    cli.wire("claude-code", editor, f"--skip={editor}")
    cli.unwire()
    assert snapshot(repo.path) == original


def test_another_tools_hook_survives_also_inside_our_group(repo, cli):
    repo.write({SETTINGS: with_hooks([THEIR_HOOK])})
    cli.wire("claude-code")
    assert handlers(repo) == [["./lint.sh"], [HOOK]]
    settings = json.loads(repo.read(SETTINGS))
    settings["hooks"]["UserPromptSubmit"][1]["hooks"].append({"type": "command", "command": "./late.sh"})
    repo.write({SETTINGS: json.dumps(settings)})
    cli.wire()
    assert handlers(repo) == [["./lint.sh"], [HOOK, "./late.sh"]]
    cli.unwire()
    assert handlers(repo) == [["./lint.sh"], ["./late.sh"]]


def test_a_server_named_sg_that_is_not_ours_is_reported_and_kept(repo, cli):
    theirs = '{"mcpServers": {"sg": {"command": "ast-grep-server", "args": ["serve"]}}}'
    repo.write({".mcp.json": theirs})
    assert '.mcp.json already has a server named "sg"' in cli.wire("claude-code", code=1)
    assert repo.read(".mcp.json") == theirs
    cli.unwire()
    assert repo.read(".mcp.json") == theirs


def test_old_and_repeated_hooks_become_one_in_the_first_place(repo, cli):
    old = [
        {"type": "command", "command": each} for each in ("sg-ide hook", "/v/bin/python -m sg_ide hook -q")
    ]
    repo.write(
        {SETTINGS: with_hooks(old[:1], [THEIR_HOOK, old[1]], [{"command": "sg-ide", "args": ["hook"]}])}
    )
    cli.wire("claude-code")
    assert handlers(repo) == [[HOOK], ["./lint.sh"]]


def test_old_and_repeated_servers_become_one_in_place(repo, cli):
    old = '"sg": {"command": "/old/bin/sg-ide", "args": ["serve", "--old"]}'
    repo.write({ZED: f'{{"context_servers": {{{old}, {old}, {old}, "db": {{}}}}}}'})
    cli.wire("zed")
    assert (
        repo.read(ZED)
        == '{"context_servers": {"sg": {"command": "sg-ide", "args": ["serve"], "remote": true}, "db": {}}}'
    )


def test_old_and_repeated_blocks_become_one_in_the_first_place(repo, cli):
    repo.write({"AGENTS.md": "".join(f"{word}\n\n{BEGIN}\nold\n{END}\n" for word in ("One", "Two", "Three"))})
    cli.wire("codex")
    text = repo.read("AGENTS.md")
    assert text.startswith(f"One\n\n{BEGIN}\n\n## ") and text.endswith(f"{END}\nTwo\nThree\n")


def test_what_the_user_added_under_our_server_is_kept(repo, cli):
    config = '[mcp_servers.sg]\ncommand = "/old/sg-ide" # mine\nargs = ["serve"]\n'
    config += '\n[mcp_servers.sg.env]\nA = "1"\n'
    entry = {"command": "/old/sg-ide", "args": ["serve"], "env": {"A": "1"}, "alwaysAllow": ["sg_search"]}
    repo.write({".codex/config.toml": config, ".roo/mcp.json": json.dumps({"mcpServers": {"sg": entry}})})
    cli.wire("codex", "roo")
    assert json.loads(repo.read(".roo/mcp.json"))["mcpServers"]["sg"] == {**entry, "command": "sg-ide"}
    assert 'command = "sg-ide" # mine' in repo.read(".codex/config.toml")
    assert tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]["sg"]["env"] == {"A": "1"}


def test_later_edits_by_the_user_survive_unwiring(repo, cli):
    repo.write({ZED: '{\n  "a": 1\n}\n', "AGENTS.md": "Before"})
    cli.wire("zed", "codex", "cursor")
    hooks = json.loads(repo.read(".cursor/hooks.json"))
    hooks["hooks"]["stop"] = [{"command": "./done.sh"}]
    repo.write(
        {
            ZED: repo.read(ZED).replace('"a": 1', '"a": 2').replace("\n}", ',\n  "z": 3 // new\n}'),
            "AGENTS.md": repo.read("AGENTS.md") + "After\n",
            ".codex/config.toml": repo.read(".codex/config.toml")
            + '\n# theirs\n[mcp_servers.db]\ncommand = "db"\n',
            ".cursor/hooks.json": json.dumps(hooks),
        }
    )
    cli.unwire()
    assert repo.read(ZED) == '{\n  "a": 2,\n  "z": 3 // new\n}\n'
    assert repo.read("AGENTS.md") == "Before\nAfter\n"
    assert repo.read(".codex/config.toml") == '\n# theirs\n[mcp_servers.db]\ncommand = "db"\n'
    assert json.loads(repo.read(".cursor/hooks.json")) == {
        "version": 1,
        "hooks": {"stop": [{"command": "./done.sh"}]},
    }


@pytest.mark.parametrize("value", [8000, 500])
def test_a_startup_grace_that_the_user_set_stays(repo, cli, value):
    theirs = f"mcp_optional_startup_grace_ms = {value}\n"
    repo.write({".codex/config.toml": theirs})
    cli.wire("codex")
    assert repo.read(".codex/config.toml").startswith(theirs)
    cli.unwire()
    assert repo.read(".codex/config.toml") == theirs


@needs_posix
def test_links_stay_links_with_one_block_and_modes_stay(repo, cli):
    repo.write({"AGENTS.md": "Ours.\n", "config/mcp.json": "{}\n"})
    (repo.path / "CLAUDE.md").symlink_to("AGENTS.md")
    (repo.path / ".mcp.json").symlink_to("config/mcp.json")
    (repo.path / "config/mcp.json").chmod(0o600)
    original = snapshot(repo.commit().path)
    cli.wire("claude-code", "codex")
    wired = snapshot(repo.path)
    assert (wired["CLAUDE.md"], wired[".mcp.json"]) == ("AGENTS.md", "config/mcp.json")
    assert repo.read("AGENTS.md").count(BEGIN) == 1
    assert b"sg-ide" in wired["config/mcp.json"][0] and wired["config/mcp.json"][1] == 0o600
    cli.unwire("claude-code")
    assert BEGIN in repo.read("AGENTS.md")
    cli.unwire()
    assert snapshot(repo.path) == original


@needs_posix
def test_the_users_own_link_out_of_the_repository_is_shown_as_such(repo, cli, home):
    (home / "rules.md").write_text("Mine.\n")
    (repo.path / "AGENTS.md").symlink_to(home / "rules.md")
    outside = cli.wire("codex", "--dry-run").partition("Outside the repository")[2]
    assert "~/rules.md" in outside and "through the link AGENTS.md" in outside
    cli.wire("codex")
    assert BEGIN in (home / "rules.md").read_text()
    cli.unwire()
    assert (home / "rules.md").read_text() == "Mine.\n"


@pytest.mark.parametrize(
    "text",
    [
        f"We use {BEGIN} and\nkeep this\n{END} as markers.\n",
        f"```\n{BEGIN}\nkeep this\n{END}\n```\n",
        f"{BEGIN}\nkeep this\n",
        f"{END}\nkeep this\n{BEGIN}\nand this",
        "```sh\nkeep this\n",
    ],
    ids=["quoted", "fenced", "no end", "reversed", "open fence"],
)
def test_stray_markers_cost_no_text(repo, cli, text):
    repo.write({"AGENTS.md": text})
    cli.wire("codex")
    assert text in repo.read("AGENTS.md") and "sg_search" in repo.read("AGENTS.md")
    assert not cli.wire("--json")["changes"]
    cli.unwire()
    assert repo.read("AGENTS.md") == text


def test_only_wire_puts_back_a_block_that_the_user_deleted(repo, cli):
    cli.wire("codex", "cursor", "gemini")
    repo.write({"AGENTS.md": "Just mine.\n", "app.py": "def add(a, b):\n    return a + b\n"})
    before = snapshot(repo.path)
    repo.run("index")
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": repo.root, "prompt": "fix add"}
    repo.run("hook", stdin=json.dumps(event))
    assert snapshot(repo.path) == before
    cli.unwire("gemini")
    assert repo.read("AGENTS.md") == "Just mine.\n"
    cli.wire()
    assert BEGIN in repo.read("AGENTS.md")


@pytest.mark.parametrize(
    ("editor", "name", "content", "cause"),
    [("claude-code", SETTINGS, "{} // mine", "comments"), ("codex", ".codex/hooks.json", "\ufeff{}", "BOM")],
)
def test_syntax_that_the_editor_rejects_is_kept_and_pointed_out(repo, cli, editor, name, content, cause):
    repo.write({name: content})
    (note,) = [note for note in cli.wire(editor, "--json")["notes"] if note["agent"]]
    assert name in note["text"] and cause in note["text"]


def test_the_users_own_cline_script_stays_and_ours_moves(repo, cli, home):
    script = ".clinerules/hooks/UserPromptSubmit" + ".ps1" * (os.name == "nt")
    repo.write({script: "#!/bin/sh\necho mine\n"})
    original = snapshot(repo.path)
    cli.wire("cline")
    assert repo.read(script) == "#!/bin/sh\necho mine\n"
    assert list((home / "Documents/Cline/Hooks").glob("UserPromptSubmit*"))
    cli.unwire()
    assert (snapshot(repo.path), files_in(home)) == (original, {})
