from collections.abc import Sequence
from pathlib import Path

from sg_ide.editors.editor import Editor, Rules
from sg_ide.editors.entries import ConfigEntry, DenyList, RulesBlock, Servers
from sg_ide.editors.guarding import Guarding, denied_globs, deny_list
from sg_ide.editors.launches import Ways
from sg_ide.editors.machine import Machine
from sg_ide.editors.site import Site
from sg_ide.editors.team_servers import literal_dialect
from sg_ide.memory.guards import Guard

RULES_FILES = (
    ".rules",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
    ".github/copilot-instructions.md",
    "AGENT.md",
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
)


def _config_dir(machine: Machine) -> Path:
    if machine.windows:
        return machine.roaming / "Zed"
    if machine.platform == "darwin":
        return machine.home / ".config" / "zed"
    native, flatpak = machine.xdg_config / "zed", machine.home / ".var/app/dev.zed.Zed/config/zed"
    return flatpak if flatpak.is_dir() and not native.is_dir() else native


def _entries(site: Site) -> list[ConfigEntry]:
    folder = site.place(".zed", _config_dir(site.machine))
    # In an SSH or WSL project the server has to start where the code is. A local project ignores the key.
    own = {**site.server(), **({"remote": True} if site.scope == "project" else {})}
    return [
        Servers(folder / "settings.json", ("context_servers",), own, site.team),
        *([RulesBlock(folder / "AGENTS.md")] if site.scope == "user" else []),
    ]


def _deny_lists(_site: Site, guards: Sequence[Guard]) -> list[DenyList]:
    """It tries a glob on every ending of a path, so one that is tied to the root has no equal."""
    globs = (glob for glob in denied_globs(guards, "read") if glob.startswith("**/"))
    return [deny_list(Path(".zed/settings.json"), ("private_files",), globs)]


EDITOR = Editor(
    name="zed",
    title="Zed",
    # A bare `zed` may be the ZFS daemon.
    programs=("zeditor", "zed-editor"),
    traces=lambda machine: [_config_dir(machine), machine.user_bin / "zed", *machine.applications("Zed")],
    project_traces=(".zed",),
    entries=_entries,
    guarding=Guarding(deny_lists=_deny_lists),
    rules=Rules(chains=(RULES_FILES,), append_to=RULES_FILES, create="AGENTS.md"),
    dialect=literal_dialect,
    approval="Trust the project when Zed asks.",
    user_approval="Open a new thread.",
    has_prompt_hook=False,
    limit="It has no hooks, so the rules send the agent to the tools.",
    server_ways=Ways(posix=("login PATH",), windows=("direct",)),
)
