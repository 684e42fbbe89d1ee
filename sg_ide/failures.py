"""Keep the traceback of the last error that nobody was shown, for whoever asks what went wrong."""

import contextlib
import os
import zlib
from collections.abc import Iterator

from sg_ide.errors import SgError
from sg_ide.masking import mask_secrets
from sg_ide.multi_root import keeper_of
from sg_ide.repo import STATE_DIR, find_root, is_too_broad, local_path

FAILURE_LOG = "hook-error.log"
CRASH_LOG = "cli-error.log"
CHECK_LOG = "check-error.log"
RECORDS_LOG = "records-error.log"
"""For a log or a cache that could not be read or written, while the work itself went on."""


def failure_path(root: str, name: str, *, create: bool = False) -> str:
    """In the repository only if it has `.sg/` already: a failure must not leave that folder behind."""
    root = keeper_of(root)
    if os.path.isdir(os.path.join(root, STATE_DIR)) and not is_too_broad(root):
        return local_path(root, name, create=create)
    return _in_user_state(name, create)


def spare_failure_path(root: str, name: str, *, create: bool = False) -> str:
    """For when the repository cannot be written."""
    return _in_user_state(f"{zlib.crc32(os.fsencode(root)):08x}-{name}", create)


def note_failure(folder: str, error: Exception, name: str = FAILURE_LOG) -> str:
    """Save the traceback, and say in one line what happened and where the rest is."""
    import traceback

    detail = " ".join(mask_secrets(f"{type(error).__name__}: {error}").split())
    line = f"Unexpected error ({''.join(filter(str.isprintable, detail))[:200]})."
    root = find_root(folder) if os.path.exists(folder) else folder
    for place in (failure_path, spare_failure_path):
        try:
            path = place(root, name, create=True)
            with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(mask_secrets("".join(traceback.format_exception(error))).encode(errors="replace"))
        except (SgError, OSError) as failure:
            outcome = f"Its log could not be written: {failure}"
        else:
            return f"{line} The traceback is in {path}"
    return f"{line} {outcome}"


@contextlib.contextmanager
def tolerated(root: str) -> Iterator[None]:
    """Go on without a log or a cache, and leave the cause for `doctor`."""
    try:
        yield
    except (SgError, OSError) as error:
        note_failure(root, error, RECORDS_LOG)


def _in_user_state(name: str, create: bool) -> str:
    import platformdirs

    return os.path.join(platformdirs.user_state_dir("sg-ide", appauthor=False, ensure_exists=create), name)
