"""Summarise what an editor has been given, for the checks that follow and for the closing line."""

from sg_ide.editors.commands import PORTABLE_HOOK
from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import Entry, Hooks, Script, Servers
from sg_ide.editors.site import Scope
from sg_ide.wiring.plan import Setup


def setup_of(editor: Editor, entries: list[Entry], scope: Scope) -> Setup:
    servers = [entry.own for entry in entries if isinstance(entry, Servers)]
    commands = [entry.handler["command"] for entry in entries if isinstance(entry, Hooks)]
    # A script in a repository could have been edited, so what it calls stands in for it.
    if any(isinstance(entry, Script) for entry in entries):
        commands.append(PORTABLE_HOOK)
    server = None
    if servers:
        command = servers[0]["command"]
        server = tuple(command) if isinstance(command, list) else (command, *servers[0]["args"])
    approval = editor.user_approval if scope == "user" else editor.approval
    return Setup(editor, server, _runnable(commands[-1]) if commands else None, bool(commands), approval)


def _runnable(command: str) -> str | tuple[str, ...]:
    return ("powershell", "-NoProfile", "-Command", command) if command.startswith("& ") else command
