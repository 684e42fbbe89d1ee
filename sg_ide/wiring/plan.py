"""What a run would do. Preview, check, apply and undo all work from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import ConfigEntry
from sg_ide.editors.launches import Command
from sg_ide.editors.machine import Machine
from sg_ide.editors.site import Scope
from sg_ide.errors import Severity, SgError
from sg_ide.policy.skills import Files
from sg_ide.wiring.diff import unified_diff

Action = Literal["create", "update", "delete"]


@dataclass(frozen=True)
class WiringRequest:
    root: Path
    machine: Machine
    scope: Scope = "project"
    editors: tuple[Editor, ...] = ()
    # The editors were not named but are the policy's, or all: those outside the policy are unwired.
    whole: bool = False
    # A policy may list editors that this machine lacks; those then get nothing in the home folder.
    only_if_installed: bool = False
    skipped: tuple[Editor, ...] = ()
    # Leave out everything that is particular to this machine, as `wire --check` does.
    tracked_only: bool = False
    follow_links: bool = False
    # Leave alone what is still as an earlier release wrote it, as `wire --check` and `doctor` do.
    accepts_earlier: bool = False
    may_extend_path: bool = True
    # A new login shell does not find the program, even if this shell does.
    login_lacks_program: bool = False
    # The files of the presets that this run has fetched, by their folder.
    fetched: Mapping[str, Files] = field(default_factory=dict)


@dataclass
class Change:
    """One file's content before and after; None where it does not exist. A link's content is its target."""

    path: Path
    name: str
    before: bytes | None
    after: bytes | None = None
    kind: Literal["file", "executable", "link"] = "file"
    holds: list[str] = field(default_factory=list)
    editors: list[Editor] = field(default_factory=list)
    outside: bool = False
    private: bool = False
    # The link in the repository through which a file outside it is reached.
    through: str | None = None
    bookkeeping: bool = False

    @property
    def action(self) -> Action:
        return "create" if self.before is None else "delete" if self.after is None else "update"

    def diff(self) -> str:
        if self.bookkeeping:
            return ""
        if self.before == self.after:
            return f"{self.name} is made executable\n"
        if b"\0" in (self.before or b"") + (self.after or b""):
            return f"Binary file {self.name} is {self.action}d\n"
        old, new = (self.name, self.name) if self.outside else (f"a/{self.name}", f"b/{self.name}")
        return unified_diff(
            self.before or b"",
            self.after or b"",
            "/dev/null" if self.before is None else old,
            "/dev/null" if self.after is None else new,
            # A file that is reached through a link may not be the user's to show.
            context=0 if self.through else 3,
        )


class PlanNote(NamedTuple):
    cause: str
    fix: str = ""
    severity: Severity = "warning"
    editor: Editor | None = None
    # Something that was asked for could not be done, so the run fails.
    failed: bool = False

    @classmethod
    def failure(cls, cause: str, fix: str) -> "PlanNote":
        return cls(cause, fix, "fault", failed=True)

    @classmethod
    def of(cls, error: SgError) -> "PlanNote":
        return cls(error.cause, error.fix, error.severity, failed=error.severity == "fault")

    @property
    def text(self) -> str:
        return f"{self.cause} {self.fix}".rstrip()


class EarlierEntry(NamedTuple):
    editor: Editor
    entry: ConfigEntry
    release: str


class Setup(NamedTuple):
    """What one editor is given. The commands are generated, never read from a file."""

    editor: Editor
    server: Command | None
    hook: Command | None
    approval: str


@dataclass
class Plan:
    request: WiringRequest
    changes: list[Change] = field(default_factory=list)
    notes: list[PlanNote] = field(default_factory=list)
    setups: list[Setup] = field(default_factory=list)
    # What each editor enforces of the constraints' checks, once the plan is applied.
    enforcement: dict[Editor, str] = field(default_factory=dict)
    # What the team's policy has the editors run or call, by server name.
    team_commands: dict[str, str] = field(default_factory=dict)
    # The scripts and other powers that come with each skill or subagent, by its source.
    scripts: dict[str, list[str]] = field(default_factory=dict)
    # For an import: the source of each file or server that it adopts, and what it could not reconcile.
    adopted: dict[str, str] = field(default_factory=dict)
    conflicts: list[str] = field(default_factory=list)
    # Folders that stay even if a deletion leaves them empty.
    kept_folders: set[Path] = field(default_factory=set)
    # The entries that were left as an earlier release wrote them.
    earlier: list[EarlierEntry] = field(default_factory=list)
    # The command that gives the open shell the PATH that new ones get from us.
    path_command: str | None = None

    @property
    def failures(self) -> list[PlanNote]:
        return [note for note in self.notes if note.failed]

    @property
    def shown_changes(self) -> list[Change]:
        return [change for change in self.changes if change.outside or not change.bookkeeping]

    def diff(self) -> str:
        return "".join(change.diff() for change in self.changes)
