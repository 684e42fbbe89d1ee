"""The main job through the installed command, on whichever system this is."""

import json
import os
import shutil
import subprocess
import sys
import time

import anyio
import pytest
from mcp import Client, StdioServerParameters

from sg_ide.editors.machine import Machine
from sg_ide.editors.registry import EDITORS
from sg_ide.index.freshness import index_for_prompt
from sg_ide.memory.log_queries import all_entries
from sg_ide.runtime.hook import answer
from tests.clients.project import BODY, CONSTRAINT, FILES, PROMPT
from tests.support.sandbox import SCRIPTS, Repo
from tests.wiring.support import files_in, machine_at, snapshot, wire_on

ALL_EDITORS = [editor.name for editor in EDITORS]
GREETING = "return 'Grüße, 世界'"


@pytest.fixture
def project(tmp_path):
    """With the line ends and the kind of folder name that Windows users have."""
    files = {**FILES, "shop/grüße.py": f"def greet_customer():\n    {GREETING}\n"}
    repo = Repo(tmp_path / "José & 李 (100%)" / "my shop").init()
    return repo.write({name: text.replace("\n", "\r\n") for name, text in files.items()})


def program():
    return shutil.which("sg-ide", path=SCRIPTS)


def hook(project, name, **fields):
    event = {"hook_event_name": name, "session_id": "one", "cwd": str(project.path / "shop"), **fields}
    finished = subprocess.run(
        [program(), "hook"], input=json.dumps(event, ensure_ascii=False).encode(), capture_output=True
    )
    assert (finished.returncode, finished.stderr) == (0, b"")
    return json.loads(finished.stdout)["hookSpecificOutput"]["additionalContext"] if finished.stdout else ""


def test_wire_prompt_edit_and_unwire(project, home, patient_hook):
    original = snapshot(project.path)
    project.run("wire", "--yes", "--no-probe", *(f"--agent={name}" for name in ALL_EDITORS))
    project.run("constraint", "add", CONSTRAINT)
    project.run("wire", "--check")

    context = hook(project, "UserPromptSubmit", prompt=PROMPT)
    assert BODY in context
    assert CONSTRAINT in context and "shop/pricing.py:1-3" in context and "\r" not in context

    edited = project.path / "shop" / "grüße.py"
    edited.write_text(f"def greet_visitor():\n    {GREETING}\n", encoding="utf-8")
    hook(project, "PostToolUse", tool_name="Write", tool_input={"file_path": str(edited)})
    assert [entry.files for entry in all_entries(project.root) if entry.event == "edit"] == [
        ("shop/grüße.py",)
    ]
    assert "shop/grüße.py:1-2" in hook(
        project, "UserPromptSubmit", prompt="make greet_visitor polite", session_id="two"
    )

    edited.write_bytes(original["shop/grüße.py"][0])
    project.run("unwire", "--yes", "--purge")
    assert (snapshot(project.path, state=True), files_in(home)) == (original, {})


def test_a_forbidden_edit_is_refused_by_this_systems_form_of_its_path(project):
    project.run("constraint", "add", "Rates are generated", "--glob", "shop/rates/**", "--forbid-edit")

    def reply_to(name):
        event = {
            "hook_event_name": "PreToolUse",
            "session_id": name,
            "cwd": project.root,
            "tool_name": "Write",
        }
        event["tool_input"] = {"file_path": str(project.path / "shop" / name / "new.py"), "content": ""}
        return answer(json.dumps(event).encode(), {}, time.monotonic() + 60)

    assert '"deny"' in reply_to("rates") and reply_to("other") == ""


def test_an_edit_that_keeps_size_and_modification_time_reaches_the_second_prompt(shop):
    path = shop.path / "shop" / "pricing.py"
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"// 100", b"// 999"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    served = []
    for _ in range(2):
        with index_for_prompt(shop.root, time.monotonic() + 60) as index:
            served.append("".join(index.lines("shop/pricing.py") or ()))
    assert "// 100" not in served[0] and "// 999" in served[1]


def test_the_server_answers_and_keeps_no_file_open(project):
    project.run("index")

    async def session():
        server = StdioServerParameters(
            command=program(), args=["serve"], cwd=project.path, env=dict(os.environ)
        )
        async with Client(server) as client:
            result = await client.call_tool("sg_expand", {"target": str(project.path / "shop" / "grüße.py")})
            await anyio.to_thread.run_sync(project.run, "unwire", "--yes", "--purge")
            return result.content[0].text

    assert GREETING in anyio.run(session)


def test_output_is_utf8_with_plain_line_ends(project):
    output = project.run("expand", "greet_customer").stdout
    assert GREETING in output and "\r" not in output


def test_the_committed_wiring_is_the_same_from_every_system(tmp_path, home):
    def committed(name, machine):
        repo = Repo(tmp_path / name).init().write(FILES)
        wire_on(repo, machine, *ALL_EDITORS)
        files = {path: entry[0] for path, entry in snapshot(repo.path, state=True).items() if entry}
        private = (".sg/local/", ".git/", ".claude/settings.local.json")
        return {
            path: text for path, text in files.items() if not path.startswith(private) and ".ps1" not in path
        }

    here = committed("here", Machine.current())
    for system in {"linux", "darwin", "win32"} - {sys.platform}:
        assert committed(system, machine_at(home, system, (sys.executable, "-m", "sg_ide"))) == here
