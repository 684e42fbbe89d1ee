"""One module for each kind of entry: it finds the entry in a draft, puts it there, or takes it out."""

from typing import Any, Protocol

from sg_ide.editors.entries import ConfigEntry, DenyList, HomeServer, Hooks, OwnedFile, RulesBlock, Servers
from sg_ide.wiring.drafts import Draft
from sg_ide.wiring.kinds import deny_list, home_server, hooks, owned_file, rules_block, servers
from sg_ide.wiring.plan import PlanNote


class EntryKind(Protocol):
    def is_present(self, entry: Any, draft: Draft, /) -> bool: ...
    def put(self, entry: Any, draft: Draft, /) -> list[PlanNote]: ...
    def take_out(self, entry: Any, draft: Draft, /) -> PlanNote | None: ...


KINDS: dict[type[ConfigEntry], EntryKind] = {
    Servers: servers,
    HomeServer: home_server,
    Hooks: hooks,
    RulesBlock: rules_block,
    OwnedFile: owned_file,
    DenyList: deny_list,
}
