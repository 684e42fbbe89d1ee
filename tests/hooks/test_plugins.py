"""The plugins under Node, for what a headless run of the real clients does not reach."""

import json
import subprocess
from pathlib import Path

import pytest

from sg_ide.assets import read_asset
from tests.clients.install import host_program

PATCH = "*** Begin Patch\n*** Add File: b.py\n+x = 1\n*** End Patch\n"
NO_ANSWER = [None, "true", "echo not json", "echo '{}'", "exit 1"]


def run_plugin(name, body):
    """The value that `body` returns, with the plugin's exports in `plugin`."""
    Path("plugin.mjs").write_text(read_asset(f"hooks/{name}-plugin.js"), encoding="utf-8")
    Path("run.mjs").write_text(
        'import * as plugin from "./plugin.mjs";\n'
        f"console.log(JSON.stringify(await (async () => {{ {body} }})() ?? null));",
        encoding="utf-8",
    )
    finished = subprocess.run([host_program("node"), "run.mjs"], capture_output=True, text=True)
    assert (finished.returncode, finished.stderr) == (0, "")
    return json.loads(finished.stdout)


def cline_hook(name, *messages):
    numbered = [{"id": str(number), **message} for number, message in enumerate(messages)]
    snapshot = {"conversationId": "one", "messages": numbered}
    return f"await plugin.default.hooks.{name}({json.dumps({'snapshot': snapshot})})"


def typed(text):
    return {
        "role": "user",
        "content": [{"type": "text", "text": f'<user_input mode="act">{text}</user_input>'}],
    }


def called(tool, arguments, *, failed=False):
    call = {"type": "tool-call", "toolCallId": str(arguments), "toolName": tool, "input": arguments}
    result = {"type": "tool-result", "toolCallId": str(arguments), "isError": failed}
    return {"role": "assistant", "content": [call, result]}


def opencode_script(*steps):
    return f"""
        const hooks = await plugin.SgIde({{ directory: "/project" }});
        const say = async (text) => {{
            const parts = [{{ id: "prt_1", type: "text", text }}];
            await hooks["chat.message"]({{ sessionID: "one" }}, {{ message: {{ id: "msg_1" }}, parts }});
            return parts.slice(1);
        }};
        {";".join(steps)}"""


def test_cline_gets_context_for_the_prompt_without_its_wrapper(stand_in, tmp_path):
    stand_in.reply_with("context")
    assert run_plugin("cline", "return " + cline_hook("beforeRun", typed("où?"))) == {
        "appendContext": "context"
    }
    [event] = stand_in.events()
    assert (event["host"], event["session_id"], event["prompt"]) == ("cline-cli", "one", "où?")
    assert Path(event["cwd"]).samefile(tmp_path)


def test_cline_reports_a_compaction_once(stand_in):
    stand_in.reply_with("context")
    prompt = cline_hook(
        "beforeRun", {**typed("summary"), "metadata": {"kind": "compaction_summary"}}, typed("go")
    )
    run_plugin("cline", f"{prompt}; {prompt}")
    assert [event.get("source") for event in stand_in.events()] == ["compact", None, None]


def test_cline_reports_only_the_edits_that_this_run_made(stand_in):
    stand_in.install("true")
    earlier = [typed("first"), called("editor", {"path": "old.py"}), typed("second")]
    run = [
        called("editor", {"path": "a.py", "new_text": "1"}),
        called("editor", {"path": "a.py", "new_text": "2"}),
        called("editor", {"path": "refused.py"}, failed=True),
        called("read_files", {"path": "read.py"}),
        called("apply_patch", {"input": PATCH}),
    ]
    run_plugin("cline", f"{cline_hook('beforeRun', *earlier)}; {cline_hook('afterRun', *earlier, *run)}")
    edits = [event["tool_input"] for event in stand_in.events()[1:]]
    assert edits == [{"file_path": "a.py"}, {"command": PATCH}]


def test_cline_gives_up_on_a_hook_that_hangs(stand_in):
    stand_in.install("exec sleep 600")
    assert run_plugin("cline", "return " + cline_hook("beforeRun", typed("go"))) is None


def test_opencode_gets_context_as_a_hidden_part(stand_in):
    stand_in.reply_with("context")
    [part] = run_plugin("opencode", opencode_script('return say("où?")'))
    assert (part["text"], part["synthetic"], part["messageID"]) == ("context", True, "msg_1")
    [event] = stand_in.events()
    assert (event["host"], event["cwd"], event["prompt"]) == ("opencode", "/project", "où?")


def test_opencode_reports_a_compaction_with_the_next_prompt(stand_in):
    stand_in.reply_with("context")
    compact = 'await hooks.event({ event: { type: "session.compacted", properties: { sessionID: "one" } } })'
    run_plugin("opencode", opencode_script(compact, 'await say("go")', 'await say("on")'))
    assert [event.get("source") for event in stand_in.events()] == ["compact", None, None]


@pytest.mark.parametrize("behaviour", NO_ANSWER)
def test_plugins_add_nothing_when_the_tool_is_missing_or_broken(stand_in, behaviour):
    if behaviour:
        stand_in.install(behaviour)
    log = "x" * 200_000
    assert run_plugin("cline", "return " + cline_hook("beforeRun", typed(log))) is None
    assert run_plugin("opencode", opencode_script(f'return say("{log}")')) == []
