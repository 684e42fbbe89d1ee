"""The lines that we write, in real shells and in each form in which an editor hands them over."""

import json
import subprocess

import pytest

from sg_ide.editors.command_lines import (
    PORTABLE_HOOK,
    POSIX_HOOK,
    SH_OR_CMD_HOOK,
    WINDOWS_HOOK,
    hook_by_path,
    windows_hook_by_path,
)
from tests.clients.install import host_program, powershell
from tests.clients.project import BODY, FILES, PROMPT

EVENT = {"prompt": 'où est 計算 $HOME `id` "x"'}
# The shell, and the text around the line. Cursor's forms are those of `@cursor/sdk` 1.5.3.
FORMS = {
    "sh": ("sh", "{line}"),
    "bash": ("bash", "{line}"),
    "zsh": ("zsh", "{line}"),
    "Cursor's here-document in sh": ("sh", "{line} <<'CURSOR_HOOK_EOF'\n{event}\nCURSOR_HOOK_EOF"),
    "Cursor's here-document": ("bash", "{line} <<'CURSOR_HOOK_EOF'\n{event}\nCURSOR_HOOK_EOF"),
    "PowerShell": ("pwsh", "{line}"),
    "Gemini's PowerShell": ("pwsh", "{line}; if ($LASTEXITCODE -ne 0) {{ exit $LASTEXITCODE }}"),
    "Cursor's here-string": ("pwsh", "@'\n{event}\n'@ | & {line}"),
    "Cursor's pipe": (
        "pwsh",
        "Get-Content -LiteralPath ~/event -Raw -Encoding UTF8 | & {{ $input | {line} }}",
    ),
}


@pytest.fixture
def run_line(home):
    def run(form, line, event=EVENT):
        (shell, template), text = FORMS[form], json.dumps(event, ensure_ascii=False)
        (home / "event").write_text(text, encoding="utf-8")
        words = [*powershell(), "-NoProfile", "-NonInteractive"] if shell == "pwsh" else [host_program(shell)]
        finished = subprocess.run(
            [*words, "-c", template.format(line=line, event=text)],
            input=b"" if form.startswith("Cursor") else text.encode(),
            capture_output=True,
        )
        assert (finished.returncode, finished.stderr) == (0, b"")
        return finished.stdout.decode().strip()

    return run


@pytest.mark.parametrize("form", FORMS)
def test_line_is_silent_without_the_tool_and_passes_the_event_once_with_it(run_line, stand_in, form):
    assert run_line(form, PORTABLE_HOOK) == ""
    stand_in.install("echo reply; exit 2")
    assert run_line(form, PORTABLE_HOOK) == "reply"
    assert stand_in.events() == [EVENT]


@pytest.mark.parametrize(
    ("form", "line"), [("sh", POSIX_HOOK), ("sh", SH_OR_CMD_HOOK), ("PowerShell", WINDOWS_HOOK)]
)
def test_the_other_lines_do_the_same(run_line, stand_in, form, line):
    assert run_line(form, line) == ""
    stand_in.install("echo reply; exit 2")
    assert run_line(form, line) == "reply"
    assert stand_in.events() == [EVENT]


@pytest.mark.parametrize(
    ("form", "line_for"),
    [
        ("Cursor's here-document", hook_by_path),
        ("Cursor's pipe", hook_by_path),
        ("PowerShell", windows_hook_by_path),
    ],
)
def test_line_finds_an_awkward_path(run_line, stand_in, home, form, line_for):
    stand_in.install("echo reply")
    folder = (home / ".local" / "bin").rename(home / 'o\'brien’s “café” [a] $(touch x); `y` "z"')
    assert run_line(form, line_for([str(folder / "sg-ide")])) == "reply"
    assert stand_in.events() == [EVENT]


@pytest.mark.parametrize("form", ["bash", "Cursor's here-document", "Cursor's here-string", "Cursor's pipe"])
def test_cursor_gets_context_from_the_wired_line(run_line, repo, form):
    repo.write(FILES).commit().run("wire", "--yes", "--no-probe", "--agent=cursor", "--agent=claude-code")
    [own] = json.loads(repo.read(".cursor/hooks.json"))["hooks"]["beforeSubmitPrompt"]
    [claude] = json.loads(repo.read(".claude/settings.json"))["hooks"]["UserPromptSubmit"][0]["hooks"]
    # It drops Claude Code's hook only if the line is the same, and strips comments with a regular expression.
    assert own["command"] == claude["command"]
    assert "//" not in own["command"] and "/*" not in own["command"]
    event = {"hook_event_name": "beforeSubmitPrompt", "workspace_roots": [repo.root], "prompt": PROMPT}
    assert BODY in json.loads(run_line(form, own["command"], event))["additional_context"]
