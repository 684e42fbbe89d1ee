"""Keep the traceback of the last unexpected error, for whoever asks what went wrong."""

import os
import traceback

from sg_ide.errors import SgError
from sg_ide.masking import mask_secrets
from sg_ide.repo import STATE_DIR, find_root, is_too_broad, local_path

FAILURE_LOG = "hook-error.log"
CRASH_LOG = "cli-error.log"
CHECK_LOG = "check-error.log"


def failure_path(root: str, name: str, *, create: bool = False) -> str:
    """In the repository only if it has `.sg/` already: a failure must not leave that folder behind."""
    if os.path.isdir(os.path.join(root, STATE_DIR)) and not is_too_broad(root):
        return local_path(root, name, create=create)
    import platformdirs

    return os.path.join(platformdirs.user_state_dir("sg-ide", appauthor=False, ensure_exists=create), name)


def note_failure(folder: str, error: Exception, name: str = FAILURE_LOG) -> str:
    """Save the traceback, and say in one line what happened and where the rest is."""
    detail = " ".join(mask_secrets(f"{type(error).__name__}: {error}").split())
    line = f"Unexpected error ({''.join(filter(str.isprintable, detail))[:200]})."
    try:
        path = failure_path(find_root(folder) if os.path.exists(folder) else folder, name, create=True)
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(mask_secrets("".join(traceback.format_exception(error))).encode(errors="replace"))
    except (SgError, OSError) as failure:
        return f"{line} Its log could not be written: {failure}"
    return f"{line} The traceback is in {path}"
