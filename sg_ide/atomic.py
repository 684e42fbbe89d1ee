"""Replace a file so that a reader, or a crash, sees the old content or the new and nothing between."""

import contextlib
import os
import stat


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Write through links, keeping the file's mode. Callers decide whether a link may be followed."""
    target = os.path.realpath(path)
    staged = staging_path(target)
    with contextlib.suppress(FileNotFoundError):
        os.unlink(staged)
    try:
        with open(staged, "xb") as file:
            with contextlib.suppress(FileNotFoundError):
                os.chmod(staged, stat.S_IMODE(os.stat(target).st_mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(staged, target)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(staged)


def staging_path(target: str) -> str:
    """One fixed name, so the next write clears what a killed one left. Writers hold a `FileLock`."""
    folder, name = os.path.split(target)
    return os.path.join(folder, f".{name}.sg-ide-tmp")
