"""What git did to the team's files in `.sg/`: left them out, or left conflicts in them."""

import os
from collections.abc import Iterator

from sg_ide.errors import SgError
from sg_ide.git import ask_git
from sg_ide.layers import PRESETS_DIR
from sg_ide.repo import LOCAL_DIR, MAX_DOCUMENT_BYTES, STATE_DIR, refuse_conflict, refuse_link

MAX_CHECKED_FILES = 20_000
_LINK_MODE = "120000"


def require_checked_out(root: str, path: str = STATE_DIR) -> None:
    """Refuse a file, or a folder with a file, that git has in another form. Writing it would replace that."""
    for row in os.fsdecode(ask_git(root, "ls-files", "-z", "-t", "--stage", "--", path) or b"").split("\0"):
        details, _, name = row.partition("\t")
        full_path = os.path.join(root, name)
        if details.startswith("S ") and not os.path.lexists(full_path):
            raise SgError(
                f"{name} is tracked, but outside this sparse checkout.",
                f"Run `git sparse-checkout add {STATE_DIR}`.",
            )
        is_text = (
            details[2:].startswith(_LINK_MODE) and os.path.isfile(full_path) and not os.path.islink(full_path)
        )
        if is_text and ask_git(root, "cat-file", "blob", f":{name}") == _start_of(full_path):
            raise SgError(f"{name} is a link that git checked out as text.", "Put the file in its place.")


def team_file_faults(root: str) -> Iterator[tuple[str, SgError]]:
    """Each shared file in `.sg/` that is a link or has conflict markers, with what is wrong."""
    pending = [STATE_DIR]
    for _ in range(MAX_CHECKED_FILES):
        if not pending:
            return
        path = pending.pop()
        full_path = os.path.join(root, path)
        try:
            refuse_link(root, path)
            if os.path.isdir(full_path):
                names = (f"{path}/{name}" for name in sorted(os.listdir(full_path), reverse=True))
                pending += [name for name in names if name != LOCAL_DIR]
            # A preset's skill may quote git's markers, and its pin shows any edit.
            elif os.path.isfile(full_path) and not (path.startswith(PRESETS_DIR) and "/skills/" in path):
                refuse_conflict(path, _start_of(full_path).decode("utf-8-sig", errors="replace"))
        except SgError as error:
            yield path, error
    yield STATE_DIR, SgError(f"{STATE_DIR}/ has more than {MAX_CHECKED_FILES:,} files, which is the limit.")


def require_sound_team_files(root: str) -> None:
    if faults := [str(error) for _, error in team_file_faults(root)]:
        raise SgError("\n".join(faults))


def _start_of(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(MAX_DOCUMENT_BYTES)
