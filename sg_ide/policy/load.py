"""Read the policy, and refuse one that is wrong."""

import hashlib
import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sg_ide.assets import read_asset
from sg_ide.config import CONFIG_PATH, FORMAT_VERSION, Config, read_config
from sg_ide.errors import SgError
from sg_ide.policy.editor_names import EditorName, editor_name, suggestion
from sg_ide.policy.mcp_servers import Spec, server_problems
from sg_ide.policy.versions import UpgradeNeededError, check_requirement


@dataclass(frozen=True)
class Policy:
    editors: Collection[EditorName] = ()
    servers: Mapping[str, Spec] = field(default_factory=dict)
    # Whether the file has an `editors` list at all.
    lists_editors: bool = False

    @property
    def servers_digest(self) -> str:
        text = json.dumps(self.servers, sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16] if self.servers else ""


class PolicyError(SgError):
    """All that is wrong with the file, one problem to a line."""

    def __init__(self, *problems: SgError) -> None:
        self.problems = [SgError(f"{CONFIG_PATH}: {each.cause}", each.fix) for each in problems]
        super().__init__("\n".join(map(str, self.problems)))


def load_policy(root: Path) -> Policy:
    """The checked policy; an empty one where there is no file."""
    config = read_config(str(root))
    if isinstance(config.get("version"), int) and config["version"] > FORMAT_VERSION:
        raise UpgradeNeededError(f"{CONFIG_PATH} has format version {config['version']}, for a newer sg-ide")
    # First, because a newer release's policy has keys that we do not know.
    if "requires" in config:
        check_requirement(config["requires"])
    servers = config.get("mcp_servers", {})
    if problems := list(_schema_problems(config)) or list(server_problems(servers)):
        raise PolicyError(*problems)
    try:
        return Policy(set(map(editor_name, config.get("editors", []))), servers, "editors" in config)
    except SgError as error:
        raise PolicyError(error) from error


def _schema_problems(config: Config) -> Iterator[SgError]:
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
            yield SgError(f"{where} needs either `command` or `url`, and not both.")
        else:
            yield SgError(f"{where}: {error.message}.")


def _unknown_key(table: str, key: str, known: Collection[str]) -> SgError:
    fix = suggestion(key, known) or f"The keys are: {', '.join(known)}."
    return SgError(f"unknown key {key!r}{f' in [{table}]' if table else ''}.", fix)
