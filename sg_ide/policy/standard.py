"""The team's standard: what the presets, the root and the packages hold, resolved into one value."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from sg_ide.assets import read_asset
from sg_ide.config import CONFIG_PATH, Config
from sg_ide.errors import SgError
from sg_ide.layers import Layer
from sg_ide.memory.constraints_parser import Constraint
from sg_ide.memory.layer_parse import layer_constraints
from sg_ide.policy.editor_names import suggestion
from sg_ide.policy.load import Policy, checked_servers
from sg_ide.policy.mcp_servers import Spec
from sg_ide.policy.rules import PACKAGE_TEXT, RULES_FOLDER, Rule, is_rule_file, read_rules
from sg_ide.policy.skills import SKILL_FILE, SKILLS_DIR, Files, Skill, SourceFile, parse_skill, skill_folders
from sg_ide.policy.subagents import AGENTS_FOLDER, Subagent, parse_subagent

OWN_SKILL = "sg-ide"
SKILLS_FOLDER = "skills"
_CONFIG_FILE = "config.toml"


class Sources(Protocol):
    def files(self, folder: str) -> Files: ...
    def text(self, path: str, *, allow_conflicts: bool = False) -> str: ...
    def is_copy(self, path: str) -> bool: ...


@dataclass(frozen=True)
class Standard:
    rules: Sequence[Rule] = ()
    skills: Sequence[Skill] = ()
    subagents: Sequence[Subagent] = ()
    servers: Mapping[str, Spec] = field(default_factory=dict)
    # The text of each layer's `rules.md`, for the rules block.
    block_texts: Sequence[str] = ()
    # The confirmed ones.
    constraints: Sequence[Constraint] = ()
    problems: Sequence[SgError] = ()
    # Why the constraints are missing, if they are.
    unreadable: SgError | None = None


def load_standard(policy: Policy, layers: Sequence[Layer], sources: Sources) -> Standard:
    """Only the parts that the policy has us manage."""
    shared = [layer for layer in layers if not layer.package]
    problems: list[SgError] = []
    rules = read_rules(layers if "rules" in policy.manages else (), partial(_rule_texts, sources), problems)
    if problems:
        raise SgError("\n".join(map(str, problems)))
    skills = _skills(policy, shared, sources, problems) if "skills" in policy.manages else []
    subagents = _subagents(shared, sources) if "agents" in policy.manages else []
    servers = _servers(policy, shared, sources) if "servers" in policy.manages else {}
    texts = [sources.text(f"{each.folder}/rules.md") for each in shared if not each.disables("", "rules.md")]
    standard = Standard(rules, skills, subagents, servers, texts, (), problems)
    try:
        for layer in filter(lambda each: each.is_preset, shared):
            problems += _preset_problems(layer, sources)
        constraints = {
            rule.key: rule for layer in layers for rule in _constraints(layer, sources) if rule.confirmed
        }
    except SgError as error:
        return replace(standard, unreadable=error)
    return replace(standard, constraints=list(constraints.values()))


def _constraints(layer: Layer, sources: Sources) -> list[Constraint]:
    return layer_constraints(layer, sources.text(layer.constraints_path, allow_conflicts=True))[0]


def _preset_problems(layer: Layer, sources: Sources) -> Iterator[SgError]:
    config, files = _config_of(layer, sources), sources.files(layer.folder)
    if "extends" in config:
        cause = f"The preset in {layer.folder} extends others, which is not followed."
        yield SgError(cause, f"List them in {CONFIG_PATH} too.", "warning")
    parts = [("constraints", rule.id) for rule in _constraints(layer._replace(disabled=()), sources)]
    parts += [("servers", name) for name in config.get("mcp_servers", ())]
    for kind, _, name in (path.partition("/") for path in files):
        parts.append(
            (kind, name.partition("/")[0] if kind == SKILLS_FOLDER else name.rpartition(".")[0] or kind)
        )
    for name in layer.disabled:
        if not any(layer._replace(disabled=(name,)).disables(*part) for part in parts):
            fix = suggestion(name, (f"{kind}/{each}" if "/" in name else each for kind, each in parts))
            yield SgError(f"`disable` names {name!r}, which {layer.folder} does not have.", fix, "warning")


def _rule_texts(sources: Sources, layer: Layer) -> dict[str, str]:
    texts = _pages(f"{layer.folder}/{RULES_FOLDER}", sources)
    return texts | ({PACKAGE_TEXT: sources.text(f"{layer.folder}/rules.md")} if layer.package else {})


def _pages(folder: str, sources: Sources) -> dict[str, str]:
    return {name: sources.text(f"{folder}/{name}") for name in sources.files(folder) if is_rule_file(name)}


def _skills(
    policy: Policy, layers: Sequence[Layer], sources: Sources, problems: list[SgError]
) -> list[Skill]:
    found: dict[str, tuple[str, Files]] = {}
    if policy.has_own_skill:
        text = read_asset(f"templates/skills/{OWN_SKILL}/{SKILL_FILE}")
        found[OWN_SKILL] = ("sg-ide itself", {SKILL_FILE: SourceFile(text.encode())})
    for layer in layers:
        folder = f"{layer.folder}/{SKILLS_FOLDER}" if layer.is_preset else SKILLS_DIR
        files = {
            name: f for name, f in sources.files(folder).items() if not sources.is_copy(f"{folder}/{name}")
        }
        for name, own in skill_folders(files).items():
            if not layer.disables("skills", name):
                if name in found and not layer.is_preset:
                    problems.append(
                        SgError(f"{folder}/{name} replaces the skill of {found[name][0]}.", "", "info")
                    )
                found[name] = (f"{folder}/{name}", own)
    skills = []
    for name, (source, own) in found.items():
        # A repository may have had this folder long before it had us, so a bad skill stops nothing else.
        try:
            skills.append(parse_skill(name, source, own))
        except SgError as error:
            problems.append(SgError(f"{error.cause} The skill is left out.", error.fix, "warning"))
            continue
        for problem in skills[-1].problems():
            problems.append(SgError(f"Some editors skip the skill {source}: {problem}.", "", "warning"))
    return skills


def _subagents(layers: Sequence[Layer], sources: Sources) -> list[Subagent]:
    def of(layer: Layer) -> Iterator[Subagent]:
        folder = f"{layer.folder}/{AGENTS_FOLDER}"
        for path, text in _pages(folder, sources).items():
            name = path.rpartition(".")[0].replace("/", "-")
            if not layer.disables("agents", name):
                yield parse_subagent(name, f"{folder}/{path}", text)

    return list({each.name.lower(): each for layer in layers for each in of(layer)}.values())


def _servers(policy: Policy, layers: Sequence[Layer], sources: Sources) -> dict[str, Spec]:
    servers: dict[str, Spec] = {}
    for layer in filter(lambda each: each.is_preset, layers):
        given = checked_servers(f"{layer.folder}/{_CONFIG_FILE}", _config_of(layer, sources))
        servers |= {name: spec for name, spec in given.items() if not layer.disables("servers", name)}
    return servers | dict(policy.servers)


def _config_of(layer: Layer, sources: Sources) -> Config:
    path = f"{layer.folder}/{_CONFIG_FILE}"
    try:
        return tomllib.loads(sources.text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SgError(f"{path} is not valid TOML: {error}") from error
