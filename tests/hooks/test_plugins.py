"""The plugins under Node, for what a headless run of the real clients does not reach."""

import json
import subprocess
from pathlib import Path

import pytest

from sg_ide.assets import read_asset
from tests.clients.install import host_program
from tests.support.sandbox import check_schema

PATCH = "*** Begin Patch\n*** Add File: b.py\n+x = 1\n*** End Patch\n"
COMPACTION_THEN_TWO_PROMPTS = ["PostCompact", "compact", "UserPromptSubmit", "UserPromptSubmit"]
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


def called(tool, arguments, *, failed=False, output=None):
    call = {"type": "tool-call", "toolCallId": str(arguments), "toolName": tool, "input": arguments}
    result = {"type": "tool-result", "toolCallId": str(arguments), "isError": failed, "output": output}
    return {"role": "assistant", "content": [call, result]}


def opencode_script(*steps, history=()):
    return f"""
        const toasts = [];
        const client = {{
            session: {{ messages: async () => ({{ data: {json.dumps(history)} }}) }},
            tui: {{ showToast: async ({{ body }}) => toasts.push(body.message) }},
        }};
        const hooks = await plugin.default.server({{ client, directory: "/project" }});
        const say = async (text) => {{
            const parts = [{{ id: "prt_1", type: "text", text }}];
            await hooks["chat.message"]({{ sessionID: "one" }}, {{ message: {{ id: "msg_1" }}, parts }});
            return parts.slice(1);
        }};
        {";".join(steps)}"""


def opencode_2_script(*steps, history=()):
    return f"""
        const hooks = {{}};
        const hook = async (name, handler) => (hooks[name] = handler);
        await plugin.default.setup({{
            location: {{ directory: "/project" }},
            mcp: {{ transform: async () => {{}}, list: async () => ({{ data: [] }}) }},
            session: {{ hook, context: async () => {json.dumps(history)} }},
            tool: {{ hook }},
        }});
        const say = async (text) => {{
            const event = {{ sessionID: "one", prompt: {{ text }} }};
            await hooks.prompt(event);
            const request = {{ messages: [{{ metadata: event.metadata, content: [event.prompt] }}] }};
            await hooks.context(request);
            return request.messages[0].content.map((part) => part.text);
        }};
        {";".join(steps)}"""


def said(text):
    return {"role": "assistant", "content": [{"type": "text", "text": text}]}


def opencode_tool(name, arguments, status="completed"):
    return {"type": "tool", "tool": name, "state": {"status": status, "input": arguments}}


def last_turn(stand_in):
    event = stand_in.events()[-1]
    check_schema("hook/event", event)
    calls = [(call["tool_name"], call["tool_input"]) for call in event["earlier_tool_calls"]]
    return event["last_assistant_message"], calls


def event_names(stand_in):
    return [event.get("source", event["hook_event_name"]) for event in stand_in.events()]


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
    assert event_names(stand_in) == COMPACTION_THEN_TWO_PROMPTS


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


def test_opencode_reports_a_compaction_and_restores_with_the_next_prompt(stand_in):
    stand_in.reply_with("context")
    compact = 'await hooks.event({ event: { type: "session.compacted", properties: { sessionID: "one" } } })'
    run_plugin("opencode", opencode_script(compact, 'await say("go")', 'await say("on")'))
    assert event_names(stand_in) == COMPACTION_THEN_TWO_PROMPTS


@pytest.mark.parametrize("behaviour", NO_ANSWER)
def test_plugins_add_nothing_when_the_tool_is_missing_or_broken(stand_in, behaviour):
    if behaviour:
        stand_in.install(behaviour)
    log = "x" * 200_000
    assert run_plugin("cline", "return " + cline_hook("beforeRun", typed(log))) is None
    assert run_plugin("opencode", opencode_script(f'return say("{log}")')) == []
    assert run_plugin("opencode", opencode_2_script('return say("go")')) == ["go"]


def test_opencode_2_adds_context_to_the_request_and_reports_a_compaction(stand_in):
    stand_in.reply_with("context")
    steps = ['await hooks.compaction({ sessionID: "one" })', 'await say("go")', 'return say("on")']
    assert run_plugin("opencode", opencode_2_script(*steps)) == ["on", "context"]
    assert event_names(stand_in) == COMPACTION_THEN_TWO_PROMPTS


def test_opencode_2_leaves_out_what_a_compaction_took(stand_in):
    stand_in.install("true")
    reads = [{"type": "assistant", "content": [opencode_tool("read", {"path": name})]} for name in "ab"]
    history = [{"type": "user"}, reads[0], {"type": "compaction"}, reads[1]]
    run_plugin("opencode", opencode_2_script('await say("go")', history=history))
    assert last_turn(stand_in) == ("", [("Read", {"file_path": "b"})])


def test_opencode_shows_a_system_message_as_a_toast(stand_in):
    stand_in.install("""echo '{"systemMessage": "Sent 2 functions"}'""")
    assert run_plugin("opencode", opencode_script('return [await say("go"), toasts]')) == [
        [],
        ["Sent 2 functions"],
    ]


def test_opencode_sends_the_end_of_a_long_turn_and_no_file_content(stand_in):
    stand_in.install("true")
    prompt = {"info": {"role": "user"}, "parts": [{"type": "text", "text": "go"}]}
    parts = [
        *(opencode_tool("read", {"filePath": f"{number}.py"}) for number in range(300)),
        opencode_tool("grep", {"path": "."}),
        opencode_tool("edit", {"filePath": "refused.py"}, "error"),
        opencode_tool("write", {"filePath": "a.py", "content": "secret"}),
        opencode_tool("apply_patch", {"patchText": PATCH}),
        {"type": "text", "text": "x" * 30_000 + "end"},
    ]
    history = [prompt, {"info": {"role": "assistant"}, "parts": parts}]
    run_plugin("opencode", opencode_script('await say("on")', history=history))
    answer, calls = last_turn(stand_in)
    assert (len(answer), answer[-3:], len(calls)) == (20_000, "end", 200)
    assert calls[-3:] == [
        ("Read", {"file_path": "299.py"}),
        ("Edit", {"file_path": "a.py"}),
        ("apply_patch", {"command": "*** Add File: b.py"}),
    ]
    run_plugin("opencode", opencode_script('await say("on")', history=[*history, prompt]))
    assert last_turn(stand_in) == ("", [])


def test_cline_sends_what_happened_since_the_previous_prompt(stand_in):
    stand_in.install("true")
    files = [
        {"path": "a.py", "start_line": 5, "end_line": 7},
        {"path": "no.py"},
        {"path": "b.py", "end_line": None},
    ]
    messages = [
        *(typed("first"), called("editor", {"path": "old.py"}), said("Old."), typed("second")),
        called("read_files", {"files": files}, output=[{"success": each} for each in (True, False, True)]),
        {**said("[SYSTEM] Go on."), "role": "user"},
        called("run_commands", {"commands": ["ls", {"command": "cat", "args": ["c.py"]}]}),
        called("apply_patch", {"input": PATCH}),
        *(said("Done."), typed("third")),
    ]
    run_plugin("cline", cline_hook("beforeRun", *messages))
    assert last_turn(stand_in) == (
        "Done.",
        [
            ("Read", {"file_path": "a.py", "offset": 5, "limit": 3}),
            ("Read", {"file_path": "b.py"}),
            ("Bash", {"command": "ls"}),
            ("Bash", {"command": "cat c.py"}),
            ("apply_patch", {"command": "*** Add File: b.py"}),
        ],
    )
