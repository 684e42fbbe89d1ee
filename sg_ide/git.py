"""Read-only questions to git."""

import os
import subprocess

from sg_ide.spelling import real_path

TIMEOUT_SECONDS = 60.0

# An unpacked archive can bring its own `.git/config`, whose settings would otherwise start programs.
_SAFE_OPTIONS = (
    *("-c", "core.fsmonitor=false"),
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "core.quotePath=false"),
    *("-c", "log.showSignature=false"),
    "--work-tree=.",
    "--no-optional-locks",
    "--no-pager",
)
# A missing object starts a fetch, and with it a command of the config's choice. Unlike `protocol.allow`,
# these variables outrank every setting.
_SAFE_VARIABLES = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1", "GIT_FLUSH": "1"}
# Inside a git hook these describe the command that is running, which need not be in our repository.
CALLERS_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"),
    *("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"),
)


def ask_git(
    root: str, *arguments: str, timeout: float = TIMEOUT_SECONDS, index_file: str = "", given: bytes = b""
) -> bytes | None:
    """Git's output, or None where `root` is no checkout, git is missing, or it fails or times out.

    Commands that compare the working tree (`diff`, `status`) run the repository's clean filters and
    diff drivers, so callers list and read blobs instead.
    """
    process = start_git(root, *arguments, index_file=index_file)
    if process is None:
        return None
    with process:
        try:
            output, _ = process.communicate(given, timeout=timeout)
        except subprocess.TimeoutExpired:
            process.kill()
            return None
    return output if process.returncode == 0 else None


def start_git(root: str, *arguments: str, index_file: str = "") -> "subprocess.Popen[bytes] | None":
    """Git with pipes for its input and output. None where `root` is no checkout or git cannot start."""
    program = os.path.exists(os.path.join(root, ".git")) and git_program(root)
    if not program:
        return None
    environment = {name: value for name, value in os.environ.items() if name not in CALLERS_VARIABLES}
    environment |= {"GIT_INDEX_FILE": index_file} if index_file else {}
    # A damaged `.git` must not make git answer for a repository further up.
    ceiling = {"GIT_CEILING_DIRECTORIES": os.path.dirname(os.path.realpath(root))}
    try:
        return subprocess.Popen(
            [program, "-C", root, *_SAFE_OPTIONS, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment | _SAFE_VARIABLES | ceiling,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError:
        return None


def git_program(root: str) -> str | None:
    """By its full path. Windows looks for a bare name in the current folder first, which a clone fills."""
    inside = os.path.normcase(os.path.join(real_path(root), ""))
    for folder in filter(os.path.isabs, os.get_exec_path()):
        path = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        is_program = os.path.isfile(path) and os.access(path, os.X_OK)
        if is_program and not os.path.normcase(os.path.join(real_path(folder), "")).startswith(inside):
            return path
    return None
