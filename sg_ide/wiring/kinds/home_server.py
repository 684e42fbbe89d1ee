"""A team's server in a user's settings. It is ours if it starts through our launcher."""

from sg_ide.editors.command_lines import runs_our_server
from sg_ide.editors.entries import HomeServer
from sg_ide.wiring.drafts import Draft
from sg_ide.wiring.kinds.servers import merge
from sg_ide.wiring.plan import PlanNote


def is_present(entry: HomeServer, draft: Draft) -> bool:
    return draft.mentions_us and runs_our_server(draft.parsed_as(entry.path).get(entry.keys), "launch")


def put(entry: HomeServer, draft: Draft) -> list[PlanNote]:
    document, keys = draft.parsed_as(entry.path), entry.keys
    document.require(keys[:-1], dict)
    if document.get(keys) is not None and not is_present(entry, draft):
        return [
            PlanNote(f'Your own server "{keys[-1]}" in {draft.name} stands in for the team\'s.', "", "info")
        ]
    if isinstance(document.get((*keys, "transport")), dict):
        keys = (*keys, "transport")
    merge(document, keys, entry.server, {})
    draft.text = document.text
    return []


def take_out(entry: HomeServer, draft: Draft) -> None:
    if is_present(entry, draft):
        document = draft.parsed_as(entry.path)
        document.remove(entry.keys)
        document.prune(entry.keys[:-1])
        draft.text = document.text
