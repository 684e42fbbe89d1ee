"""Render the servers of a team policy in an editor's own form."""

import contextlib
import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sg_ide.editors.machine import PROGRAM
from sg_ide.policy.mcp_servers import REFERENCE, Spec

ServerDialect = Callable[[Spec], dict[str, Any]]


class InexpressibleError(Exception):
    """The editor has no way to say what the policy asks."""


@dataclass(frozen=True)
class JsonDialect:
    # How a variable is referred to, with %s for its name; None where the editor expands none.
    reference: str | None
    stdio: Mapping[str, Any] = field(default_factory=dict)
    http: Mapping[str, Any] = field(default_factory=dict)
    url_key: str = "url"
    # How a folder of the repository is named as `cwd`; None where the editor cannot start a server in one.
    folder: str | None = None

    def __call__(self, spec: Spec) -> dict[str, Any]:
        if "cwd" in spec:
            if self.folder is None:
                raise InexpressibleError
            return self({key: spec[key] for key in spec if key != "cwd"}) | {"cwd": self.folder % spec["cwd"]}
        if "url" in spec:
            entry = {**self.http, self.url_key: spec["url"], "headers": spec.get("headers")}
        else:
            arguments = spec.get("args", [])
            entry = {**self.stdio, "command": spec["command"], "args": arguments, "env": spec.get("env")}
        return {key: self._translate(value) for key, value in entry.items() if value not in (None, {})}

    def _translate(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._translate(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._translate(item) for item in value]
        return REFERENCE.sub(self._refer, value)

    def _refer(self, match: re.Match[str]) -> str:
        if self.reference is None:
            raise InexpressibleError
        return self.reference % match[1]


literal_dialect = JsonDialect(reference=None)

# Cline's CLI would put the text "${env:NAME}" over a variable that it passes on, so this is another name.
RELAY_PREFIX = "SG_IDE_RELAYED_"


def in_dialect(dialect: ServerDialect, spec: Spec) -> dict[str, Any]:
    """Through `sg-ide launch` where the editor cannot say it."""
    launched = {"command": PROGRAM, "args": launch_arguments(spec)}
    # Some editors pass on only the variables that an entry names.
    for each in (spec, {**launched, "env": {name: f"${{{name}}}" for name in _variables(spec)}}):
        with contextlib.suppress(InexpressibleError):
            return dialect(each)
    return dialect(launched)


def for_all_projects(spec: Spec, root: Path, program: Sequence[str]) -> dict[str, Any]:
    """For a user's settings. It does not start in the open project, whose files could stand in for it."""
    words = [spec.get("command", ""), *spec.get("args", [])]
    is_tied = "cwd" in spec or any(
        word and not os.path.isabs(word) and os.path.exists(root / word) for word in words
    )
    folder = {} if "url" in spec else {"cwd": str(root / spec.get("cwd", "")) if is_tied else "~"}
    env = {RELAY_PREFIX + name: f"${{env:{name}}}" for name in _variables(spec)}
    entry = {"command": program[0], "args": [*program[1:], *launch_arguments({**spec, **folder})]}
    return entry | ({"env": env} if env else {})


def launch_arguments(spec: Spec) -> list[str]:
    """The whole server is in them, so what a user has approved cannot change with the repository."""
    words = [f"--env={name}={value}" for name, value in spec.get("env", {}).items()]
    words += [f"--header={name}={value}" for name, value in spec.get("headers", {}).items()]
    words += [f"--{key}={spec[key]}" for key in ("cwd", "url") if key in spec]
    words += ["--", spec["command"], *spec.get("args", [])] if "command" in spec else []
    # Without the dollar sign, no editor or shell on the way takes a reference for its own.
    return [
        "launch",
        *(f"--var={name}" for name in _variables(spec)),
        *(REFERENCE.sub(r"{\1}", w) for w in words),
    ]


def _variables(spec: Spec) -> list[str]:
    return sorted(set(REFERENCE.findall(json.dumps(spec))))
