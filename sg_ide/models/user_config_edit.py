"""Change one setting in the user's file, keeping their comments and layout."""

import os
from collections.abc import MutableMapping
from typing import Any

import tomlkit

from sg_ide.atomic import write_atomically
from sg_ide.locking import FileLock
from sg_ide.models.user_config import (
    checked_name,
    checked_value,
    folded,
    parse_settings,
    read_settings_text,
    settings_path,
)
from sg_ide.ownership import give_to_folder_owner, make_folders

_LOCK_WAIT_SECONDS = 5.0


def change_setting(written_name: str, written_value: str | None) -> None:
    """Set a value, or remove it with None."""
    name = checked_name(written_name)
    value = None if written_value is None else _stored_form(name, checked_value(name, written_value))
    path = settings_path()
    make_folders(path.parent)
    with FileLock(path.with_suffix(".lock"), wait_seconds=_LOCK_WAIT_SECONDS):
        give_to_folder_owner(path.with_suffix(".lock"))
        before = read_settings_text(path)
        parse_settings(before, path)
        after = _edited(before, name, value)
        if after != before:
            parse_settings(after, path)
            write_atomically(path, after.encode())


def _stored_form(name: str, value: str) -> str | int:
    if name in ("timeout", "max_tokens"):
        return int(value)
    # A relative folder would later be looked for in whichever repository is current.
    return os.path.abspath(value) if name == "embeddings.model" and value.startswith(".") else value


def _edited(text: str, name: str, value: str | int | None) -> str:
    document = tomlkit.parse(text.removeprefix("\ufeff").replace("\r\n", "\n"))
    section, _, field = name.rpartition(".")
    table: MutableMapping[str, Any] = document
    if section:
        section = _spelling_in(document, section)
        if not isinstance(document.get(section), dict):
            if value is None:
                return text
            document.pop(section, None)
            document[section] = tomlkit.table()
        table = table[section]
    field = _spelling_in(table, field)
    if value is None:
        table.pop(field, None)
    else:
        table[field] = value
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    return mark + document.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n")


def _spelling_in(table: MutableMapping[str, Any], key: str) -> str:
    return next((written for written in table if folded(written) == key), key)
