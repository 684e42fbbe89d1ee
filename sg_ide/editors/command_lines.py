"""The commands that we write, and how to recognise those that any release of ours wrote."""

import json
import re
import shlex
from collections.abc import Sequence
from typing import Any

from sg_ide.editors.machine import DESKTOP_PATH, PROGRAM, Machine

# Editors key their approvals on these strings, and Cursor merges only identical ones, so change none.
# Codex has a second key for Windows, and so keeps the string that its users have already trusted.
POSIX_HOOK = 'PATH="$PATH:$HOME/.local/bin" sg-ide hook 2>/dev/null || true'
# One line for both POSIX shells and PowerShell; docs/editors.md takes it apart.
_EITHER_SHELL = (
    r"set sg_event; set x \''; trap {{exit 0}}; $sg_ide={program}; "
    "if ($sg_event) {{$OutputEncoding=[Text.Encoding]::UTF8; $sg_event | & $sg_ide {arguments}}} "
    r"else {{& $sg_ide {arguments}}}; exit 0; '\'; eval {posix} 2>/dev/null"
)
_FOUND_BY_POWERSHELL = "(gcm sg-ide,~/.local/bin/sg-ide.exe -Type Application -ea Ignore)[0]"
PORTABLE_HOOK = _EITHER_SHELL.format(
    program=_FOUND_BY_POWERSHELL,
    arguments="hook",
    # Gemini CLI would paste the text of a plain `$PATH` into the command.
    posix="'PATH=${PATH-}:~/.local/bin sg-ide hook || true'",
)
# For PowerShell or cmd, which takes all before the `&` for a value to set. With that variable, it does not
# look for programs in the working directory.
_POWERSHELL_OR_CMD = (
    "set NoDefaultCurrentDirectoryInExePath=1; trap {{exit 0}}; . {program} {arguments}; exit 0 "
    "# & {cmd} 2>nul & exit 0"
)
WINDOWS_HOOK = _POWERSHELL_OR_CMD.format(
    program=_FOUND_BY_POWERSHELL,
    arguments="hook",
    cmd=r'sg-ide hook 2>nul || "%USERPROFILE%\.local\bin\sg-ide.exe" hook',
)
# For a POSIX shell or cmd. In cmd the first command fails, and the second one runs.
SH_OR_CMD_HOOK = "eval 'PATH=${PATH-}:~/.local/bin sg-ide hook; true' 2>/dev/null || sg-ide hook || exit 0"

_POSIX_HALF = re.compile(r"""set sg_event; set x \\''[^']*'\\'; eval ((?:'[^']*'|".")+) 2>/dev/null""")
_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\\ |[^\s'"])+""")
_HOOK_WRAPPING = re.compile(
    r"""^(?:PATH=(?:"[^"]*"|\S+) |& )| 2>(?:/dev/null|\$null)| \|\| true$|; exit 0$"""
)
_SHELL_OPERATOR = re.compile(r"[;&|<>`\n]|\$\(")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")


def hook_finds_program(machine: Machine) -> bool:
    """Whether the portable hook finds `sg-ide` whatever the editor's PATH is."""
    return machine.find_program(PROGRAM, [*DESKTOP_PATH, machine.user_bin]) is not None


def hook_by_path(command: Sequence[str]) -> str:
    """The portable hook's equal for one installation's `command`."""
    # Git Bash and PowerShell both take forward slashes.
    program = command[0].replace("\\", "/") if re.match(r"[A-Za-z]:\\", command[0]) else command[0]
    arguments = [*command[1:], "hook"]
    # A single quote would end the word in which a POSIX shell skips PowerShell's half.
    quoted = _powershell_string(program).replace("'", "$([char]39)")
    posix = shlex.quote(f"{shlex.join([program, *arguments])} || true")
    # PowerShell parses this half too, and ends a string at a typographic apostrophe.
    posix = re.sub("([‘’‚‛])", r"""'"\1"'""", posix)
    return _EITHER_SHELL.format(program=quoted, arguments=" ".join(arguments), posix=posix)


def windows_hook_by_path(command: Sequence[str]) -> str:
    """`WINDOWS_HOOK`'s equal for one installation's `command`."""
    arguments = " ".join([*command[1:], "hook"])
    return _POWERSHELL_OR_CMD.format(
        program=_powershell_string(command[0]), arguments=arguments, cmd=f'"{command[0]}" {arguments}'
    )


def with_program(script: str, suffix: str, program: str) -> str:
    """An installed script with `program` in place of the command's bare name."""
    quoted = {".js": json.dumps(program), ".ps1": _powershell_word(program)}.get(suffix, shlex.quote(program))
    return script.replace(f'"{PROGRAM}"', quoted, 1)


def program_in_plugin(script: str) -> str:
    program: str = json.loads(script.partition("const PROGRAM = ")[2].partition(";\n")[0])
    return program


def runs_our_hook(handler: Any) -> bool:
    """Whether a hook handler calls `sg-ide hook` and nothing else. A user's own wrapper stays theirs."""
    if not isinstance(handler, dict) or not isinstance(handler.get("command"), str):
        return False
    if handler.get("args"):
        return _runs(_words_of(handler), "hook")
    command = handler["command"].strip()
    if command == SH_OR_CMD_HOOK:
        return True
    if half := _POSIX_HALF.fullmatch(command):
        command = shlex.split(half[1])[0]
    command = _HOOK_WRAPPING.sub("", command)
    if _SHELL_OPERATOR.search(_QUOTED.sub("", command)):
        return False
    return _runs([re.sub("['\"]", "", word) for word in _WORD.findall(command)], "hook")


def runs_our_server(entry: Any, subcommand: str = "serve") -> bool:
    if not isinstance(entry, dict):
        return False
    return _runs(_words_of(entry), subcommand) or runs_our_server(entry.get("transport"), subcommand)


def _words_of(entry: dict[str, Any]) -> list[str]:
    parts = [entry.get("command"), entry.get("args")]
    words = [word for part in parts for word in (part if isinstance(part, list) else [part])]
    return [word for word in words if isinstance(word, str)]


def _runs(words: list[str], subcommand: str) -> bool:
    if subcommand not in words:
        return False
    launcher = words[: words.index(subcommand)]
    if len(launcher) == 1:
        return re.split(r"[\\/]", launcher[0])[-1].lower() in (PROGRAM, f"{PROGRAM}.exe")
    return launcher[1:] in (["-m", "sg_ide"], ["-P", "-m", "sg_ide"])


def _powershell_word(word: str) -> str:
    # PowerShell also ends a string at a typographic apostrophe.
    return "'" + re.sub("(['‘’‚‛])", r"\1\1", word) + "'"


def _powershell_string(text: str) -> str:
    """In double quotes, which cmd respects too."""
    return '"' + re.sub('([`$"“”„])', r"`\1", text) + '"'
