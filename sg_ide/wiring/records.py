"""Undo records: the few facts that the wired files themselves cannot tell.

They hold no content to restore and no path to write. They may have come with a clone, so a file that they
name is deleted only if it still has the digest that we noted, and lies in a folder that an editor reads.
"""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from sg_ide.policy.versions import UpgradeNeededError

FORMAT_VERSION = 2
FILE_NAME = "wired.json"


@dataclass
class FileRecord:
    """What one file was like before we first wrote in it."""

    was_empty: bool = False
    lacked_final_newline: bool = False
    # Empty JSON containers that were the user's, with the white space that they held.
    hollow: dict[str, str] = field(default_factory=dict)
    # Whether a top-level setting is "ours" or "theirs", where that could not be guessed.
    settings: dict[str, str] = field(default_factory=dict)
    # The team's servers as we last wrote them.
    servers: dict[str, dict[str, Any]] = field(default_factory=dict)
    # For a whole file of ours that came from the policy, the editors that it was written for.
    written_for: list[str] = field(default_factory=list)
    # A digest of the policy's servers from which `servers` were made.
    policy: str = ""
    # For each deny list in the file, the items that we added.
    denied: dict[str, list[str]] = field(default_factory=dict)
    # Those of `servers` that were here before us. They stay when we go.
    adopted: list[str] = field(default_factory=list)


class Adoption(NamedTuple):
    """A user's file that `import` took into the policy. It serves in place of our copy."""

    part: str
    # Of that copy at the time. Once the source changes, the file is out of date.
    meaning: str
    copy: str


@dataclass
class Records:
    files: dict[str, FileRecord] = field(default_factory=dict)
    # Folders that were there, empty, before we put a file in them.
    folders: list[str] = field(default_factory=list)
    # The editors that are wired at local scope.
    editors: list[str] = field(default_factory=list)
    # For each entry outside the repository, the repositories that use it.
    holders: dict[str, list[str]] = field(default_factory=dict)
    # For each editor, the release whose wiring it has.
    releases: dict[str, str] = field(default_factory=dict)
    # The fingerprint of each rule, skill or subagent file that is ours to replace.
    copies: dict[str, str] = field(default_factory=dict)
    adopted: dict[str, Adoption] = field(default_factory=dict)
    # For each editor, the file from which it has each rule. The hook gives the others.
    carriers: dict[str, dict[str, str]] = field(default_factory=dict)
    # The kinds of check that were seen in other members of the workspace, for which the hook is registered.
    member_checks: list[str] = field(default_factory=list)


def load_records(text: str, name: str) -> Records:
    """Raises ValueError for text that is not JSON; parts of the wrong type are left out."""
    data = json.loads(text or "{}")
    if _part(data, "version", int) > FORMAT_VERSION:
        raise UpgradeNeededError(f"{name} was written by a newer sg-ide")
    files = {
        path: FileRecord(
            _part(record, "was_empty", bool),
            _part(record, "lacked_final_newline", bool),
            _table(record, "hollow", str),
            _table(record, "settings", str),
            _table(record, "servers", dict),
            _strings(record, "written_for"),
            _part(record, "policy", str),
            {name: _strings(record["denied"], name) for name in _table(record, "denied", list)},
            _strings(record, "adopted"),
        )
        for path, record in _table(data, "files", dict).items()
    }
    holders = _table(data, "holders", list)
    holders = {key: _strings(holders, key) for key in holders}
    words = {path: each.split(" ", 2) for path, each in _table(data, "adopted", str).items()}
    adopted = {path: Adoption(*each) for path, each in words.items() if len(each) == len(Adoption._fields)}
    carriers = _table(data, "carriers", dict)
    return Records(
        files,
        _strings(data, "folders"),
        _strings(data, "editors"),
        holders,
        _table(data, "releases", str),
        _table(data, "copies", str),
        adopted,
        {editor: _table(carriers, editor, str) for editor in carriers},
        _strings(data, "member_checks"),
    )


def dump_records(records: Records) -> str:
    """The records as JSON, or "" where there is nothing to remember."""
    data = asdict(records)
    data["files"] = _filled({path: _filled(record) for path, record in data["files"].items()})
    data["adopted"] = {path: " ".join(each) for path, each in records.adopted.items()}
    for key in ("holders", "releases", "copies", "adopted", "carriers"):
        data[key] = _filled(data[key])
    data = _filled(data)
    # Release 0.1.0 would add its hooks beside newer ones. Only a higher format makes it refuse.
    version = FORMAT_VERSION if records.releases else 1
    return json.dumps({"version": version, **data}, indent=2) + "\n" if data else ""


def _filled(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in sorted(table.items()) if value}


def _part(data: Any, key: str, kind: type) -> Any:
    value = data.get(key) if isinstance(data, dict) else None
    return value if isinstance(value, kind) else kind()


def _table(data: Any, key: str, kind: type) -> dict[str, Any]:
    return {name: value for name, value in _part(data, key, dict).items() if isinstance(value, kind)}


def _strings(data: Any, key: str) -> list[str]:
    return [value for value in _part(data, key, list) if isinstance(value, str)]
