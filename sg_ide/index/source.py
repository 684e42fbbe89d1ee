"""Read a source file."""

import os
import stat
import zlib

from sg_ide.multi_root import real_place

MAX_FILE_BYTES = 1_000_000


def read_source(root: str, path: str, limit: int = MAX_FILE_BYTES) -> str | None:
    """The text with "\\n" line ends, or None unless `path` is a plain file that no link leads to."""
    root, path = real_place(root, path)
    full_path = os.path.normpath(os.path.join(root, path))
    if not full_path.startswith(root + os.sep):
        return None
    try:
        status = os.lstat(full_path)
        if not stat.S_ISREG(status.st_mode) or status.st_size > limit:
            return None
        if os.path.normcase(os.path.realpath(full_path)) != os.path.normcase(full_path):
            return None
        with open(full_path, "rb") as file:
            return decode_source(file.read())
    except OSError:
        return None


def decode_source(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


def digest_of(text: str) -> str:
    """A 64-bit checksum. `hashlib` would cost the hook more to import than all its reads together."""
    content = text.encode()
    return f"{zlib.crc32(content):08x}{zlib.adler32(content):08x}"
