"""Read-only questions to git."""

import os
import subprocess

TIMEOUT_SECONDS = 60.0

# An unpacked archive can bring its own `.git/config`, whose settings would otherwise start programs.
_SAFE_OPTIONS = (
    *("-c", "core.fsmonitor=false"),
    *("-c", "core.quotePath=false"),
    *("-c", "log.showSignature=false"),
    *("-c", "protocol.allow=never"),
    "--no-optional-locks",
    "--no-pager",
)


def ask_git(root: str, *arguments: str, timeout: float = TIMEOUT_SECONDS) -> bytes | None:
    """Git's output, or None where `root` is no checkout, git is missing, or it fails or times out.

    Commands that compare the working tree (`diff`, `status`) run the repository's clean filters and
    diff drivers, so callers list and read blobs instead.
    """
    if not os.path.exists(os.path.join(root, ".git")):
        return None
    # Inside a git hook these name the repository that is committing, which need not be `root`.
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    }
    try:
        finished = subprocess.run(
            ["git", "-C", root, *_SAFE_OPTIONS, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            timeout=timeout,
            check=False,
        )
    except (FileNotFoundError, subprocess.TimeoutExpired):
        return None
    return finished.stdout if finished.returncode == 0 else None
