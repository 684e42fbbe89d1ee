"""Hosts that keep a transcript, in the forms that Claude Code 2.1.358 and Codex 0.177.3 write."""

import itertools
import json

from tests.runtime.hosts import ClaudeCode, Codex

_ids = itertools.count(1)


class Recorded:
    """`say` sends a prompt and then records it, as the hosts do. The rest record the agent's work."""

    def common(self):
        return {**super().common(), "transcript_path": str(self.transcript)}

    def append(self, record):
        self.transcript.parent.mkdir(parents=True, exist_ok=True)
        with self.transcript.open("a", encoding="utf-8") as file:
            print(json.dumps(record), file=file)

    def say(self, text):
        context = super().say(text)
        self.record_prompt(text)
        return context

    def turn(self, prompt, answer="Done.", reads=(), edits=()):
        context = self.say(prompt)
        for path in reads:
            self.reads(path)
        for path in edits:
            self.edits(path)
        self.answers(answer)
        return context


class RecordedClaude(Recorded, ClaudeCode):
    leaf = None
    prompt_source = "sdk"

    @property
    def transcript(self):
        return self.repo.path.parent / "home/.claude/projects/repo" / f"{self.conversation}.jsonl"

    def link(self, kind, content, **fields):
        parent, self.leaf = self.leaf, f"uuid-{next(_ids)}"
        self.append(
            {"parentUuid": parent, "uuid": self.leaf, "type": kind, "message": {"content": content}, **fields}
        )

    def record_prompt(self, text):
        self.link("user", text, promptSource=self.prompt_source)

    def answers(self, text):
        self.link("assistant", [{"type": "text", "text": text}])

    def calls(self, name, arguments, output=""):
        call = f"toolu_{next(_ids)}"
        self.link("assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}])
        self.link("user", [{"type": "tool_result", "tool_use_id": call, "content": output}])

    def reads(self, path, first=None, last=None):
        lines = {"offset": first, "limit": last - first + 1} if first else {}
        self.calls("Read", {"file_path": str(self.repo.path / path), **lines})

    def edits(self, path):
        self.calls("Edit", {"file_path": str(self.repo.path / path), "old_string": "a", "new_string": "b"})
        self.send(self.edit(path))

    def runs(self, command, output=""):
        self.calls("Bash", {"command": command}, output)

    def compacts(self):
        restored = self.send(self.compaction())
        self.append({"parentUuid": None, "type": "system", "subtype": "compact_boundary"})
        return restored


class RecordedCodex(Recorded, Codex):
    @property
    def transcript(self):
        return self.repo.path.parent / "home/.codex/sessions" / f"rollout-{self.conversation}.jsonl"

    def message(self, role, text):
        self.append({"type": "response_item", "payload": {"role": role, "content": [{"text": text}]}})

    def item(self, **item):
        self.append({"type": "event_msg", "payload": {"type": "item_completed", "item": item}})

    def record_prompt(self, text):
        self.message("user", text)

    def answers(self, text):
        self.message("assistant", text)

    def reads(self, path, first=None, last=None):
        command = f"nl -ba {path} | sed -n '{first},{last}p'" if first else f"cat {path}"
        self.runs(command, parsed_cmd=[{"type": "read", "cmd": command, "path": path}])

    def edits(self, path):
        self.item(type="FileChange", changes={str(self.repo.path / path): {}}, status="completed")
        self.send(self.edit(path))

    def runs(self, command, output="", **fields):
        shell, folder = ["/bin/bash", "-lc", command], f"file://{self.repo.root}"
        self.item(type="CommandExecution", command=shell, cwd=folder, aggregated_output=output, **fields)

    def compacts(self):
        self.append({"type": "compacted", "payload": {}})
        return self.send(self.compaction())
