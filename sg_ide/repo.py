"""A repository's root, and the paths in it that are safe to touch.

Roots are strings, here and in everything that the hook imports, because `pathlib` is slow to import.
"""

import contextlib
import os
import stat

from sg_ide.errors import SgError
from sg_ide.multi_root import is_multi_root, keeper_of, path_from
from sg_ide.open_files import remove_file, replace_file
from sg_ide.spelling import real_path

STATE_DIR = ".sg"
LOCAL_DIR = ".sg/local"
MAX_DOCUMENT_BYTES = 1_000_000
# A `.sg/` with one of these is a project of its own, even inside another.
_PROJECT_FILES = ("config.toml", "decisions.md", "notes", "local/wired.json")
CONFLICT_MARKER = r"(?m)^(?:<{7}|>{7})(?= |\r?$)"
CONFLICT_FIX = "Keep the lines that should stand, and delete git's markers."

# In `.sg/local/`: the folder's number on this disk, and then what git tracked there when last asked.
_CHECKED_NAME = "checked"
LOCAL_OWN_FILES = (".gitignore", _CHECKED_NAME)
_IGNORE_EVERYTHING = b"*\n"


def find_root(start: str) -> str:
    """The project that `start` is in. A package's `.sg/` only adds to the one above it."""
    folders = folders_up_to_checkout(nearest_root(start))
    with_state = [folder for folder in folders if os.path.isdir(os.path.join(folder, STATE_DIR))]
    for folder in with_state[:-1]:
        if any(os.path.exists(os.path.join(folder, STATE_DIR, name)) for name in _PROJECT_FILES):
            return folder
    return with_state[-1] if with_state else folders[0]


def nearest_root(start: str) -> str:
    """The nearest folder at or above `start` that has `.git` or `.sg`, or else `start` itself."""
    if not os.path.exists(start):
        raise SgError(f"{start} does not exist.")
    start = keeper_of(real_path(start))
    if not os.path.isdir(start):
        start = os.path.dirname(start)
    folder = start
    while not is_too_broad(folder):
        if any(os.path.exists(os.path.join(folder, marker)) for marker in (".git", STATE_DIR)):
            return folder
        folder = os.path.dirname(folder)
    return start


def folders_up_to_checkout(root: str) -> list[str]:
    """`root`, and the folders above it as far as the top of the checkout that it is in."""
    folders = [root]
    while not is_multi_root(root) and not os.path.exists(os.path.join(folders[-1], ".git")):
        folders.append(os.path.dirname(folders[-1]))
        if is_too_broad(folders[-1]):
            return [root]
    return folders


def is_too_broad(folder: str) -> bool:
    """Whether `folder` is the home folder or the top of a drive, which are never a project."""
    return folder in (os.path.dirname(folder), real_path(os.path.expanduser("~")))


def require_project(root: str) -> None:
    if is_too_broad(root):
        raise SgError(f"{root} is not a project.", "Run this inside one, or name its folder with --path.")


def is_inside(root: str, path: str) -> bool:
    """Whether `path`, absolute or relative to `root`, stays under `root` once links are followed."""
    # The second spelling is slower, and matters only for a path that the first puts outside.
    return any(
        os.path.join(spell(os.path.join(root, path)), "").startswith(spell(root) + os.sep)
        for spell in (os.path.realpath, real_path)
    )


def path_inside(root: str, folder: str, path: str, *, must_exist: bool = True) -> str | None:
    """A file that is named from `folder`, as a path from the root. None if it is not in the repository."""
    real = real_path(os.path.join(folder, path)) if len(path) < 1_000 and "\0" not in path else ""
    return path_from(root, real) if real and (not must_exist or os.path.isfile(real)) else None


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
    folder = os.path.join(root, LOCAL_DIR)
    if create:
        require_project(root)
    checked = f"{folder}/{_CHECKED_NAME}"
    if os.path.isdir(folder) and start_of(checked).partition(b"\0")[0] != _number_of(folder):
        set_aside_committed(root)
    if create:
        is_new = not os.path.isdir(folder)
        if not os.path.isdir(os.path.dirname(path)):
            from sg_ide.ownership import make_folders

            make_folders(os.path.dirname(path))
        # A full disk leaves it empty, and a clone can bring one that ignores nothing.
        if start_of(f"{folder}/.gitignore") != _IGNORE_EVERYTHING:
            write_anew(f"{folder}/.gitignore", _IGNORE_EVERYTHING)
        if is_new:
            write_anew(checked, _number_of(folder))
    return path


def noted_paths(root: str, name: str) -> list[str]:
    """A list that `note_paths` left in `.sg/local/`, so that the hook need not look for them."""
    try:
        return list(filter(None, os.fsdecode(start_of(local_path(root, name))).split("\0")))
    except (SgError, OSError):
        return []


