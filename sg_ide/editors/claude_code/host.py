"""Claude Code's hook. It also stands in for a host that shows no sign of its own."""

import contextlib
import os
from collections.abc import Mapping

from sg_ide.editors.events import Host, Payload, listed, text_at, value_at
from sg_ide.errors import SgError
from sg_ide.repo import read_document


def _has_sent(payload: Payload, _environ: Mapping[str, str]) -> bool:
    return "/.claude/projects/" in text_at(payload, "transcript_path").replace("\\", "/")


def _further_folders(project: str) -> list[str]:
    """Those of `additionalDirectories`. What `--add-dir` opens leaves no trace that a hook could read."""
    folders = []
    for name in ("settings.json", "settings.local.json"):
        # `doctor` reports settings that cannot be read.
        with contextlib.suppress(SgError, OSError, ValueError, RecursionError):
            text = read_document(project, f".claude/{name}") or ""
            if "additionalDirectories" in text:
                from sg_ide.index.loose_json import parse_loose_json

                folders += listed(value_at(parse_loose_json(text), "permissions", "additionalDirectories"))
    paths = (os.path.join(project, os.path.expanduser(each)) for each in folders if isinstance(each, str))
    return list(filter(os.path.isdir, paths))


HOSTS = [
    Host(
        "claude-code",
        _has_sent,
        further_folders=_further_folders,
        names_subagents=True,
        transcript_module="sg_ide.editors.claude_code.transcript",
        shows_message=True,
        delegating_tools=("Agent", "Task"),
        # It was seen to attach 60 KB, and not 145 KB.
        attached_bytes=100_000,
        command_files=(".claude/commands/{}.md", ".claude/skills/{}/SKILL.md"),
    )
]
