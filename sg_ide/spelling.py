"""One spelling for a path that the disk takes in several.

macOS opens a name in any letter case and in either Unicode form, and `realpath` corrects neither. We use the
letter case that the disk lists and the composed form, which is what people type and what git reports there.
"""

import os
from functools import lru_cache


def real_path(path: str | os.PathLike[str]) -> str:
    """`os.path.realpath`, in that spelling."""
    drive, rest = os.path.splitdrive(os.path.realpath(path))
    spelled = drive + os.sep
    for name in filter(None, rest.split(os.sep)):
        spelled = os.path.join(spelled, _respelled(spelled, name))
    return spelled


def composed(text: str) -> str:
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """Equal for texts that differ only in letter case or Unicode form."""
    return composed(text).lower()


def preferred_name(folder: str, listed: str) -> str:
    """A name from the listing of `folder`, composed if the disk takes that for the same file."""
    name = composed(listed)
    return name if name == listed or _are_one_file(folder, name, listed) else listed


def _respelled(folder: str, name: str) -> str:
    if name.isascii() and not (name != name.swapcase() and _are_one_file(folder, name, name.swapcase())):
        return name
    try:
        names = _names_in(folder, os.stat(folder).st_mtime_ns).get(folded(name), [])
    except (OSError, ValueError):
        # A folder that may be entered need not be one that may be listed.
        names = []
    listed = name if name in names else next((n for n in names if _are_one_file(folder, n, name)), name)
    return preferred_name(folder, listed)


def _are_one_file(folder: str, name: str, other: str) -> bool:
    try:
        return os.path.samestat(os.lstat(os.path.join(folder, other)), os.lstat(os.path.join(folder, name)))
    except (OSError, ValueError):
        return False


@lru_cache(maxsize=64)
def _names_in(folder: str, _changed_at: int) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name in os.listdir(folder):
        names.setdefault(folded(name), []).append(name)
    return names
