from collections.abc import Iterator
from pathlib import Path

from sg_ide.editors.cline.documents import documents_folder
from sg_ide.editors.cline.team import TEAM
from sg_ide.editors.editor import Editor, Rules
from sg_ide.editors.entries import ConfigEntry, OwnedFile, RulesBlock, Servers
from sg_ide.editors.guarding import Guarding
from sg_ide.editors.machine import Machine
from sg_ide.editors.site import Site

EVENTS = ("UserPromptSubmit", "PostToolUse", "PreCompact")


def _home(machine: Machine) -> Path:
    return machine.folder("CLINE_DIR", machine.home / ".cline")


def _usual_documents(machine: Machine) -> Path:
    return machine.home / "Documents" / "Cline"


def _documents(machine: Machine) -> list[Path]:
    """The extension reads the folder that the system names, and the CLI the usual one."""
    return list(dict.fromkeys([_usual_documents(machine), documents_folder(machine) / "Cline"]))


def _extension(machine: Machine) -> Path:
    return machine.vscode_user / "globalStorage" / "saoudrizwan.claude-dev"


def _servers(site: Site) -> Iterator[Servers]:
    """Cline has servers at user level only. An older extension keeps them in its own storage."""
    machine, name = site.machine, Path("settings", "cline_mcp_settings.json")
    data = machine.folder("CLINE_DATA_DIR", _home(machine) / "data")
    current, legacy = machine.folder("CLINE_MCP_SETTINGS_PATH", data / name), _extension(machine) / name
    for path in (current, legacy) if legacy.is_file() else (current,):
        yield Servers(
            path, ("mcpServers",), site.server(absolute=True), takes_team_at_home=True, rejects=("comments",)
        )


def _scripts(site: Site, event: str) -> Iterator[OwnedFile]:
    """A folder holds one script per event, so ours moves to the user's folder where that place is taken."""
    # The shell script is shared with teammates whatever this machine runs.
    for name, asset in ((event, "cline-hook.sh"), (f"{event}.ps1", "cline-hook.ps1")):
        for_windows = asset.endswith(".ps1")
        runs_here = for_windows == site.machine.windows
        in_repository = Path(".clinerules", "hooks", name)
        if site.scope != "user" and not site.has(".clinerules") and not site.is_taken(in_repository):
            shared = site.scope == "project" and not for_windows
            yield site.script(in_repository, asset, private=for_windows, wanted=runs_here or shared)
        elif runs_here:
            for documents in _documents(site.machine):
                yield site.script(documents / "Hooks" / name, asset)


def _entries(site: Site) -> list[ConfigEntry]:
    folder = site.place(".cline", _home(site.machine))
    for_rules = _documents(site.machine) if site.scope == "user" else []
    return [
        *_servers(site),
        *(script for event in EVENTS for script in _scripts(site, event)),
        site.script(folder / "plugins" / "sg.js", "cline-plugin.js"),
        *(RulesBlock(documents / "Rules" / "sg-ide.md") for documents in for_rules),
    ]


EDITOR = Editor(
    name="cline",
    title="Cline",
    programs=("cline",),
    traces=lambda machine: [_home(machine), _usual_documents(machine), _extension(machine)],
    project_traces=(".clinerules", ".cline"),
    entries=_entries,
    team=TEAM,
    guarding=Guarding(
        can_refuse=True,
        tells_after_edit=True,
        scripts=lambda site: list(_scripts(site, "PreToolUse")),
        caveat="In the extension, a refusal ends the task.",
    ),
    rules=Rules(
        chains=(("AGENTS.md",), (".clinerules",)), append_to=(".clinerules",), create=".clinerules/sg-ide.md"
    ),
    dialect=None,
    other_clients=("cline-cli",),
    approval="Start a new task; the extension injects from version 4.1.20 on.",
    user_approval="Start a new task; the extension injects from version 4.1.20 on.",
)
