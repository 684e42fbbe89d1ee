from typing import Any

from sg_ide.editors.editor import Editor, Rules
from sg_ide.editors.entries import ConfigEntry, RulesBlock, Servers
from sg_ide.editors.opencode.checks import GUARDING
from sg_ide.editors.opencode.team import TEAM
from sg_ide.editors.site import Site
from sg_ide.editors.team_servers import JsonDialect
from sg_ide.policy.mcp_servers import Spec

RULES_FILES = ("AGENTS.md", "CLAUDE.md")
_COMMON_FORM = JsonDialect("{env:%s}", http={"type": "remote"})


def _dialect(spec: Spec) -> dict[str, Any]:
    entry = _COMMON_FORM(spec)
    if "url" in entry:
        return entry
    environment = {"environment": entry["env"]} if "env" in entry else {}
    return {"type": "local", "command": [entry["command"], *entry["args"]], **environment}


def _entries(site: Site) -> list[ConfigEntry]:
    config_dir = site.machine.xdg_config / "opencode"
    folder = site.place(".", config_dir)
    chosen = "opencode.jsonc" if (site.root / folder / "opencode.jsonc").is_file() else "opencode.json"
    # A new AGENTS.md would hide Claude's user rules, which OpenCode falls back on.
    user_rules = config_dir / "AGENTS.md"
    return [
        *(
            Servers(folder / name, ("mcp",), _dialect(site.server()), site.team, wanted=name == chosen)
            for name in ("opencode.json", "opencode.jsonc")
        ),
        site.script(site.place(".opencode", config_dir) / "plugins" / "sg.js", "opencode-plugin.js"),
        *([RulesBlock(user_rules, wanted=user_rules.is_file())] if site.scope == "user" else []),
    ]


EDITOR = Editor(
    name="opencode",
    title="OpenCode",
    programs=("opencode",),
    traces=lambda machine: [machine.xdg_config / "opencode", machine.home / ".opencode"],
    project_traces=(".opencode", "opencode.json", "opencode.jsonc"),
    entries=_entries,
    team=TEAM,
    guarding=GUARDING,
    rules=Rules(chains=(RULES_FILES,), append_to=RULES_FILES, create="AGENTS.md"),
    dialect=_dialect,
    approval="Restart it.",
)
