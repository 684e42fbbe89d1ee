"""Parse a team's file once for each change, so that the hook seldom loads the Markdown parser."""

import contextlib
import json
import os
import zlib
from collections.abc import Callable
from functools import cache
from typing import TypeVar, cast

from sg_ide.errors import SgError
from sg_ide.memory.log import private_opener
from sg_ide.repo import MAX_DOCUMENT_BYTES, local_path

MAX_STORED_CHARS = 20 * MAX_DOCUMENT_BYTES
SLOW_CHARS = 50_000
"""A longer file may not be parsed within a prompt's deadline, so a detached process parses it too."""
LOCK_NAME = "parse.lock"

T = TypeVar("T")


def stored_parse(
    root: str, path: str, text: str, parse: Callable[[str], T], *, may_store: bool = True, variant: str = ""
) -> T:
    """`parse(text)`, where `text` is that of `path`. A stored result has lists in place of tuples.

    `variant` is whatever else the result depends on.
    """
    stem = path.rpartition("/")[2].removesuffix(".md") + (
        f"-{zlib.crc32(os.fsencode(variant)):x}" if variant else ""
    )
    name, seal = f"{stem}.json", _seal(root, path, text + variant)
    # A stored result that is missing, torn or not ours costs only the time to parse.
    with contextlib.suppress(SgError, OSError, ValueError):
        stored = local_path(root, name)
        if os.path.isfile(stored):
            with open(stored, encoding="utf-8") as file:
                if file.read(len(seal)) == seal:
                    return cast(T, json.loads(file.read(MAX_STORED_CHARS)))
    if not may_store:
        return parse(text)
    from sg_ide.failures import tolerated

    if len(text) > SLOW_CHARS:
        with tolerated(root):
            _parse_in_background(root)
    result = parse(text)
    # Writers hold no lock, and a reader passes over what is torn.
    with tolerated(root), open(local_path(root, name, create=True), "wb", opener=private_opener) as output:
        output.write((seal + json.dumps(result)).encode())
    return result


def _parse_in_background(root: str) -> None:
    from sg_ide.index.background import module_command, start_detached
    from sg_ide.locking import FileLock, LockBusyError

    with contextlib.suppress(LockBusyError):
        with FileLock(local_path(root, LOCK_NAME, create=True), wait_seconds=0):
            pass
        start_detached(module_command("sg_ide.memory.parse_ahead", root))


def _seal(root: str, path: str, text: str) -> str:
    """Names this text, in this very file, read by this code.

    No clone or archive can choose a file's inode and change time, so none can bring a result that we trust.
    """
    status = os.stat(os.path.join(root, path))
    return (
        f"{status.st_ino} {status.st_ctime_ns} {zlib.crc32(text.encode(errors='replace'))} {_code_stamp()}\n"
    )


@cache
def _code_stamp() -> int:
    with os.scandir(os.path.dirname(__file__)) as modules:
        return sum(module.stat().st_mtime_ns for module in modules if module.name.endswith(".py"))
