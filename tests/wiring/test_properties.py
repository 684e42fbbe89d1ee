"""Wiring only inserts, is idempotent, and is inverted by unwiring, whatever the file looks like."""

import itertools
import tomllib
from dataclasses import replace
from pathlib import Path

import yaml
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

from sg_ide.editors.entries import RulesBlock
from sg_ide.editors.registry import EDITORS, editor_named
from sg_ide.editors.site import Site
from sg_ide.policy.editor_names import EDITOR_NAMES
from sg_ide.policy.front_matter import page_text, read_page
from sg_ide.policy.subagents import parse_subagent
from sg_ide.wiring import markers
from sg_ide.wiring.drafts import Draft
from sg_ide.wiring.jsonc import JsonDocument
from sg_ide.wiring.kinds import KINDS
from sg_ide.wiring.records import FileRecord
from sg_ide.wiring.text import MalformedError
from tests.support.sandbox import Repo
from tests.wiring.generators import damaged, jsonc_files, markdown_files, toml_files
from tests.wiring.support import clone, machine_at, only_inserts, snapshot

TEAM = {"tracker": {"command": "npx", "args": ["a b"], "env": {"LEVEL": "debug"}}}
SITE = Site(Path("/repo"), machine_at(Path("/home/user")), "project", TEAM)
GEMINI, CURSOR, CODEX = (editor_named(name).entries(SITE) for name in ("gemini", "cursor", "codex"))
JSON_ENTRIES = st.sampled_from([GEMINI, CURSOR[1:], CODEX[1:]])
BLOCK = RulesBlock(Path("AGENTS.md"), "Our rules.")


def edited(text, entries, edit, record):
    draft = Draft(Path("file"), "file", text.encode("utf-8", "surrogateescape"), outside=False, record=record)
    for entry in entries:
        getattr(KINDS[type(entry)], edit)(entry, draft)
    return draft.bom + draft.text


def check_round_trip(text, entries):
    record = FileRecord()
    wired = edited(text, entries, "put", record)
    assert wired != text
    assert only_inserts(text, wired)
    assert edited(wired, entries, "put", record) == wired
    assert edited(wired, entries, "take_out", record) == text
    return wired


def check_damaged(text, entries):
    """Refusing is right for a damaged file; any other error, or a lost byte, is not."""
    try:
        edited(text, entries, "put", FileRecord())
    except MalformedError:
        return
    check_round_trip(text, entries)


def has_no_block(text):
    return not markers.find_blocks(text.removeprefix("\ufeff"))


@given(jsonc_files(), JSON_ENTRIES)
def test_jsonc(text, entries):
    wired = check_round_trip(text, entries)
    before, after = (JsonDocument(each.removeprefix("\ufeff")).data for each in (text, wired))
    assert all(after[key] == value for key, value in before.items() if key not in ("mcpServers", "hooks"))


@given(toml_files())
def test_toml(text):
    try:
        tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError:
        assume(False)
    wired = tomllib.loads(check_round_trip(text, CODEX[:1]).removeprefix("\ufeff"))
    assert wired["mcp_servers"]["sg"]["command"] == "sg-ide"
    assert "mcp_optional_startup_grace_ms" in wired


@given(markdown_files(), markdown_files(), st.sampled_from([None, 70]))
@example("<!-- sg-ide:end -->", "# Rules", 70)
def test_markdown_with_any_team_rules(text, team_rules, cut):
    assume(has_no_block(text))
    wired = check_round_trip(text, [replace(BLOCK, text=team_rules, cut=cut)])
    assert len(markers.find_blocks(wired.removeprefix("\ufeff"))) == 1


@given(damaged(jsonc_files()), JSON_ENTRIES)
def test_damaged_jsonc(text, entries):
    check_damaged(text, entries)


@given(damaged(toml_files()))
def test_damaged_toml(text):
    check_damaged(text, CODEX[:1])


