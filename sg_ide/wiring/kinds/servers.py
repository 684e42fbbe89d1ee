"""Our MCP server and the team's, in a JSON or TOML document."""

from collections.abc import Mapping
from typing import Any

from sg_ide.editors.command_lines import runs_our_server
from sg_ide.editors.entries import Servers
from sg_ide.editors.server_reading import read_server
from sg_ide.policy.mcp_servers import SERVER_NAME
from sg_ide.wiring.document import Document, Keys
from sg_ide.wiring.drafts import Draft
from sg_ide.wiring.jsonc import JsonDocument
from sg_ide.wiring.plan import PlanNote
from sg_ide.wiring.records import FileRecord


def is_present(entry: Servers, draft: Draft) -> bool:
    return draft.mentions_us and _has_own(draft.parsed_as(entry.path), entry)


def put(entry: Servers, draft: Draft) -> list[PlanNote]:
    if not entry.own:
        _hand_over(entry, draft)
        return []
    document, record = draft.parsed_as(entry.path), draft.record
    document.require(entry.keys, dict)
    clashes = [] if _put_own(document, entry, record) else [SERVER_NAME]
    taken = document.get(entry.keys) or {}
    for name, server in entry.team.items():
        reading = read_server(name, taken.get(name))
        says_it_already = reading is not None and reading.spec == entry.specs.get(name)
        if says_it_already and name in record.adopted:
            continue
        if name not in taken or name in record.servers:
            merge(document, (*entry.keys, name), server, record.servers.get(name, {}))
            record.servers[name] = dict(server)
        elif not says_it_already and not _is_same_server(taken[name], server):
            clashes.append(name)
    _remove_team(document, entry, record, [name for name in record.servers if name not in entry.team])
    draft.text = document.text
    cause = '{} already has a server named "{}" that is not ours, so it was left alone.'
    fix = "Rename or remove it, and run `sg-ide wire` again. `sg-ide import` shows how it differs."
    return [PlanNote.failure(cause.format(draft.name, name), fix) for name in clashes]


def take_out(entry: Servers, draft: Draft) -> None:
    if not is_present(entry, draft) and not draft.record.servers:
        return
    document, record = draft.parsed_as(entry.path), draft.record
    _remove_team(document, entry, record, [name for name in record.servers if name not in record.adopted])
    while _has_own(document, entry):
        document.remove((*entry.keys, SERVER_NAME))
    for name, value in entry.settings.items():
        if document.get((name,)) == value and record.settings.get(name) != "theirs":
            document.remove((name,))
    document.prune(entry.keys)
    draft.text = document.text


def _hand_over(entry: Servers, draft: Draft) -> None:
    """Our own entry stays, as the tool that owns the file may be the one that wrote it."""
    if ours := [name for name in draft.record.servers if name not in draft.record.adopted]:
        document = draft.parsed_as(entry.path)
        _remove_team(document, entry, draft.record, ours)
        draft.text = document.text


def _has_own(document: Document, entry: Servers) -> bool:
    return runs_our_server(document.get((*entry.keys, SERVER_NAME)))


def _put_own(document: Document, entry: Servers, record: FileRecord) -> bool:
    keys = (*entry.keys, SERVER_NAME)
    is_new = SERVER_NAME not in (document.get(entry.keys) or {})
    if not is_new and not _has_own(document, entry):
        return False
    for name, value in entry.settings.items():
        if name not in document.data:
            document.put((name,), value)
        elif is_new and document.data[name] == value:
            record.settings[name] = "theirs"
    if isinstance(document, JsonDocument) and not is_new:
        while len(copies := document.copies(keys)) > 1 and runs_our_server(copies[0]):
            document.remove_first_copy(keys)
    # Cline moves the command into a `transport` object when it saves its settings.
    if isinstance(document.get((*keys, "transport")), dict):
        keys = (*keys, "transport")
    merge(document, keys, entry.own, {})
    return True


def merge(document: Document, keys: Keys, wanted: Any, written: Any) -> None:
    """Set what we want and drop what we no longer do. Keys that the user added stay."""
    present = document.get(keys)
    if not isinstance(present, dict) or not isinstance(wanted, Mapping):
        document.put(keys, wanted)
        return
    written = written if isinstance(written, dict) else {}
    for name, value in wanted.items():
        merge(document, (*keys, name), value, written.get(name))
    for name in [name for name in written if name in present and name not in wanted]:
        if (
            isinstance(present[name], dict)
            and isinstance(written[name], dict)
            and present[name].keys() - written[name]
        ):
            merge(document, (*keys, name), {}, written[name])
        else:
            document.remove((*keys, name))


def _remove_team(document: Document, entry: Servers, record: FileRecord, names: list[str]) -> None:
    for name in reversed(names):
        del record.servers[name]
        record.adopted = [each for each in record.adopted if each != name]
        if document.get((*entry.keys, name)) is not None:
            document.remove((*entry.keys, name))


def _is_same_server(present: Any, wanted: Mapping[str, Any]) -> bool:
    """Whether the user's own entry already says what the policy does. It then stays theirs."""
    essential = {key: value for key, value in wanted.items() if value and key != "type"}
    return isinstance(present, dict) and all(present.get(key) == value for key, value in essential.items())
