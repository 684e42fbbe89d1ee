"""Tell an index that was built here from one that a clone or an archive brought.

The seal holds the numbers that this disk gave to the index and to the seal itself, which nobody can pack,
and a random one that the index repeats, since a file that git puts in its place may get the same number.
"""

import os

from sg_ide.open_files import remove_file

_SUFFIX = ".seal"


def sealed_id(path: str) -> int | None:
    """The `application_id` that the database must have. None if it must not even be opened."""
    try:
        if not os.path.isfile(path + _SUFFIX):
            return None
        with open(path + _SUFFIX, "rb", buffering=0) as file:
            database, seal, number = map(int, file.read(200).split())
            return (
                number
                if (database, seal) == (os.lstat(path).st_ino, os.fstat(file.fileno()).st_ino)
                else None
            )
    except (OSError, ValueError):
        return None


def replace_with_sealed(path: str) -> int:
    """Put an empty file in the database's place. SQLite would replay a journal that was left beside it."""
    for suffix in (_SUFFIX, "", "-wal", "-shm", "-journal"):
        remove_file(path + suffix)
    number = int.from_bytes(os.urandom(4)) >> 1 or 1
    with open(path, "xb"), open(path + _SUFFIX, "xb") as file:
        file.write(b"%d %d %d\n" % (os.lstat(path).st_ino, os.fstat(file.fileno()).st_ino, number))
    return number