@given(damaged(markdown_files()))
@example(" \n \n\r")
@example("---\na: b\n---\n\r```")
def test_damaged_markdown(text):
    assume(has_no_block(text))
    check_round_trip(text, [BLOCK])


def test_a_clone_without_local_records_unwires_to_the_original_bytes(tmp_path, cli):
    numbers = itertools.count()

    @settings(max_examples=min(15, settings().max_examples), suppress_health_check=[HealthCheck.too_slow])
    @given(jsonc_files(), jsonc_files(), markdown_files().filter(has_no_block))
    def check(gemini, cursor, rules):
        repo = Repo(tmp_path / str(next(numbers)) / "repo")
        repo.git("init", "-q")
        rules = rules.encode("utf-8", "surrogateescape")
        repo.write({".gemini/settings.json": gemini, ".cursor/hooks.json": cursor, "GEMINI.md": rules})
        original = snapshot(repo.path)
        cli.wire("gemini", "cursor", repo=repo)
        teammate = clone(repo)
        cli.check(repo=teammate)
        cli.unwire(repo=teammate)
        assert snapshot(teammate.path) == original

    check()


TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=40).filter(
    str.strip
)
GLOBS = st.lists(
    st.sampled_from(["*.sql", "src/", "a b/*.{c,h}", "/x", "app/[id]/**", "!old", "**"]), max_size=3
)
SOME_EDITORS = st.lists(st.sampled_from(EDITOR_NAMES), min_size=1, max_size=5, unique=True)


@given(TEXTS, markdown_files())
def test_any_description_and_prompt_stay_text_in_every_form_of_a_subagent(description, body):
    body = f"Start.\n{body.encode(errors='replace').decode()}"
    source = page_text({"description": description}, body)
    assume(read_page("", source).text("description"))
    agent = parse_subagent("a", ".sg/agents/a.md", source)
    for form in {form for editor in EDITORS for form in editor.team.subagents}:
        text = form.render(agent)
        fields = tomllib.loads(text) if form.suffix == ".toml" else yaml.safe_load(text.split("\n---\n")[0])
        assert fields.keys() <= {"name", "description", "mode", "developer_instructions"}
        assert fields["description"] == " ".join(description.split())
        assert form.suffix == ".yaml" or form.read("", text).body == agent.page.body


def test_any_standard_is_wired_alike_in_a_clone_and_undone_to_the_byte(tmp_path, cli):
    numbers = itertools.count()

    @settings(max_examples=min(12, settings().max_examples), suppress_health_check=[HealthCheck.too_slow])
    @given(SOME_EDITORS, SOME_EDITORS, GLOBS, markdown_files(), st.binary(max_size=20), st.booleans())
    def check(first, leaving, globs, body, asset, is_imported):
        repo = Repo(tmp_path / str(next(numbers)) / "repo")
        repo.git("init", "-q")
        body = f"Start.\n{body.encode(errors='replace').decode()}"
        own, skills = (".claude", ".claude") if is_imported else (".sg", ".agents")
        command = {"name": "a", "description": "A", "disable-model-invocation": True}
        repo.write(
            {
                f"{own}/rules/a.md": page_text({"paths": globs}, body),
                f"{own}/agents/a.md": page_text({"description": "A"}, body),
                f"{skills}/skills/a/SKILL.md": page_text(command, body),
                f"{skills}/skills/a/assets/data": asset,
            }
        )
        cli.run("import", "--yes", repo=repo)
        original = snapshot(repo.path)
        cli.wire(*first, repo=repo)
        assert cli.wire("--json", repo=repo)["changes"] == []
        teammate = clone(repo)
        cli.check(repo=teammate)
        cli.unwire(*leaving, repo=teammate)
        if set(first) - set(leaving):
            cli.check(repo=teammate)
        cli.unwire(repo=teammate)
        assert snapshot(teammate.path) == original

    check()
