"""The detached process that stores the parses of the team's files. Its argument is the root."""

import contextlib
import os
import sys

from sg_ide.failures import tolerated
from sg_ide.locking import FileLock, LockBusyError
from sg_ide.memory.binding import binding_constraints
from sg_ide.memory.decisions import list_decisions
from sg_ide.memory.stored_parse import LOCK_NAME
from sg_ide.ownership import give_tree_to_folder_owner
from sg_ide.repo import LOCAL_DIR, local_path

if __name__ == "__main__":
    root = sys.argv[1]
    # While the lock is held, no further process is started.
    with contextlib.suppress(LockBusyError), FileLock(local_path(root, LOCK_NAME), wait_seconds=1):
        for read in (binding_constraints, list_decisions):
            with tolerated(root):
                read(root)
    give_tree_to_folder_owner(os.path.join(root, LOCAL_DIR))
