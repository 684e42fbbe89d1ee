"""Our MCP server and the team's, in a JSON or TOML document."""

from collections.abc import Mapping
from typing import Any

from sg_ide.editors.commands import runs_our_server
from sg_ide.editors.entries import SERVER_NAME, Servers
from sg_ide.wiring.document import Document, Keys
from sg_ide.wiring.jsonc import JsonDocument
from sg_ide.wiring.records import Memo


def has_own_server(document: Document, entry: Servers) -> bool:
    return runs_our_server(document.get((*entry.keys, SERVER_NAME)))


def put_servers(document: Document, entry: Servers, memo: Memo) -> list[str]:
    """Returns the names that someone else's servers have taken."""
    document.require(entry.keys, dict)
    clashes = [] if _put_own(document, entry, memo) else [SERVER_NAME]
    taken = document.get(entry.keys) or {}
    for name, server in entry.team.items():
        if name not in taken or name in memo.servers:
            _merge(document, (*entry.keys, name), server, memo.servers.get(name, {}))
            memo.servers[name] = dict(server)
        elif not _is_same_server(taken[name], server):
            clashes.append(name)
    _remove_team(document, entry, memo, [name for name in memo.servers if name not in entry.team])
    return clashes


def remove_servers(document: Document, entry: Servers, memo: Memo) -> None:
    _remove_team(document, entry, memo, list(memo.servers))
    while has_own_server(document, entry):
        document.remove((*entry.keys, SERVER_NAME))
    for name, value in entry.settings.items():
        if document.get((name,)) == value and memo.settings.get(name) != "theirs":
            document.remove((name,))
    document.prune(entry.keys)


def _put_own(document: Document, entry: Servers, memo: Memo) -> bool:
    keys = (*entry.keys, SERVER_NAME)
    is_new = SERVER_NAME not in (document.get(entry.keys) or {})
    if not is_new and not has_own_server(document, entry):
        return False
    for name, value in entry.settings.items():
        if name not in document.data:
            document.put((name,), value)
        elif is_new and document.data[name] == value:
            memo.settings[name] = "theirs"
    if isinstance(document, JsonDocument) and not is_new:
        while len(copies := document.copies(keys)) > 1 and runs_our_server(copies[0]):
            document.remove_first_copy(keys)
    # Cline moves the command into a `transport` object when it saves its settings.
    if isinstance(document.get((*keys, "transport")), dict):
        keys = (*keys, "transport")
    _merge(document, keys, entry.own, {})
    return True


def _merge(document: Document, keys: Keys, wanted: Any, written: Any) -> None:
    """Set what we want and drop what we no longer do. Keys that the user added stay."""
    present = document.get(keys)
    if not isinstance(present, dict) or not isinstance(wanted, Mapping):
        document.put(keys, wanted)
        return
    written = written if isinstance(written, dict) else {}
    for name, value in wanted.items():
        _merge(document, (*keys, name), value, written.get(name))
    for name in [name for name in written if name in present and name not in wanted]:
        if (
            isinstance(present[name], dict)
            and isinstance(written[name], dict)
            and present[name].keys() - written[name]
        ):
            _merge(document, (*keys, name), {}, written[name])
        else:
            document.remove((*keys, name))


def _remove_team(document: Document, entry: Servers, memo: Memo, names: list[str]) -> None:
    for name in reversed(names):
        del memo.servers[name]
        if document.get((*entry.keys, name)) is not None:
            document.remove((*entry.keys, name))


def _is_same_server(present: Any, wanted: Mapping[str, Any]) -> bool:
    """Whether the user's own entry already says what the policy does. It then stays theirs."""
    essential = {key: value for key, value in wanted.items() if value and key != "type"}
    return isinstance(present, dict) and all(present.get(key) == value for key, value in essential.items())
