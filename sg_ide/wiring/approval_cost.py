"""Say which approvals it costs to change the entries of an editor that is wired already."""

from collections.abc import Collection, Iterator
from typing import Any

from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import ConfigEntry, Hooks, Servers
from sg_ide.policy.mcp_servers import SERVER_NAME
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.kinds.hooks import handlers_in
from sg_ide.wiring.plan import PlanNote


def approval_notes(editor: Editor, entries: Collection[ConfigEntry], drafts: Drafts) -> Iterator[PlanNote]:
    """`entries` are in their drafts by now."""
    events: dict[str, None] = {}
    server_changes = for_windows = False
    for entry in entries:
        draft = drafts.open(entry.path)
        if draft.text == draft.original or not isinstance(entry, Hooks | Servers):
            continue
        earlier = draft.copy_with(draft.record)
        earlier.text = draft.original
        if isinstance(entry, Hooks):
            old, new = (handlers_in(entry, each) for each in (earlier, draft))
            changed = (name for name in new if _as_run(old.get(name), drafts) != _as_run(new[name], drafts))
            events |= dict.fromkeys(changed if old else ())
            for_windows |= bool(old) and any(old.get(name) != new[name] for name in new)
        elif earlier.mentions_us:
            old, new = (
                each.parsed_as(entry.path).get((*entry.keys, SERVER_NAME)) for each in (earlier, draft)
            )
            server_changes |= old is not None and old != new
    if events:
        cost = editor.hook_change_cost or "We know of no approval that this costs; restart it."
        yield PlanNote(f"These hooks are new or change in place: {', '.join(events)}.", cost, "info", editor)
    if server_changes:
        cost = "Restart it, and approve the server again if it asks."
        yield PlanNote("Our server's entry changes in place.", cost, "info", editor)
    if for_windows and not events:
        cause = "Only the hooks' command for Windows changes, so only users there approve the hooks again."
        yield PlanNote(cause, "", "info", editor)


def _as_run(handler: dict[str, Any] | None, drafts: Drafts) -> dict[str, Any] | None:
    """Codex's trust covers only the command for the system that it runs on."""
    if handler is None or drafts.machine.windows:
        return handler
    return {key: value for key, value in handler.items() if key != "commandWindows"}
