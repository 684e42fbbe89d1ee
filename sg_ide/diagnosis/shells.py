"""Turn a launch into the process that its editor would start."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from typing import NamedTuple

from sg_ide.editors.launches import Launch
from sg_ide.editors.machine import DESKTOP_PATH
from sg_ide.errors import SgError

Environment = Mapping[str, str]

_POWERSHELL_OPTIONS = ("-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass")


class Process(NamedTuple):
    # cmd gets its command line as it is, since it does not read quotes as other programs do.
    argv: list[str] | str
    stdin: str
    cwd: str
    env: Environment


def hook_process(launch: Launch, event: str, root: str, env: Environment, scratch: str) -> Process:
    """`scratch` is a folder for the files that a launch needs."""
    way, command = launch
    if not isinstance(command, str):
        if way == "plugin":
            root = env.get("USERPROFILE" if sys.platform == "win32" else "HOME", root)
            env = {**env, "PATH": os.pathsep.join([*os.get_exec_path(env), f"{root}/.local/bin"])}
        return Process([require_program(command[0], env), *command[1:]], event, root, env)
    stdin = "" if way in ("here-document", "PowerShell here-string", "PowerShell pipe") else event
    return Process(_shell_words(launch, command, event, env, scratch), stdin, root, env)


def login_path(env: Environment, timeout: float) -> str:
    """The PATH of a login shell that was started from the desktop, and so inherits nothing from ours."""
    shell = _users_shell(env)
    # A file, since a pipe would stay open for as long as anything that the profile starts.
    with tempfile.TemporaryFile() as output:
        try:
            subprocess.run(
                [shell, "-l", "-i", "-c", "/usr/bin/env"],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                cwd=env.get("HOME"),
                env={**env, "PATH": os.pathsep.join(DESKTOP_PATH)},
                timeout=timeout,
                # An interactive shell would take over our terminal.
                start_new_session=True,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise SgError(f"your login shell did not tell its PATH ({error})") from error
        output.seek(0)
        paths = [line for line in os.fsdecode(output.read()).split("\n") if line.startswith("PATH=")]
    if not paths:
        raise SgError(f"your login shell, {shell}, did not tell its PATH")
    return paths[-1].removeprefix("PATH=")


def find_program(name: str, env: Environment) -> str | None:
    """Like `shutil.which`, but never in the working directory, which may be someone else's repository."""
    folders = [""] if os.path.isabs(name) else filter(os.path.isabs, os.get_exec_path(env))
    suffixes = (".exe", ".cmd", "") if sys.platform == "win32" else ("",)
    paths = (os.path.join(folder, name + suffix) for folder in folders for suffix in suffixes)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def require_program(name: str, env: Environment) -> str:
    if program := find_program(name, env):
        return program
    raise SgError(f"`{name}` was not found")


def _shell_words(launch: Launch, command: str, event: str, env: Environment, scratch: str) -> list[str] | str:
    def saved(name: str, text: str) -> str:
        path = os.path.join(scratch, name)
        with open(path, "w", encoding="utf-8", newline="") as file:
            file.write(text)
        return path

    match launch.way:
        case "sh":
            return ["/bin/sh", "-c", command]
        case "bash":
            return [_bash(env) or require_program("bash", env), "-c", command]
        case "user's shell":
            return [_users_shell(env), "-c", command]
        case "here-document":
            return [_bash(env) or "/bin/sh", "-c", f"{command} <<'CURSOR_HOOK_EOF'\n{event}\nCURSOR_HOOK_EOF"]
        case "shell script":
            return ["/bin/sh", saved("hook", command)]
        case "cmd" | "PowerShell or cmd" if launch.way == "cmd" or not _find_powershell(env):
            return f'"{require_program(env.get("COMSPEC", "cmd"), env)}" /c "{command}"'
        case "Git Bash or PowerShell" if bash := _bash(env):
            return [bash, "-c", command]
        case "PowerShell script":
            return [*_powershell(env), "-File", saved("hook.ps1", command)]
        case "PowerShell here-string":
            command = "@'\n" + event.replace("'", "''") + f"\n'@ | & {command}"
        case "PowerShell pipe":
            path = saved("event.json", event).replace("'", "''")
            command = f"Get-Content -LiteralPath '{path}' -Raw -Encoding UTF8 | & {{ $input | {command} }}"
    return [*_powershell(env), "-Command", command]


def _powershell(env: Environment) -> list[str]:
    return [_find_powershell(env) or require_program("powershell", env), *_POWERSHELL_OPTIONS]


def _find_powershell(env: Environment) -> str | None:
    return find_program("pwsh", env) or find_program("powershell", env)


def _bash(env: Environment) -> str | None:
    """On Windows editors use the one that comes with Git; a `bash` on the PATH there leads into WSL."""
    if sys.platform != "win32":
        return find_program("bash", env)
    git = find_program("git", env)
    return git and find_program(os.path.join(os.path.dirname(os.path.dirname(git)), "bin", "bash"), env)


def _users_shell(env: Environment) -> str:
    if sys.platform == "win32" or env.get("SHELL"):
        return require_program(env.get("SHELL", "sh"), env)
    import pwd

    try:
        return pwd.getpwuid(os.getuid()).pw_shell or "/bin/sh"
    except KeyError:
        # A container may run as a user who has no account.
        return "/bin/sh"