def note_paths(root: str, name: str, paths: list[str]) -> None:
    if paths != noted_paths(root, name):
        write_anew(local_path(root, name, create=True), os.fsencode("\0".join(paths)))


def set_aside_committed(root: str) -> bool:
    """Move what git has put in `.sg/local/` to `committed/` there. Whether anything was new."""
    from sg_ide.git import ask_git

    folder = os.path.join(os.path.realpath(root), *LOCAL_DIR.split("/"))
    listing = ask_git(root, "ls-files", "-z", "--stage", "--", f":(icase){LOCAL_DIR}/") or b""
    tracked, before = [*filter(None, listing.split(b"\0"))], committed_local_files(root)
    new = [os.fsdecode(line.partition(b"\t")[2])[len(LOCAL_DIR) + 1 :] for line in {*tracked} - {*before}]
    for name in new:
        source, target = (os.path.normpath(os.path.join(folder, part, name)) for part in ("", "committed"))
        is_direct = source.startswith(folder + os.sep) and all(
            os.path.realpath(path) == path for path in (source, target)
        )
        # The index has its own seal, and a lock may be held.
        is_kept = name.startswith(("index.db", "committed/")) or name.endswith((".lock", ".gitignore"))
        if is_direct and not is_kept and os.path.isfile(source):
            os.makedirs(os.path.dirname(target), exist_ok=True)
            replace_file(source, target)
    record = b"\0".join([_number_of(folder), *tracked])
    if start_of(f"{folder}/{_CHECKED_NAME}") != record:
        # Where it cannot be written, git is asked again next time.
        with contextlib.suppress(OSError):
            write_anew(f"{folder}/{_CHECKED_NAME}", record)
    return bool(new)


def committed_local_files(root: str) -> list[bytes]:
    """Git's lines for what it tracked in `.sg/local/` when last asked."""
    folder = os.path.join(root, LOCAL_DIR)
    number, *tracked = start_of(f"{folder}/{_CHECKED_NAME}").split(b"\0")
    return tracked if number == _number_of(folder) else []


def _number_of(folder: str) -> bytes:
    return b"%d" % os.stat(folder).st_ino


def start_of(path: str) -> bytes:
    """Of one of our own files. Empty if it is missing, unreadable or a link."""
    try:
        if not stat.S_ISREG((status := os.lstat(path)).st_mode):
            return b""
        with open(path, "rb", buffering=0) as file:
            return file.read(min(status.st_size, MAX_DOCUMENT_BYTES))
    except (FileNotFoundError, PermissionError):
        return b""


def write_anew(path: str, content: bytes) -> None:
    """In one step, and in place of a link rather than through it."""
    from sg_ide.ownership import give_to_folder_owner

    staged = f"{path}.{os.urandom(4).hex()}"
    try:
        with open(staged, "xb") as file:
            file.write(content)
        give_to_folder_owner(staged)
        replace_file(staged, path)
    finally:
        remove_file(staged)


def read_document(root: str, path: str, *, allow_conflicts: bool = False) -> str | None:
    """A file that people edit, such as `.sg/project.md`, without its BOM. None if it is missing."""
    if f"/{STATE_DIR}/" in f"/{path}":
        refuse_link(root, path)
        full_path = os.path.join(root, path)
    else:
        full_path = confined(root, path)
    if not os.path.lexists(full_path):
        return None
    if not os.path.isfile(full_path):
        raise SgError(f"{path} is not a file, or is a link to one that is missing.")
    if os.path.getsize(full_path) > MAX_DOCUMENT_BYTES:
        raise SgError(f"{path} is larger than the limit of {MAX_DOCUMENT_BYTES:,} bytes.")
    try:
        with open(full_path, encoding="utf-8-sig") as file:
            text = file.read()
    except UnicodeDecodeError as error:
        raise SgError(f"{path} is not UTF-8 text (byte {error.start}).", "Save it as UTF-8.") from error
    if not allow_conflicts:
        refuse_conflict(path, text)
    return text


def refuse_link(root: str, path: str) -> None:
    """A clone's link in `.sg/` could have us quote `.env` or a private note, or write to either."""
    while path:
        full_path = os.path.join(root, path)
        if os.path.islink(full_path):
            kind = "a link" if os.path.exists(full_path) else "a link to something that is missing"
            raise SgError(
                f"{path} is {kind}, and no link in {STATE_DIR}/ is followed.",
                "If you trust its target, put that in the link's place.",
            )
        path = path.rpartition("/")[0]


def refuse_conflict(path: str, text: str) -> None:
    if "<<<<<<<" in text or ">>>>>>>" in text:
        import re

        if marker := re.search(CONFLICT_MARKER, text):
            line = text.count("\n", 0, marker.start()) + 1
            raise SgError(f"{path} has an unresolved merge conflict at line {line}.", CONFLICT_FIX)
