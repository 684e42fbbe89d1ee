"""A repository's root, and the paths in it that are safe to touch.

Roots are strings, here and in everything that the hook imports, because `pathlib` is slow to import.
"""

import os

from sg_ide.errors import SgError

STATE_DIR = ".sg"
LOCAL_DIR = ".sg/local"
MAX_DOCUMENT_BYTES = 1_000_000


def find_root(start: str) -> str:
    """The nearest folder at or above `start` that has `.git` or `.sg`, or else `start` itself."""
    if not os.path.exists(start):
        raise SgError(f"{start} does not exist.")
    start = os.path.realpath(start)
    if not os.path.isdir(start):
        start = os.path.dirname(start)
    folder = start
    while not is_too_broad(folder):
        if any(os.path.exists(os.path.join(folder, marker)) for marker in (".git", STATE_DIR)):
            return folder
        folder = os.path.dirname(folder)
    return start


def is_too_broad(folder: str) -> bool:
    """Whether `folder` is the home folder or the top of a drive, which are never a project."""
    return folder in (os.path.dirname(folder), os.path.realpath(os.path.expanduser("~")))


def require_project(root: str) -> None:
    if is_too_broad(root):
        raise SgError(f"{root} is not a project.", "Run this inside one, or name its folder with --path.")


def is_inside(root: str, path: str) -> bool:
    """Whether `path`, absolute or relative to `root`, stays under `root` once links are followed."""
    real_root = os.path.realpath(root)
    real = os.path.realpath(os.path.join(real_root, path))
    return real == real_root or real.startswith(real_root + os.sep)


def confined(root: str, path: str) -> str:
    """The absolute form of `path`, refused if it or a link on the way leaves the repository."""
    if not is_inside(root, path):
        raise SgError(f"{path} leads outside the repository, so it is not followed.")
    return os.path.normpath(os.path.join(root, path))


def local_path(root: str, name: str, *, create: bool = False) -> str:
    """The path of `name` in `.sg/local/`; `create` makes the folders above it, hidden from git."""
    path = os.path.normpath(os.path.join(os.path.realpath(root), LOCAL_DIR, name))
    # A clone can bring links here, and even one that stays inside would have us overwrite its target.
    if os.path.normcase(os.path.realpath(path)) != os.path.normcase(path):
        raise SgError(f"{LOCAL_DIR}/{name} is reached through a link.", "Remove the link and try again.")
    if create:
        require_project(root)
        if not os.path.isdir(os.path.dirname(path)):
            from sg_ide.ownership import make_folders

            make_folders(os.path.dirname(path))
        ignore_file = os.path.join(root, LOCAL_DIR, ".gitignore")
        if not os.path.lexists(ignore_file):
            with open(ignore_file, "w", encoding="utf-8") as file:
                file.write("*\n")
    return path


def read_document(root: str, path: str) -> str | None:
    """A file that people edit, such as `.sg/project.md`, without its BOM. None if it is missing."""
    full_path = confined(root, path)
    if not os.path.isfile(full_path):
        return None
    if os.path.getsize(full_path) > MAX_DOCUMENT_BYTES:
        raise SgError(f"{path} is larger than the limit of {MAX_DOCUMENT_BYTES:,} bytes.")
    try:
        with open(full_path, encoding="utf-8-sig") as file:
            return file.read()
    except UnicodeDecodeError as error:
        raise SgError(f"{path} is not UTF-8 text (byte {error.start}).", "Save it as UTF-8.") from error
