"""Render the servers of a team policy in an editor's own form."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sg_ide.policy.mcp_servers import REFERENCE, Spec

ServerDialect = Callable[[Spec], dict[str, Any]]


class InexpressibleError(Exception):
    """The editor has no way to say what the policy asks. The message completes "The editor ..."."""


@dataclass(frozen=True)
class JsonDialect:
    # How a variable is referred to, with %s for its name; None where the editor expands none.
    reference: str | None
    stdio: Mapping[str, Any] = field(default_factory=dict)
    http: Mapping[str, Any] = field(default_factory=dict)
    url_key: str = "url"

    def __call__(self, spec: Spec) -> dict[str, Any]:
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
            raise InexpressibleError(f"cannot fill in {match[0]} from the environment")
        return self.reference % match[1]


literal_dialect = JsonDialect(reference=None)
