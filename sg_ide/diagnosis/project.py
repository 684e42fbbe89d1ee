"""Check what every editor shares: the index, the team's files, the hook's health and the optional models."""

import os
import time
from collections.abc import Iterator, Mapping

from sg_ide.config import CONFIG_PATH
from sg_ide.context.hook_settings import SWITCH_VARIABLE, read_settings
from sg_ide.failures import CRASH_LOG, FAILURE_LOG, RECORDS_LOG, failure_path, spare_failure_path
from sg_ide.findings import Finding
from sg_ide.index.discover import WITHHELD
from sg_ide.index.other_release import is_of_another_release
from sg_ide.index.problems import is_being_refreshed
from sg_ide.index.status import index_status, why_empty
from sg_ide.memory.log import DAY_SECONDS
from sg_ide.models.readiness import readiness
from sg_ide.plurals import counted
from sg_ide.repo import LOCAL_DIR, STATE_DIR
from sg_ide.reports.doctor import time_ago

RECENT_FAILURE_SECONDS = 7 * DAY_SECONDS
# A call that fails in part is logged just after its failure.
SAME_CALL_SECONDS = 5
_TRACEBACK_BYTES = 100_000


def check_index(root: str) -> Iterator[Finding]:
    status = index_status(root)
    for problem in status.problems:
        if problem.severity != "info":
            yield Finding("index", problem.severity, problem.cause, problem.fix)
    if withheld := sum(skipped.reason.startswith(WITHHELD) for skipped in status.skipped):
        detail = f"{counted(withheld, 'path')} withheld by editors' deny rules; `sg-ide status` says which."
        yield Finding("withheld", "info", detail)
    if status.state == "unreadable" and is_being_refreshed(root):
        yield Finding("index", "info", "It is being built.")
    elif status.state == "unreadable" and is_of_another_release(root):
        yield Finding("index", "info", "It is of another release, so the next prompt has it rebuilt.")
    elif status.state == "missing" and _is_fresh_checkout(root):
        yield Finding("index", "info", "The first prompt starts to build it; `sg-ide index` does so now.")
    elif status.state == "missing":
        is_served = os.path.isdir(os.path.join(root, STATE_DIR))
        effect = "the first prompts get no code" if is_served else "the hook leaves this folder alone"
        yield Finding("index", "warning", f"There is none yet, so {effect}.", "Run `sg-ide index`.")
    elif status.state == "unreadable":
        yield Finding(
            "index", "fault", "It is damaged, or of another release.", "Run `sg-ide index --force`."
        )
    elif not status.files and not status.stale:
        yield Finding(
            "index",
            "warning",
            f"It holds no files. {why_empty(root, status)}",
            "`sg-ide status` lists what was skipped.",
        )
    elif not any(problem.severity == "fault" for problem in status.problems):
        stale = f" Changed since, for the next prompt to take in: {len(status.stale):,}." * bool(status.stale)
        yield Finding(
            "index", "ok", f"{counted(status.files, 'file')}, {counted(status.symbols, 'symbol')}.{stale}"
        )


def check_switch(root: str, environ: Mapping[str, str]) -> Iterator[Finding]:
    if not read_settings(root, {}).enabled:
        fix = f"Remove `enabled = false` under [hook] in {CONFIG_PATH}."
        yield Finding("injection", "warning", "The hook is switched off for this repository.", fix)
    elif not read_settings(root, environ).enabled:
        detail = "The hook is switched off for editors that are started from this shell."
        yield Finding("injection", "warning", detail, f"Unset {SWITCH_VARIABLE}.")


def check_failures(root: str, keeper: str, calls: Mapping[str, float]) -> Iterator[Finding]:
    """A hook that fails before it knows its repository leaves its traceback in the user's state folder."""
    failures = recent_failures(FAILURE_LOG, root, keeper, os.path.expanduser("~"))
    for path, failed_at, cause in failures:
        detail = f"The hook failed {time_ago(failed_at)} ({cause})"
        fix = f"{path} has the traceback. Delete it once `sg-ide why PROMPT` works."
        if max(calls.values(), default=0.0) > failed_at + SAME_CALL_SECONDS:
            yield Finding("failures", "warning", f"{detail}, and has answered since.", fix)
        else:
            yield Finding("failures", "fault", f"{detail}.", fix)
    lapses = recent_failures(RECORDS_LOG, root, keeper)
    for path, failed_at, cause in lapses:
        detail = f"A log or cache could not be used {time_ago(failed_at)} ({cause}), so context may repeat."
        yield Finding(
            "failures", "warning", detail, f"{path} has the traceback. Delete it once that is mended."
        )
    if not failures and not lapses:
        yield Finding("failures", "ok", "The hook has not failed in the last week.")
    for path, failed_at, cause in recent_failures(CRASH_LOG, root):
        detail = f"A command failed {time_ago(failed_at)} ({cause})."
        yield Finding(
            "failures", "warning", detail, f"{path} has the traceback. Delete it once the command works."
        )


def check_models(environ: Mapping[str, str]) -> Iterator[Finding]:
    for name, is_ready, detail in readiness(environ):
        subject = name.capitalize() if len(name) > 3 else name.upper()
        yield Finding("optional", "ok" if is_ready else "info", f"{subject}: {detail}")


def recent_failures(name: str, *folders: str) -> list[tuple[str, float, str]]:
    paths = {place(folder, name) for folder in folders for place in (failure_path, spare_failure_path)}
    return [failure for path in sorted(paths) if (failure := _recent_failure(path))]


def _recent_failure(path: str) -> tuple[str, float, str] | None:
    """The path, the time and the traceback's last line."""
    # A full disk leaves it empty, and the traceback in the spare place.
    if not os.path.isfile(path) or not os.path.getsize(path):
        return None
    if time.time() - os.path.getmtime(path) > RECENT_FAILURE_SECONDS:
        return None
    with open(path, encoding="utf-8", errors="replace") as file:
        return path, os.path.getmtime(path), file.read(_TRACEBACK_BYTES).strip().rpartition("\n")[2][:200]


def _is_fresh_checkout(root: str) -> bool:
    """A clone or a worktree has the team's folder, but nothing of this machine's in it."""
    return os.path.isdir(os.path.join(root, STATE_DIR)) and not os.path.isdir(os.path.join(root, LOCAL_DIR))
