"""Our hook handlers in a JSON document, among other tools' handlers."""

from collections.abc import Collection
from typing import Any

from sg_ide.editors.command_lines import runs_our_hook
from sg_ide.editors.entries import Hooks
from sg_ide.wiring.document import Document, Keys
from sg_ide.wiring.drafts import Draft
from sg_ide.wiring.plan import PlanNote
from sg_ide.wiring.records import FileRecord


def is_present(entry: Hooks, draft: Draft) -> bool:
    return draft.mentions_us and any(_ours_by_event(draft.parsed_as(entry.path), entry).values())


def put(entry: Hooks, draft: Draft) -> list[PlanNote]:
    """New handlers go last and old ones change in place, because Codex keys its trust on position."""
    document = draft.parsed_as(entry.path)
    for event in entry.events:
        document.require((*entry.keys, event), list)
    _put_settings(document, entry, draft.record)
    for event, matcher in entry.events.items():
        keys = (*entry.keys, event)
        if handlers := _our_handlers(document, keys):
            for copy in reversed(handlers[1:]):
                _remove_handler(document, keys, copy)
            _update_handler(document, entry, keys, handlers[0])
        else:
            matching = {"matcher": matcher} if matcher else {}
            item = {**matching, "hooks": [entry.handler]} if entry.grouped else {**entry.handler, **matching}
            document.put((*keys, len(document.get(keys) or ())), item)
    _remove_all(document, entry, but=entry.events)
    draft.text = document.text
    return []


def handlers_in(entry: Hooks, draft: Draft) -> dict[str, Any]:
    """Our handler on each event as the file has it, with the matcher of its group."""
    document = draft.parsed_as(entry.path)
    return {
        event: {**document.get(found[0]), "matcher": document.get((*found[0][:-2], "matcher"))}
        for event, found in _ours_by_event(document, entry).items()
        if found
    }


def take_out(entry: Hooks, draft: Draft) -> None:
    if not is_present(entry, draft):
        return
    document, record = draft.parsed_as(entry.path), draft.record
    _remove_all(document, entry)
    for name, value in entry.settings.items():
        owner = record.settings.get(name, "theirs" if document.get(entry.keys) else "ours")
        if owner == "ours" and document.get((name,)) == value:
            document.remove((name,))
            document.prune(())
    draft.text = document.text


def _put_settings(document: Document, entry: Hooks, record: FileRecord) -> None:
    """Unless noted otherwise, a setting counts as the user's wherever they have hooks of their own."""
    if_unnoted = "theirs" if document.get(entry.keys) else "ours"
    is_new = not any(_ours_by_event(document, entry).values())
    for name, value in entry.settings.items():
        owner = "theirs" if name in document.data else "ours"
        if is_new and owner != if_unnoted:
            record.settings[name] = owner
        if owner == "ours":
            document.put((name,), value)


def _ours_by_event(document: Document, entry: Hooks) -> dict[str, list[Keys]]:
    table = document.get(entry.keys)
    events = table if isinstance(table, dict) else ()
    return {event: _our_handlers(document, (*entry.keys, event)) for event in events}


def _our_handlers(document: Document, event: Keys) -> list[Keys]:
    found: list[Keys] = []
    items = document.get(event)
    for index, item in enumerate(items if isinstance(items, list) else []):
        members = item.get("hooks") if isinstance(item, dict) else None
        if isinstance(members, list):
            found += [(*event, index, "hooks", at) for at, each in enumerate(members) if runs_our_hook(each)]
        elif runs_our_hook(item):
            found.append((*event, index))
    return found


def _update_handler(document: Document, entry: Hooks, event: Keys, handler: Keys) -> None:
    for name, value in entry.handler.items():
        document.put((*handler, name), value)
    if "args" in document.get(handler):
        document.remove((*handler, "args"))
    matcher = entry.events[str(event[-1])]
    # In a group that others share, the matcher is theirs.
    if matcher and handler[:-1] != event and len(document.get(handler[:-1])) == 1:
        document.put((*handler[:-2], "matcher"), matcher)
    elif matcher and not entry.grouped:
        document.put((*handler, "matcher"), matcher)


def _remove_all(document: Document, entry: Hooks, *, but: Collection[str] = ()) -> None:
    for name, handlers in reversed(_ours_by_event(document, entry).items()):
        if handlers and name not in but:
            for handler in reversed(handlers):
                _remove_handler(document, (*entry.keys, name), handler)
            document.prune((*entry.keys, name))


def _remove_handler(document: Document, event: Keys, handler: Keys) -> None:
    alone_in_group = handler[:-1] != event and len(document.get(handler[:-1])) == 1
    document.remove(handler[:-2] if alone_in_group else handler)
