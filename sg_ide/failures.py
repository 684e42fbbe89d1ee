"""The hook cannot show an error, so it keeps the last one for whoever asks why nothing came."""

import contextlib

from sg_ide.errors import SgError
from sg_ide.repo import local_path

FAILURE_LOG = "hook-error.log"


def note_failure(root: str, error: Exception) -> str:
    """Save the traceback, where that is possible, and say what happened in a line."""
    import traceback

    from sg_ide.masking import mask_secrets

    with (
        contextlib.suppress(SgError, OSError),
        open(local_path(root, FAILURE_LOG, create=True), "wb") as file,
    ):
        file.write(mask_secrets("".join(traceback.format_exception(error))).encode(errors="replace"))
    return f"The hook failed with {type(error).__name__}; see .sg/local/{FAILURE_LOG}."
