"""The team's MCP servers, as the policy states them."""

import re
import shlex
from collections.abc import Collection, Iterator, Mapping
from pathlib import PureWindowsPath
from typing import Any

from sg_ide.errors import SgError
from sg_ide.masking import mask_secrets
from sg_ide.policy.editor_names import EDITOR_NAMES, editor_name

SERVER_NAME = "sg"
REFERENCE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_SECRET_NAME = re.compile(r"(?i)(token|secret|passw(or)?d|api[-_]?key|[-_]key|_pat|authorization|cookie)$")
_SECRET_ARGUMENT = re.compile(r"(?i)(?:token|secret|passw(?:or)?d|api[-_]?key)[= ](?![$-]|$)")

Spec = Mapping[str, Any]


def describe_server(spec: Spec) -> str:
    """Everything that a server entry has an editor run or send, on one line."""
    if "url" in spec:
        words = [spec["url"], *(f"{name}: {value}" for name, value in spec.get("headers", {}).items())]
        line = shlex.join(words)
    else:
        assignments = [f"{name}={shlex.quote(value)}" for name, value in spec.get("env", {}).items()]
        line = " ".join([*assignments, shlex.join([spec["command"], *spec.get("args", [])])])
        line = f"cd {shlex.quote(spec['cwd'])} && {line}" if "cwd" in spec else line
    return shown(line)


def shown(line: str) -> str:
    """A line end or a direction mark could otherwise hide part of a command."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)


def server_problems(servers: Mapping[str, Spec]) -> Iterator[SgError]:
    if SERVER_NAME in servers:
        yield SgError(f'the server name "{SERVER_NAME}" is our own.', "Choose another.")
    for name, spec in servers.items():
        yield from _place_problems(f"mcp_servers.{name}", spec)
        values = {
            f"{table}.{key}": spec[table][key] for table in ("env", "headers") for key in spec.get(table, ())
        }
        values |= {"url": spec.get("url", ""), "args": " ".join(spec.get("args", []))}
        for key, value in values.items():
            where = f"mcp_servers.{name}.{key}"
            if "${" in REFERENCE.sub("", value):
                yield SgError(f"{where}: write a reference to a variable as ${{NAME}}.")
            elif is_secret(key, value):
                fix = "Refer to an environment variable instead, as in ${NAME}."
                yield SgError(f"{where} looks like a secret, and this file is shared.", fix)


def editors_for(spec: Spec) -> Collection[str]:
    return [editor_name(name) for name in spec["editors"]] if "editors" in spec else EDITOR_NAMES


def _place_problems(where: str, spec: Spec) -> Iterator[SgError]:
    folder = PureWindowsPath(spec.get("cwd", "."))
    if folder.anchor or ".." in folder.parts or str(folder).startswith(("~", "$")):
        yield SgError(
            f"{where}.cwd is not a folder of this repository.", "Write it from the repository's root."
        )
    try:
        editors_for(spec)
    except SgError as error:
        yield SgError(f"{where}.editors: {error.cause}", error.fix)


def is_secret(key: str, value: str) -> bool:
    if _SECRET_NAME.search(key) and not REFERENCE.search(value):
        return bool(value)
    return mask_secrets(value) != value or bool(_SECRET_ARGUMENT.search(value))
