"""Read the end of a transcript."""

import json
import os
from collections.abc import Iterator

from sg_ide.editors.events import Payload

TAIL_BYTES = 2_000_000


def last_records(path: str) -> Iterator[Payload]:
    """The newest first."""
    if not os.path.isfile(path):
        return
    with open(path, "rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
        lines = file.read().split(b"\n")
    for line in reversed(lines):
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(record, dict):
            yield record
