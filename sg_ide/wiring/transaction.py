"""Apply a plan completely or not at all, also when the run is killed or another runs beside it."""

import contextlib
import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path

from sg_ide.atomic import write_atomically
from sg_ide.errors import SgError
from sg_ide.open_files import remove_file
from sg_ide.ownership import give_to_folder_owner, make_folders
from sg_ide.repo import local_path
from sg_ide.wiring.lock import LOCK_NAME, held, repository_state
from sg_ide.wiring.plan import Change, Plan, WiringRequest
from sg_ide.wiring.rollback import RollbackLog, current_content, missing_folders, remove_if_empty


def recover(request: WiringRequest) -> bool:
    """Undo what a killed run left half done. Returns whether there was such a run."""
    if not RollbackLog(_state_folder(request), seal="").path.is_file():
        return False
    with _exclusive(request, outside=True) as log:
        return log.roll_back()


def apply(plan: Plan, replan: Callable[[], Plan] | None = None) -> Plan:
    """Apply `plan`, or what `replan` makes of it once other runs have ended. Returns what was applied."""
    _check_writable(plan)
    with _exclusive(plan.request, outside=any(change.outside for change in plan.changes)) as log:
        log.roll_back()
        plan = replan() if replan else plan
        _check_writable(plan)
        for change in plan.changes:
            _check_unchanged(change)
        _write_all(plan, log)
    return plan


@contextlib.contextmanager
def _exclusive(request: WiringRequest, *, outside: bool) -> Iterator[RollbackLog]:
    with contextlib.ExitStack() as stack:
        if request.scope != "user":
            stack.enter_context(repository_state(request.root))
        folder = _state_folder(request)
        seal = stack.enter_context(held(folder / LOCK_NAME))
        if outside and request.scope != "user":
            stack.enter_context(held(request.machine.state_dir / LOCK_NAME))
        yield RollbackLog(folder, seal)


def _state_folder(request: WiringRequest) -> Path:
    if request.scope == "user":
        return request.machine.state_dir
    return Path(local_path(str(request.root), LOCK_NAME)).parent


def _write_all(plan: Plan, log: RollbackLog) -> None:
    name = log.path.name
    try:
        log.begin(plan.changes)
        for change in plan.changes:
            name = change.name
            _check_unchanged(change)
            _write(change)
        for change in plan.changes:
            if change.after is None:
                _prune(change.path.parent, plan)
        log.end()
    except OSError as error:
        log.roll_back()
        raise SgError(f"Could not write {name}: {error.strerror}.", "Every file is as it was.") from error
    except BaseException:
        log.roll_back()
        raise


def _write(change: Change) -> None:
    if change.after is None or change.kind == "link":
        remove_file(change.path)
    if change.after is None:
        return
    make_folders(change.path.parent)
    if change.kind == "link":
        change.path.symlink_to(os.fsdecode(change.after))
        give_to_folder_owner(change.path)
        return
    write_atomically(change.path, change.after)
    if change.kind == "executable":
        mode = stat.S_IMODE(change.path.stat().st_mode)
        change.path.chmod(mode | (mode & 0o444) >> 2)


def _prune(folder: Path, plan: Plan) -> None:
    while folder not in plan.kept_folders and remove_if_empty(folder):
        folder = folder.parent


def _check_unchanged(change: Change) -> None:
    relinked = change.kind != "link" and Path(os.path.realpath(change.path)) != change.path
    if relinked or current_content(change.path) != change.before:
        raise SgError(
            f"{change.name} changed after the plan was made.", "Nothing was written; run this again."
        )


def _check_writable(plan: Plan) -> None:
    """Replacing a file would succeed even where it is read-only, so that is checked here."""
    for change in plan.changes:
        missing = missing_folders(change.path.parent)
        folder = missing[-1].parent if missing else change.path.parent
        for path in (folder, *([change.path] if change.before is not None and change.kind != "link" else [])):
            if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
                what = change.name if path == change.path else f"The folder of {change.name}"
                skip = f", or pass `--skip {change.editors[0].name}`" if change.editors else ""
                raise SgError(f"{what} is read-only.", f"Nothing was written. Make it writable{skip}.")
