"""Where the rules block goes."""

import pytest

from sg_ide.editors.codex.session_rules import session_rules
from sg_ide.editors.registry import EDITORS, editor_named
from sg_ide.wiring.block_placement import hidden_rules
from tests.wiring.support import BEGIN, END, drafts_of, files_in, snapshot

# What each editor loads, written out here apart from the code: of each list, the first file that exists.
ZED = [
    ".rules",
    ".cursorrules",
    ".clinerules",
    ".github/copilot-instructions.md",
    "AGENT.md",
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
]
PRECEDENCE = [
    ["CLAUDE.md", "AGENTS.md"],
    ["AGENTS.md", "CLAUDE.md"],
    ["AGENTS.md", "AGENT.md"],
    [".roo/rules/sg-ide.md", ".roorules", ".clinerules"],
    ZED,
]


def carriers(repo):
    return sorted(name for name, (content, _) in files_in(repo.path).items() if BEGIN.encode() in content)


def loaded(repo):
    return [next((name for name in chain if (repo.path / name).is_file()), None) for chain in PRECEDENCE]


@pytest.mark.parametrize("name", [*ZED, ".roorules"])
def test_every_editor_still_loads_what_it_loaded_before(repo, cli, name):
    original = snapshot(repo.write({name: "Team rules.\n"}).path)
    before = loaded(repo)
    cli.wire("all")
    after = loaded(repo)
    assert all(old in (None, new) for old, new in zip(before, after, strict=True))
    assert after[-1] in carriers(repo), "Zed has no hook, so it must read the block"
    cli.check()
    cli.unwire()
    assert snapshot(repo.path) == original


@pytest.mark.parametrize(
    ("existing", "expected"),
    [
        ({"CLAUDE.md": "Mine.\n"}, "CLAUDE.md"),
        ({"CLAUDE.md": "\n", "AGENTS.md": "Mine.\n"}, ".claude/rules/sg-ide.md"),
        ({"AGENTS.md": "Mine.\n"}, ".claude/rules/sg-ide.md"),
    ],
)
def test_claude_code_gets_the_block_without_a_new_claude_md(repo, cli, existing, expected):
    repo.write(existing)
    cli.wire("claude-code")
    assert carriers(repo) == [expected]


def test_editors_that_read_agents_md_share_its_block(repo, cli):
    cli.wire("cursor")
    assert repo.read(".cursor/rules/sg-ide.mdc").startswith("---\ndescription")
    cli.wire("codex", "cline")
    assert carriers(repo) == ["AGENTS.md"]
    cli.unwire("codex")
    assert carriers(repo) == [".clinerules/sg-ide.md", ".cursor/rules/sg-ide.mdc"]
    cli.check()


def test_codex_gets_the_rules_from_its_hook_where_agents_md_would_hide_claude_md(repo, cli):
    repo.write({"CLAUDE.md": "Mine.\n", ".sg/rules.md": "Use tabs.\n"})
    cli.wire("codex")
    assert (carriers(repo), session_rules(repo.root)) == (["AGENTS.md"], "")
    cli.wire("zed")
    assert carriers(repo) == ["CLAUDE.md"]
    assert "sg_search" in session_rules(repo.root) and session_rules(repo.root).endswith("Use tabs.")


def test_a_codex_override_gets_the_block_too(repo, cli):
    repo.write({"AGENTS.md": "Team.\n", "AGENTS.override.md": "Mine.\n"})
    cli.wire("codex")
    assert carriers(repo) == ["AGENTS.md", "AGENTS.override.md"]
    assert hidden_rules(editor_named("codex"), drafts_of(repo)) == [("AGENTS.md", "AGENTS.override.md")]


@pytest.mark.parametrize(("size", "warns"), [(31_000, False), (32_500, True), (40_000, True)])
def test_the_block_is_before_codexs_cut_and_pushed_text_is_announced(repo, cli, size, warns):
    text = "A rule of ours.....\n" * (size // 20)
    repo.write({"AGENTS.md": text})
    assert ("past it" in cli.wire("codex")) == warns
    assert END in repo.read("AGENTS.md")[:32_768]
    cli.check()
    cli.unwire()
    assert repo.read("AGENTS.md") == text


def test_the_block_moves_up_when_the_file_outgrows_the_cut(repo, cli):
    cli.wire("codex")
    repo.write({"AGENTS.md": "A rule.\n" * 5000 + "\n" + repo.read("AGENTS.md")})
    cli.wire()
    assert repo.read("AGENTS.md").startswith(BEGIN) and repo.read("AGENTS.md").count(BEGIN) == 1


def test_hidden_rules_are_named_for_the_editors_that_lose_them(repo):
    repo.write({"AGENTS.md": "a", "CLAUDE.md": "b"})
    hidden = {editor.name: found for editor in EDITORS if (found := hidden_rules(editor, drafts_of(repo)))}
    assert hidden == {
        "claude-code": [("AGENTS.md", "CLAUDE.md")],
        **{name: [("CLAUDE.md", "AGENTS.md")] for name in ("zed", "opencode", "continue")},
    }
