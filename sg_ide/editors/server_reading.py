"""From a server as any editor has it, back to the policy's form."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from sg_ide.policy.mcp_servers import REFERENCE, is_secret

_REFERENCES = re.compile(r"\$?\{env:(\w+)\}|\$\{input:([\w-]+)\}")
_WORKSPACE = re.compile(r"\$\{(?:workspaceFolder|workspaceRoot)\}/?")
_URL_KEYS = ("url", "httpUrl", "serverUrl")
_KNOWN_KEYS = (
    *("type", "command", "args", "cwd", "env", "environment", "env_vars", "enabled", "disabled", "source"),
    *(*_URL_KEYS, "headers", "http_headers", "env_http_headers", "bearer_token_env_var"),
)


class ServerReading(NamedTuple):
    spec: dict[str, Any]
    variables: list[str]
    """Those that stand in for a secret that the entry had in full."""
    other_keys: list[str]


def read_server(name: str, entry: Any) -> ServerReading | None:
    """None for an entry of a shape that we do not know."""
    try:
        spec = _portable(_spec_of(entry))
    except (TypeError, AttributeError, ValueError, KeyError):
        return None
    variables = []
    for table in ("env", "headers"):
        for key, value in spec.get(table, {}).items():
            if is_secret(key, value) and not REFERENCE.search(value):
                is_token = key.lower() == "authorization"
                variables.append(
                    key if table == "env" else _variable(f"{name}_{'token' if is_token else key}")
                )
                scheme = re.match(r"(?i)(bearer|basic|token) ", value) if is_token else None
                spec[table][key] = f"{scheme[0] if scheme else ''}${{{variables[-1]}}}"
    return ServerReading(spec, variables, [key for key in entry if key not in _KNOWN_KEYS])


def _spec_of(entry: Mapping[str, Any]) -> dict[str, Any]:
    if url := next((entry[key] for key in _URL_KEYS if key in entry), None):
        headers = {**entry.get("headers", {}), **entry.get("http_headers", {})}
        headers |= {key: f"${{{variable}}}" for key, variable in entry.get("env_http_headers", {}).items()}
        if "bearer_token_env_var" in entry:
            headers["Authorization"] = f"Bearer ${{{entry['bearer_token_env_var']}}}"
        return {"url": url, "headers": headers}
    given = entry["command"]
    if isinstance(given, dict):
        return _spec_of({**given, "command": given["path"]})
    command, *arguments = given if isinstance(given, list) else [given, *(entry.get("args") or [])]
    env = {**(entry.get("env") or {}), **entry.get("environment", {})}
    env |= {variable: f"${{{variable}}}" for variable in entry.get("env_vars", ())}
    cwd = entry.get("cwd") and _WORKSPACE.sub("", entry["cwd"]).removeprefix("./")
    return {"command": command, "args": arguments, "env": env, "cwd": None if cwd == "." else cwd}


def _portable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _portable(item) for key, item in value.items() if item or (item == "" and key != "cwd")}
    if isinstance(value, list):
        return list(map(_portable, value))
    return _REFERENCES.sub(lambda found: f"${{{found[1] or _variable(found[2])}}}", value)


def _variable(text: str) -> str:
    return re.sub(r"^(?=\d)|[^A-Za-z0-9]+", "_", text).upper()
