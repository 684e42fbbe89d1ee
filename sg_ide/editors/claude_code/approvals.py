"""Whether Claude Code trusts the folder and our server, and whether a setting switches ours off."""

from pathlib import Path

from sg_ide.editors.editor_settings import EditorSettings
from sg_ide.editors.entries import Hooks, Servers
from sg_ide.findings import Finding
from sg_ide.policy.mcp_servers import SERVER_NAME


def read_approvals(settings: EditorSettings) -> list[Finding]:
    root, at_project = settings.site.root, settings.site.scope == "project"
    state_file = settings.wanted(Servers, "user")[0].path
    # In rising order of precedence.
    files = [entry.path for entry in settings.wanted(Hooks, "user", "project")]
    places = [*((path, ()) for path in files), (state_file, ("projects", root.as_posix()))]

    def listing_our_server(name: str) -> list[Path]:
        lists = ((path, settings.value(path, (*keys, name))) for path, keys in places)
        return [path for path, names in lists if isinstance(names, list) and SERVER_NAME in names]

    switches = [(path, settings.value(path, ("disableAllHooks",))) for path in files]
    deciding = [(path, value) for path, value in switches if value is not None][-1:]
    findings = [
        settings.switched_off("Every hook", path, "`disableAllHooks`") for path, off in deciding if off
    ]
    for name in ("disabledMcpServers", *(["disabledMcpjsonServers"] if at_project else [])):
        setting = f'"{SERVER_NAME}" from `{name}`'
        findings += [settings.switched_off("The server", path, setting) for path in listing_our_server(name)]
    if findings or not at_project or not state_file.is_file():
        return findings

    is_trusted = any(
        settings.value(state_file, ("projects", folder.as_posix(), "hasTrustDialogAccepted"))
        for folder in (root, *root.parents)
    )
    approves_all = any(settings.value(path, (*keys, "enableAllProjectMcpServers")) for path, keys in places)
    if is_trusted and (approves_all or listing_our_server("enabledMcpjsonServers")):
        return [Finding("approval", "ok", "The folder is trusted and the server approved.")]
    # Only a warning: it asks at its next start, and `claude -p` needs neither.
    missing = "The server is not approved yet." if is_trusted else "The folder is not trusted yet."
    return [Finding("approval", "warning", missing, settings.approval)]
