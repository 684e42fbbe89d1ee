"""Whether a tool may run. This is on the path of every guarded tool call, and loads only what it needs."""

import os
from collections.abc import Iterable, Iterator, Sequence

from sg_ide.editors.events import Event, text_at
from sg_ide.editors.tool_calls import patched_files
from sg_ide.editors.tool_requests import ToolRequest, tool_request
from sg_ide.memory.guards import BEFORE_TOOL, Guard
from sg_ide.memory.in_force import guards_in_force
from sg_ide.multi_root import on_disk, path_from
from sg_ide.repo import path_inside
from sg_ide.spelling import real_path

MAX_MATCHES_OF_WORD = 200
MAX_RULE_CHARS = 2_000

Offence = tuple[Guard, str]
"""With the path that it forbids here, unless it is on a command."""


def refusal(root: str, event: Event) -> str:
    """The reason to refuse the call, or nothing."""
    request = tool_request(text_at(event.payload, "tool_name"), event.payload.get("tool_input"))
    folder = os.path.join(event.folders[0], request.folder)
    words = (".", *request.reads, *request.edits, *request.command.split()[:MAX_MATCHES_OF_WORD])
    paths = (
        path
        for word in words
        if word == "." or "/" in word or "\\" in word
        for path in _names_of(root, folder, word)
    )
    guards = [guard for guard in guards_in_force(root, paths) if guard.kind in BEFORE_TOOL]
    offence = next(_offences(root, folder, request, guards), None) if guards else None
    if offence is None:
        return ""
    from sg_ide.editors.standing import standpoint_of
    from sg_ide.masking import mask_secrets
    from sg_ide.quoting import single_line

    guard, path = offence
    subject = f"{guard.kind}ing {standpoint_of(root, event).path(path)}" if path else guard.forbids
    return (
        f"Refused by a team constraint: {mask_secrets(guard.text)[:MAX_RULE_CHARS]}\n"
        f"It forbids {single_line(mask_secrets(subject), 300)}. Do not look for another way to do that; "
        "if the task needs it, tell the user."
    )


def _offences(root: str, folder: str, request: ToolRequest, guards: Sequence[Guard]) -> Iterator[Offence]:
    yield from _on_files(root, folder, guards, "edit", request.edits)
    # An edit's result quotes the lines around it.
    yield from _on_files(root, folder, guards, "read", request.reads + request.edits)
    if request.command:
        yield from _in_command(root, folder, guards, request)


def _in_command(root: str, folder: str, guards: Sequence[Guard], request: ToolRequest) -> Iterator[Offence]:
    from sg_ide.checks.shell.file_access import files_read, files_written
    from sg_ide.checks.shell.options import is_command
    from sg_ide.checks.shell.programs import invocations

    commands = [(guard, invocations(guard.value)[0]) for guard in guards if guard.kind == "command"]
    escapes = ["`"] if request.is_powershell else ["\\"]
    # On Windows a tool called Bash may well run PowerShell.
    escapes += ["`"] * (os.name == "nt" and "`" not in request.command)
    for invocation in (each for escape in escapes for each in invocations(request.command, escape)):
        here = os.path.join(folder, invocation.folder)
        for guard, forbidden in commands:
            if is_command(invocation, forbidden):
                words = (".", *invocation.arguments) if guard.globs else ()
                if guard.covers(*(path for word in words for path in _names_of(root, here, word))):
                    yield guard, ""
        written = files_written(invocation)
        if invocation.program == "apply_patch":
            texts = (*invocation.arguments, *(text for _, text in invocation.redirects))
            written += patched_files("\n".join(texts))
        yield from _on_files(root, here, guards, "edit", _expanded(here, written))
        yield from _on_files(root, here, guards, "read", _expanded(here, files_read(invocation)))


def _on_files(
    root: str, folder: str, guards: Sequence[Guard], kind: str, words: Iterable[str]
) -> Iterator[Offence]:
    guards = [guard for guard in guards if guard.kind == kind]
    for word in words if guards else ():
        for path in _names_of(root, folder, word):
            for guard in guards:
                # A word that names no file may be anything, and reading it gives nothing away.
                if guard.covers(path) and (kind == "edit" or os.path.exists(on_disk(root, path))):
                    yield guard, path


def _names_of(root: str, folder: str, word: str) -> list[str]:
    """From the root: the file that a word leads to, and the link through which it does."""
    if "\0" in folder + word:
        return []
    word = os.path.expanduser(word.removeprefix("$PWD/").removeprefix("${PWD}/"))
    real = path_inside(root, folder, word, must_exist=False)
    named = os.path.normpath(os.path.join(real_path(folder), word))
    return list(dict.fromkeys(filter(None, (real, path_from(root, named)))))


def _expanded(folder: str, words: list[str]) -> Iterator[str]:
    for word in words:
        yield word
        if ("*" in word or "?" in word) and "\0" not in folder + word:
            from glob import iglob
            from itertools import islice

            yield from islice(iglob(word, root_dir=folder), MAX_MATCHES_OF_WORD)
