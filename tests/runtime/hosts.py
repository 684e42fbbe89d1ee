"""Each host's events as it sends them, and the one place where it looks for context."""

import itertools
import json
import os
import time

from sg_ide.runtime.hook import answer
from tests.support.sandbox import check_schema

_ids = itertools.count(1)


class ClaudeCode:
    name = "claude-code"
    prompt_event = "UserPromptSubmit"
    edit_event = "PostToolUse"
    turn_key = "prompt_id"

    def __init__(self, repo, conversation="one"):
        self.repo = repo
        self.conversation = conversation
        self.environ = {}

    def say(self, text):
        return self.send(self.prompt(text))

    def send(self, payload):
        check_schema("hook/event", payload)
        return self.send_bytes(json.dumps(payload).encode())

    def send_bytes(self, raw):
        return self.context(answer(raw, {**os.environ, **self.environ}, time.monotonic()))

    def run(self, payload, *arguments):
        """As `send`, in a process of its own."""
        finished = self.repo.run("hook", *arguments, stdin=json.dumps(payload), env=self.environ)
        assert finished.stderr == ""
        return self.context(finished.stdout)

    def context(self, output):
        if not output:
            return ""
        reply = json.loads(output)
        check_schema("hook/reply", reply)
        return self.accepted(reply)

    def accepted(self, reply):
        return reply["hookSpecificOutput"]["additionalContext"]

    def common(self):
        transcript = f"/home/user/.claude/projects/repo/{self.conversation}.jsonl"
        return {"session_id": self.conversation, "transcript_path": transcript, "cwd": self.repo.root}

    def event(self, name, **fields):
        return {**self.common(), "hook_event_name": name, **fields}

    def prompt(self, text):
        return self.event(self.prompt_event, prompt=text, **{self.turn_key: f"turn-{next(_ids)}"})

    def tool(self, name, arguments, **fields):
        call = {"tool_name": name, "tool_input": arguments, "tool_use_id": f"call-{next(_ids)}"}
        return self.event(self.edit_event, **call, **fields)

    def edit(self, path):
        return self.tool("Edit", {"file_path": str(self.repo.path / path)})

    def start(self, source):
        return self.event("SessionStart", source=source)

    def compaction(self):
        return self.start("compact")


class Codex(ClaudeCode):
    name = "codex"
    turn_key = "turn_id"

    def common(self):
        transcript = f"/home/user/.codex/sessions/rollout-{self.conversation}.jsonl"
        return {**super().common(), "transcript_path": transcript, "model": "m", "permission_mode": "default"}

    def edit(self, path):
        return self.patch(f"*** Update File: {path}\n@@\n-x\n+y")

    def patch(self, body, exit_code=0):
        command = f"*** Begin Patch\n{body}\n*** End Patch\n"
        return self.tool("apply_patch", {"command": command}, tool_response=f"Exit code: {exit_code}\n")


class Cursor(ClaudeCode):
    name = "cursor"
    prompt_event = "beforeSubmitPrompt"
    turn_key = "generation_id"

    def accepted(self, reply):
        return reply["additional_context"]

    def common(self):
        roots = [self.repo.root]
        return {"conversation_id": self.conversation, "cursor_version": "3.20.17", "workspace_roots": roots}

    def edit(self, path):
        return self.event("afterFileEdit", file_path=str(self.repo.path / path), edits=[])

    def compaction(self):
        return self.event("preCompact", trigger="auto")


class Devin(ClaudeCode):
    name = "windsurf"

    def __init__(self, repo, conversation="one"):
        super().__init__(repo, conversation)
        self.environ = {"DEVIN_PROJECT_DIR": repo.root}

    def common(self):
        return {"session_id": self.conversation}


class Gemini(ClaudeCode):
    name = "gemini"
    prompt_event = "BeforeAgent"
    edit_event = "AfterTool"
    turn_key = "timestamp"

    def common(self):
        return {**super().common(), "transcript_path": "/home/user/.gemini/chat.jsonl", "timestamp": "now"}

    def edit(self, path):
        return self.tool("replace", {"file_path": path})


class Copilot(ClaudeCode):
    name = "copilot"
    turn_key = "timestamp"

    def accepted(self, reply):
        return reply["additionalContext"]

    def common(self):
        return {"session_id": self.conversation, "cwd": self.repo.root, "timestamp": "now"}

    def edit(self, path):
        return self.tool("edit", json.dumps({"path": path}))

    def compaction(self):
        return self.event("PreCompact")


class ClinePlugin(ClaudeCode):
    name = "cline-cli"

    def common(self):
        return {"host": self.name, "session_id": self.conversation, "cwd": self.repo.root}

    def prompt(self, text):
        return self.event(self.prompt_event, prompt=text)


class OpenCode(ClinePlugin):
    name = "opencode"


class Cline(ClaudeCode):
    name = "cline"

    def accepted(self, reply):
        return reply["contextModification"]

    def event(self, name, **fields):
        common = {"taskId": self.conversation, "workspaceRoots": [self.repo.root]}
        return {**common, "timestamp": f"time-{next(_ids)}", "hookName": name, **fields}

    def prompt(self, text):
        return self.event("UserPromptSubmit", userPromptSubmit={"prompt": f"<user_input>{text}</user_input>"})

    def edit(self, path):
        call = {"toolName": "replace_in_file", "parameters": {"path": path}, "success": True}
        return self.event("PostToolUse", postToolUse=call)

    def compaction(self):
        return self.event("PreCompact")


class Antigravity(ClaudeCode):
    """It keeps context for one model call, so nothing is ever held back as already sent."""

    name = "antigravity"

    def accepted(self, reply):
        return reply["injectSteps"][0]["ephemeralMessage"]

    def prompt(self, text):
        return self.step(type="USER_INPUT", content=f"<USER_REQUEST>\n{text}\n</USER_REQUEST>")

    def edit(self, path):
        call = {"name": "replace_file_content", "args": {"TargetFile": f'"{self.repo.path / path}"'}}
        return self.step(type="PLANNER_RESPONSE", source="MODEL", tool_calls=[call])

    def step(self, **fields):
        transcript = self.repo.path.parent / f"{self.conversation}.jsonl"
        with transcript.open("a", encoding="utf-8") as file:
            print(json.dumps({"step_index": next(_ids), **fields}), file=file)
        folders = [self.repo.root]
        return {
            "conversationId": self.conversation,
            "transcriptPath": str(transcript),
            "workspacePaths": folders,
        }


KEEPING_HOSTS = (ClaudeCode, Codex, Cursor, Devin, Gemini, Copilot, ClinePlugin, OpenCode, Cline)
HOSTS = (*KEEPING_HOSTS, Antigravity)
