"""What an editor wants in its files. A relative path is in the repository; an absolute one is not."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

OWNED_MARK = "sg-ide:managed"


@dataclass(frozen=True)
class ConfigEntry:
    # Stored in the records of files outside the repository, so it never changes.
    kind: ClassVar[str]
    # What the plan says that the file holds.
    purpose = ""

    path: Path
    # In the repository, but particular to this machine, so git is told to ignore the file.
    private: bool = field(default=False, kw_only=True)
    # False for a place that we would use in other circumstances, and so must clean up.
    wanted: bool = field(default=True, kw_only=True)
    # Syntax that makes the editor ignore the file: "comments" (trailing commas too) and "BOM".
    rejects: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def tracked(self) -> bool:
        return not self.private and not self.path.is_absolute()


@dataclass(frozen=True)
class Servers(ConfigEntry):
    """Our MCP server and the team's, in the table at `keys`."""

    kind, purpose = "servers", "MCP server"
    keys: tuple[str, ...]
    # Empty where another tool owns the file's servers.
    own: Mapping[str, Any]
    team: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    # Top-level settings that the server needs. A value that the user has set stays.
    settings: Mapping[str, Any] = field(default_factory=dict)
    # The editor has no such file for each repository, so each of the team's servers is a `HomeServer` here.
    takes_team_at_home: bool = False
    # The team's servers as the policy states them.
    specs: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class HomeServer(ConfigEntry):
    """One of the team's servers at `keys` of a user's settings, where repositories may share it."""

    kind, purpose = "team-server", "team servers"
    keys: tuple[str, ...]
    server: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Hooks(ConfigEntry):
    """One handler on each of `events` (name: matcher), in the table at `keys`."""

    kind, purpose = "hooks", "hooks"
    keys: tuple[str, ...]
    events: Mapping[str, str | None]
    handler: Mapping[str, Any]
    # Whether an event lists groups of handlers, as in Claude Code, or the handlers themselves.
    grouped: bool = True
    # Top-level settings without which no hook in the file loads.
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class RulesBlock(ConfigEntry):
    """The marked rules in a Markdown file."""

    kind, purpose = "block", "rules"
    text: str = ""
    # Starts the file if we create it.
    front_matter: str = ""
    # The editor reads no more than this many bytes of the file.
    cut: int | None = None
    # False where the agent that reads this file takes nothing from a hook, though its editor does.
    has_hook: bool = True


@dataclass(frozen=True)
class OwnedFile(ConfigEntry):
    """A whole file of ours. Its text has `OWNED_MARK` in a comment."""

    kind = "script"
    text: str = ""
    purpose: str = "file that has left the policy"
    executable: bool = False
    # A file whose path comes from the policy is recorded, so that it is found once it has left, and its mark
    # gains a digest. A hook script needs neither: its editor always knows where it may be.
    from_policy: bool = True


@dataclass(frozen=True)
class DenyList(ConfigEntry):
    """Our items in the editor's own deny list at `keys` or, with no keys, our lines in an ignore file."""

    kind, purpose = "deny", "deny list"
    keys: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    # Where the list is a table, what each item maps to.
    verdict: str = ""
    # A list beside it without which the editor rejects the file.
    companion: str = ""
