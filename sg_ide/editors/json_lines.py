"""Read a transcript, which hosts keep as lines of JSON."""

import json
import os

from sg_ide.editors.events import Payload

TAIL_BYTES = 3_000_000
# A longer line holds an image, or a copy of a whole request.
MAX_LINE_BYTES = 400_000


def read_records(path: str, start: int = 0) -> tuple[list[Payload], int]:
    """The records from byte `start` on, or the last of them, and where the next will begin."""
    if not os.path.isfile(path):
        return [], 0
    with open(path, "rb") as file:
        end = file.seek(0, os.SEEK_END)
        lines = file.read(end - file.seek(min(end, max(start, end - TAIL_BYTES)))).split(b"\n")
    records = [_record(line) for line in lines]
    # The host may be in the middle of writing the last line.
    return list(filter(None, records)), end if records[-1] else end - len(lines[-1])


def last_records(path: str) -> list[Payload]:
    """The newest first."""
    return read_records(path)[0][::-1]


def _record(line: bytes) -> Payload | None:
    try:
        record = json.loads(line) if 0 < len(line) <= MAX_LINE_BYTES else None
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
