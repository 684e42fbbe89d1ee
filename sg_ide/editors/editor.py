"""The description of one editor."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from sg_ide.editors.editor_settings import EditorSettings
from sg_ide.editors.entries import ConfigEntry
from sg_ide.editors.forms import TeamForms
from sg_ide.editors.guarding import Guarding
from sg_ide.editors.launches import NO_SHELL, USUAL_SHELLS, Ways
from sg_ide.editors.machine import Machine
from sg_ide.editors.site import Site
from sg_ide.editors.team_servers import ServerDialect
from sg_ide.findings import Finding
from sg_ide.policy.editor_names import EditorName


@dataclass(frozen=True)
class Rules:
    """Which rules files of a repository an editor loads, and where our block may go."""

    # Of each chain, only the first file that exists is loaded.
    chains: tuple[tuple[str, ...], ...]
    # Where the block goes if it is in no loaded file yet, and none of `append_to` is loaded.
    create: str
    append_to: tuple[str, ...] = ()
    front_matter: str = ""
    # Files that are loaded only at times, so a block in them is not counted on.
    unreliable: tuple[str, ...] = ()
    # A personal file that replaces `create` wherever it exists.
    override: str | None = None
    skips_blank: bool = False
    # The files in which a line `@path` loads another. One of them hides the `unreliable` files.
    importers: tuple[str, ...] = ()
    # Other editors' own files for the block, which this one loads too.
    borrowed: tuple[str, ...] = ()
    cut: int | None = None

    def loaded(self, existing: Collection[str]) -> list[str]:
        firsts = (next((name for name in chain if name in existing), None) for chain in self.chains)
        return [name for name in firsts if name]


@dataclass(frozen=True, eq=False)
class Editor:
    name: EditorName
    title: str
    # Signs of the editor: commands, paths on the machine, and paths in a repository.
    programs: tuple[str, ...]
    traces: Callable[[Machine], Iterable[Path]]
    project_traces: tuple[str, ...]
    # Everything but the repository's rules block, whose place depends on the other editors.
    entries: Callable[[Site], list[ConfigEntry]]
    rules: Rules
    # None where the editor has no project-level servers.
    dialect: ServerDialect | None
    # The approval or restart that is still the user's, in a repository and at user scope.
    approval: str
    user_approval: str = "Restart it."
    # What the user must do again after a hook has changed.
    hook_change_cost: str = ""
    # Reads the editor's own records of what the user has approved. It finds nothing where it cannot tell.
    read_approvals: Callable[[EditorSettings], list[Finding]] | None = None
    # Further names under which the hook logs this editor's calls.
    other_clients: tuple[str, ...] = ()
    has_user_scope: bool = True
    has_prompt_hook: bool = True
    team: TeamForms = field(default_factory=TeamForms)
    # What the editor cannot do.
    limit: str = ""
    hook_ways: Ways = USUAL_SHELLS
    server_ways: Ways = NO_SHELL
    guarding: Guarding = field(default_factory=Guarding)
