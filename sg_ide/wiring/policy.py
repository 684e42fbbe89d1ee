"""The team's policy in `.sg/config.toml`: read it, check it, and record the editors in it."""

import json
import re
import shlex
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sg_ide.assets import read_asset
from sg_ide.config import CONFIG_PATH, FORMAT_VERSION, Config, read_config
from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import SERVER_NAME
from sg_ide.editors.registry import editor_named, in_order, suggestion
from sg_ide.editors.team_servers import REFERENCE, Spec
from sg_ide.errors import SgError
from sg_ide.masking import mask_secrets
from sg_ide.wiring.text import MalformedError
from sg_ide.wiring.toml import TomlDocument
from sg_ide.wiring.workspace import Workspace

_SECRET_NAME = re.compile(r"(?i)(token|secret|passw(or)?d|api[-_]?key|[-_]key|_pat|authorization|cookie)$")
_SECRET_ARGUMENT = re.compile(r"(?i)(?:token|secret|passw(?:or)?d|api[-_]?key)[= ](?![$-]|$)")


@dataclass(frozen=True)
class Policy:
    editors: list[Editor] = field(default_factory=list)
    servers: Mapping[str, Spec] = field(default_factory=dict)
    # Whether the file has an `editors` list at all.
    lists_editors: bool = False


def load_policy(root: Path) -> Policy:
    """The checked policy; an empty one where there is no file."""
    config = read_config(str(root))
    if isinstance(config.get("version"), int) and config["version"] > FORMAT_VERSION:
        raise SgError(f"{CONFIG_PATH} has format version {config['version']}, which needs a newer sg-ide.")
    problems = list(_schema_problems(config)) or list(_server_problems(config.get("mcp_servers", {})))
    if problems:
        raise SgError("\n".join(f"{CONFIG_PATH}: {problem}" for problem in problems))
    try:
        editors = in_order(map(editor_named, config.get("editors", [])))
    except SgError as error:
        raise SgError(f"{CONFIG_PATH}: {error}") from error
    return Policy(editors, config.get("mcp_servers", {}), "editors" in config)


def record_editors(workspace: Workspace, add: Collection[Editor], remove: Collection[Editor]) -> None:
    """Change the `editors` list. Names that stay keep their spelling and their place."""
    draft = workspace.open(Path(CONFIG_PATH))
    try:
        document = TomlDocument(read_asset("templates/config.toml") if draft.before is None else draft.text)
        listed = document.get(("editors",)) or []
        names = [name for name in listed if editor_named(name) not in remove]
        names += [editor.name for editor in add if editor not in map(editor_named, listed)]
        if names != listed:
            document.put(("editors",), names)
    except MalformedError as error:
        raise SgError(f"{CONFIG_PATH} {error}") from error
    if names != listed:
        draft.text = document.text
        draft.holds.append("team policy")


def describe_server(spec: Spec) -> str:
    """Everything that a server entry has an editor run or send, on one line."""
    if "url" in spec:
        words = [spec["url"], *(f"{name}: {value}" for name, value in spec.get("headers", {}).items())]
        line = shlex.join(words)
    else:
        assignments = [f"{name}={shlex.quote(value)}" for name, value in spec.get("env", {}).items()]
        line = " ".join([*assignments, shlex.join([spec["command"], *spec.get("args", [])])])
    # A line end or a direction mark could otherwise hide part of the command.
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)


def _schema_problems(config: Config) -> Iterator[str]:
    if not config:
        return
    from jsonschema import Draft202012Validator

    validator = Draft202012Validator(json.loads(read_asset("schemas/config.schema.json")))
    for error in validator.iter_errors(config):
        where = ".".join(map(str, error.absolute_path))
        schema: Any = error.schema
        instance: Any = error.instance
        if error.validator == "additionalProperties":
            known = schema["properties"]
            yield from (_unknown_key(where, key, known) for key in instance if key not in known)
        elif error.validator == "enum" and isinstance(instance, str):
            yield _unknown_key(where, instance, schema["enum"])
        elif error.validator == "oneOf":
            yield f"{where} needs either `command` or `url`, and not both."
        else:
            yield f"{where}: {error.message}."


def _unknown_key(table: str, key: str, known: Collection[str]) -> str:
    hint = suggestion(key, known) or f" The keys are: {', '.join(known)}."
    return f"unknown key {key!r}{f' in [{table}]' if table else ''}.{hint}"


def _server_problems(servers: Mapping[str, Spec]) -> Iterator[str]:
    if SERVER_NAME in servers:
        yield f'the server name "{SERVER_NAME}" is our own. Choose another.'
    for name, spec in servers.items():
        values = {
            **{
                f"{table}.{key}": value
                for table in ("env", "headers")
                for key, value in spec.get(table, {}).items()
            },
            "url": spec.get("url", ""),
            "args": " ".join(spec.get("args", [])),
        }
        for key, value in values.items():
            if "${" in REFERENCE.sub("", value):
                yield f"mcp_servers.{name}.{key}: write a reference to a variable as ${{NAME}}."
            elif _is_secret(key, value):
                yield (
                    f"mcp_servers.{name}.{key} looks like a secret, and this file is shared. "
                    "Refer to an environment variable instead, as in ${NAME}."
                )


def _is_secret(key: str, value: str) -> bool:
    if _SECRET_NAME.search(key) and not REFERENCE.search(value):
        return bool(value)
    return mask_secrets(value) != value or bool(_SECRET_ARGUMENT.search(value))
