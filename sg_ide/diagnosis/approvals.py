"""Approvals that an editor still needs, and switches that turn our entries off. Nothing is granted here."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from sg_ide.diagnosis.codex import list_codex_hooks
from sg_ide.diagnosis.findings import Finding
from sg_ide.diagnosis.probe import find_program
from sg_ide.editors.commands import runs_our_hook
from sg_ide.editors.entries import SERVER_NAME, Hooks, Servers
from sg_ide.editors.machine import Machine
from sg_ide.editors.site import Scope, Site
from sg_ide.wiring.document import Keys
from sg_ide.wiring.jsonc import JsonDocument
from sg_ide.wiring.plan import Request
from sg_ide.wiring.status import EditorStatus
from sg_ide.wiring.text import MalformedError
from sg_ide.wiring.toml import TomlDocument
from sg_ide.wiring.workspace import Workspace


class _Settings:
    """One editor's files, read under the same limits and link rules as when we wire them."""

    def __init__(self, root: Path, machine: Machine, status: EditorStatus) -> None:
        self.root, self.machine, self.editor, self.scope = root, machine, status.editor, status.scope
        self._workspace = Workspace(Request(root, machine))

    def servers(self, scope: Scope) -> list[Servers]:
        entries = self.editor.entries(Site(self.root, self.machine, scope))
        return [entry for entry in entries if isinstance(entry, Servers) and entry.wanted]

    def hook_files(self, *scopes: Scope) -> list[Path]:
        entries = (e for scope in scopes for e in self.editor.entries(Site(self.root, self.machine, scope)))
        return [entry.path for entry in entries if isinstance(entry, Hooks)]

    def value(self, path: Path, keys: Keys) -> Any:
        draft = self._workspace.peek(path)
        if draft is None:
            return None
        try:
            return (TomlDocument if path.suffix == ".toml" else JsonDocument)(draft.text).get(keys)
        except MalformedError:
            return None

    def lists_our_server(self, path: Path, keys: Keys) -> bool:
        names = self.value(path, keys)
        return isinstance(names, list) and SERVER_NAME in names


def check_approvals(root: Path, machine: Machine, status: EditorStatus, has_called: bool) -> list[Finding]:
    settings = _Settings(root, machine, status)
    findings = [*_switched_off_servers(settings), *_READERS.get(status.editor.name, _unreadable)(settings)]
    if findings or has_called or status.setup is None:
        return findings
    return [Finding("approval", "info", f"Not checked. If you have not yet: {status.setup.approval}")]


def _switched_off_servers(settings: _Settings) -> Iterator[Finding]:
    for entry in settings.servers(settings.scope):
        for key, off in (("disabled", True), ("enabled", False)):
            if settings.value(entry.path, (*entry.keys, SERVER_NAME, key)) is off:
                yield _switched_off(settings, "The server", entry.path, f"`{key}`")


def _switched_off(settings: _Settings, subject: str, path: Path, setting: str) -> Finding:
    detail = f"{subject} is switched off in {settings.machine.shorten(path)}."
    return Finding("approval", "fault", detail, f"Remove {setting} there.")


def _unreadable(_settings: _Settings) -> list[Finding]:
    return []


def _claude_code(settings: _Settings) -> list[Finding]:
    state_file = settings.servers("user")[0].path
    # In rising order of precedence.
    files = settings.hook_files("user", "project")
    places: list[tuple[Path, Keys]] = [(path, ()) for path in files]
    places.append((state_file, ("projects", settings.root.as_posix())))

    switches = [(path, settings.value(path, ("disableAllHooks",))) for path in files]
    deciding = [(path, value) for path, value in switches if value is not None][-1:]
    findings = [_switched_off(settings, "Every hook", p, "`disableAllHooks`") for p, off in deciding if off]
    lists = ["disabledMcpServers", *(["disabledMcpjsonServers"] if settings.scope == "project" else [])]
    findings += [
        _switched_off(settings, "The server", path, f'"{SERVER_NAME}" from `{name}`')
        for path, keys in places
        for name in lists
        if settings.lists_our_server(path, (*keys, name))
    ]
    if findings or settings.scope != "project" or not state_file.is_file():
        return findings

    is_trusted = any(
        settings.value(state_file, ("projects", folder.as_posix(), "hasTrustDialogAccepted"))
        for folder in (settings.root, *settings.root.parents)
    )
    is_approved = any(
        settings.lists_our_server(path, (*keys, "enabledMcpjsonServers"))
        or settings.value(path, (*keys, "enableAllProjectMcpServers"))
        for path, keys in places
    )
    if is_trusted and is_approved:
        return [Finding("approval", "ok", "The folder is trusted and the server approved.")]
    # Only a warning: it asks at its next start, and `claude -p` needs neither.
    missing = "The server is not approved yet." if is_trusted else "The folder is not trusted yet."
    return [Finding("approval", "warning", missing, settings.editor.approval)]


def _codex(settings: _Settings) -> list[Finding]:
    machine, editor = settings.machine, settings.editor
    program = find_program("codex", machine.env)
    listed = list_codex_hooks(program, str(settings.root), machine.env) if program else None
    if listed is None:
        return []
    fix = editor.user_approval if settings.scope == "user" else editor.approval
    files = {(settings.root / path).resolve() for path in settings.hook_files(settings.scope)}
    ours = [hook for hook in listed if runs_our_hook({"command": hook.command})]
    # A linked worktree runs the hooks of the main checkout, from another file.
    ours = [hook for hook in ours if Path(hook.source).resolve() in files] or ours
    if not ours:
        detail = "Codex loads none of our hooks here, as in a folder that is not trusted."
        return [Finding("approval", "fault", detail, fix)]
    if untrusted := sorted({hook.event for hook in ours if not hook.trusted}):
        return [Finding("approval", "fault", f"Codex does not trust our {', '.join(untrusted)} hooks.", fix)]
    if disabled := sorted({hook.event for hook in ours if not hook.enabled}):
        detail = f"Our {', '.join(disabled)} hooks are switched off in Codex."
        return [Finding("approval", "fault", detail, "Start `codex` and switch them on under /hooks.")]
    return [Finding("approval", "ok", "Codex trusts our hooks.")]


_READERS: dict[str, Callable[[_Settings], list[Finding]]] = {"claude-code": _claude_code, "codex": _codex}
