"""Read the policy, and refuse one that is wrong."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sg_ide.assets import read_asset
from sg_ide.config import CONFIG_PATH, FORMAT_VERSION, Config, read_config
from sg_ide.errors import SgError
from sg_ide.layers import preset_name
from sg_ide.masking import mask_secrets
from sg_ide.policy.editor_names import EditorName, editor_name, suggestion
from sg_ide.policy.mcp_servers import Spec, server_problems
from sg_ide.policy.versions import UpgradeNeededError, check_requirement

PARTS = ("servers", "rules", "skills", "agents", "deny")


@dataclass(frozen=True)
class Policy:
    editors: Collection[EditorName] = ()
    servers: Mapping[str, Spec] = field(default_factory=dict)
    # Whether the file has an `editors` list at all.
    lists_editors: bool = False
    # The parts of the editors' files that no other tool owns.
    manages: Collection[str] = PARTS
    # The `[[extends]]` tables.
    presets: Sequence[Mapping[str, Any]] = ()
    has_own_skill: bool = False
    # False where it stands in for a policy that could not be read.
    is_known: bool = True

    @property
    def servers_digest(self) -> str:
        text = json.dumps(self.servers, sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16] if self.servers else ""


class PolicyError(SgError):
    """All that is wrong with the file, one problem to a line."""

    def __init__(self, *problems: SgError, path: str = CONFIG_PATH) -> None:
        self.problems = [SgError(f"{path}: {each.cause}", each.fix) for each in problems]
        super().__init__("\n".join(map(str, self.problems)))


def load_policy(root: Path) -> Policy:
    """The checked policy; an empty one where there is no file."""
    config = read_config(str(root))
    _check(CONFIG_PATH, config)
    presets = config.get("extends", [])
    names, urls = list(map(preset_name, presets)), [each["git"] for each in presets]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise PolicyError(SgError(f"two presets have the name {twice!r}.", "Give one another `name`."))
    if any(re.match(r"-|\w+::|\w+://[^/@]*:[^/@]*@", git) or mask_secrets(git) != git for git in urls):
        cause = "extends.git must be a plain URL or path, with no password or token, as this file is shared."
        raise PolicyError(SgError(cause, "Git's own credentials are used."))
    try:
        editors = set(map(editor_name, config.get("editors", [])))
    except SgError as error:
        raise PolicyError(error) from error
    servers, manages = config.get("mcp_servers", {}), config.get("manage", PARTS)
    return Policy(editors, servers, "editors" in config, manages, presets, config.get("builtin_skill", False))


def checked_servers(path: str, config: Config) -> Mapping[str, Spec]:
    """The servers of another config, such as a preset's, checked as strictly as our own."""
    _check(path, config)
    servers: Mapping[str, Spec] = config.get("mcp_servers", {})
    return servers


def _check(path: str, config: Config) -> None:
    if isinstance(config.get("version"), int) and config["version"] > FORMAT_VERSION:
        raise UpgradeNeededError(f"{path} has format version {config['version']}, for a newer sg-ide")
    # First, because a newer release's policy has keys that we do not know.
    if "requires" in config:
        check_requirement(config["requires"], path)
    if problems := list(_schema_problems(config)) or list(server_problems(config.get("mcp_servers", {}))):
        raise PolicyError(*problems, path=path)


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
            yield _unknown_key(where.rstrip(".0123456789"), instance, schema["enum"])
        elif error.validator == "oneOf":
            yield SgError(f"{where} needs either `command` or `url`, and not both.")
        else:
            yield SgError(f"{where}: {error.message}.")


def _unknown_key(table: str, key: str, known: Collection[str]) -> SgError:
    fix = suggestion(key, known) or f"The keys are: {', '.join(known)}."
    return SgError(f"unknown key {key!r}{f' in [{table}]' if table else ''}.", fix)
