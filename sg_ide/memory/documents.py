"""Read and edit the tracked Markdown files in `.sg/`, changing no line but the one meant."""

import contextlib
import os

from sg_ide.atomic import write_atomically
from sg_ide.errors import SgError
from sg_ide.locking import FileLock
from sg_ide.masking import mask_secrets
from sg_ide.memory.markdown_blocks import blocks, split_lines
from sg_ide.repo import MAX_DOCUMENT_BYTES, STATE_DIR, find_root, local_path, read_document, refuse_link

MAX_ENTRY_CHARS = 2_000
LOCK_WAIT_SECONDS = 30.0
ATTRIBUTES_PATH = f"{STATE_DIR}/.gitattributes"
ATTRIBUTES = """\
# Where two branches each add an entry, git keeps both.
/constraints.md merge=union
/decisions.md merge=union
"""


def read_markdown(root: str, path: str) -> str:
    """The file's text, or nothing if it is missing."""
    return read_document(root, path) or ""


def editing(root: str) -> FileLock:
    """Hold this from reading a file with `read_exactly` until it is written."""
    return FileLock(local_path(find_root(root), "memory.lock", create=True), wait_seconds=LOCK_WAIT_SECONDS)


def read_exactly(root: str, path: str) -> str:
    """The file's text with its BOM and line ends."""
    if not read_markdown(root, path):
        return ""
    with open(os.path.join(root, path), encoding="utf-8", newline="") as file:
        return file.read()


def write_markdown(root: str, path: str, text: str) -> None:
    from sg_ide.memory.checkout import require_checked_out

    refuse_link(root, path)
    require_checked_out(root, path)
    content = text.encode()
    if len(content) > MAX_DOCUMENT_BYTES:
        raise SgError(f"{path} would pass the limit of {MAX_DOCUMENT_BYTES:,} bytes.", "Remove old entries.")
    write_atomically(os.path.join(root, path), content)


def write_list(root: str, path: str, text: str) -> None:
    """Write the constraints or the decisions, and tell git how to merge them unless the team has."""
    write_markdown(root, path, text)
    if not os.path.lexists(os.path.join(root, ATTRIBUTES_PATH)):
        # It is refused only where git has the team's own, outside a sparse checkout.
        with contextlib.suppress(SgError):
            write_markdown(root, ATTRIBUTES_PATH, ATTRIBUTES)


def with_bullets(text: str, bullets: list[str], heading: str = "") -> str:
    """`text` with `bullets` appended, in its own line ends."""
    lines = split_lines(text)
    newline = line_end(lines[0]) or "\n"
    if not line_end(lines[-1]):
        text += newline
    if heading:
        text += f"{newline}{heading}{newline}{newline}"
    elif lines[-1].strip() and [block.kind for block in blocks(text)][-1:] != ["bullet"]:
        text += newline
    return text + "".join(f"- {bullet}{newline}" for bullet in bullets)


def line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def one_line(text: str, what: str, limit: int | None = MAX_ENTRY_CHARS) -> str:
    """`text` made fit for one bullet of a tracked file: it cannot start another, or commit a secret."""
    if limit and len(text) > limit:
        raise SgError(f"A {what} has at most {limit:,} characters; this one has {len(text):,}.")
    masked = mask_secrets(text.encode(errors="replace").decode())
    line = " ".join("".join(c if c >= " " and c != "\ufeff" else " " for c in masked).split())
    if not any(character.isalnum() for character in line):
        raise SgError(f"The {what} is empty.", "Say it in a sentence.")
    return line
