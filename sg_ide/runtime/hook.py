"""`sg-ide hook`: one event in, at most one reply out, in time, and exit code 0 whatever happens."""

import contextlib
import json
import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import TypeVar

from sg_ide.deadline import finishes_by
from sg_ide.editors.events import Event, Payload
from sg_ide.editors.hosts import read_event
from sg_ide.errors import SgError
from sg_ide.multi_root import keeper_of
from sg_ide.ownership import give_tree_to_folder_owner
from sg_ide.repo import LOCAL_DIR
from sg_ide.workspace import root_for_editor

MAX_INPUT_BYTES = 16_000_000
INPUT_SECONDS = 1.0
# The deadline for gathering, and a moment in which to fit and log what was ready.
GIVE_UP_SECONDS = 2.3
PROBE_CONTEXT = "sg-ide: the hook answers."

T = TypeVar("T")


def run_hook(arguments: Sequence[str]) -> int:
    """Unknown arguments are ignored: an argument parser's exit code 2 would block the prompt."""
    # The processor time used so far is the best estimate of how long ago the host started us.
    started = time.monotonic() - min(time.process_time(), 0.2)
    with contextlib.suppress(Exception, KeyboardInterrupt):
        if os.isatty(0):
            print("sg-ide hook reads an editor's event. Try `sg-ide why PROMPT`.", file=sys.stderr)
            return 0
        raw = _read_input(started + INPUT_SECONDS)
        reply = answer(raw, os.environ, started, _named_path(arguments), may_fork=True)
        # Unbuffered, so that a host that has gone cannot make Python's exit fail.
        with open(1, "wb", closefd=False) as output:
            output.write(reply.encode())
    return 0


def answer(
    raw: bytes, environ: Mapping[str, str], started: float, path: str | None = None, *, may_fork: bool = False
) -> str:
    """The reply to the event in `raw`, or nothing. A failure at any step is saved for `doctor`."""
    root = None
    try:
        if len(raw) > MAX_INPUT_BYTES:
            raise SgError(f"The hook's input is larger than the limit of {MAX_INPUT_BYTES:,} bytes.")
        event = read_event(raw, environ)
        root = event and _root_of(event, environ, path)
        if event is None or not (root or event.is_probe):
            return ""
        reply: Payload | None = event.host.reply(event, PROBE_CONTEXT)
        if root and not event.is_probe:
            if may_fork and event.name == "prompt":
                from sg_ide.index.early_scan import start_scan

                start_scan(root)
            from sg_ide.runtime.enforcement import check_seconds, respond_with_checks

            work = partial(respond_with_checks, root, event, environ, started)
            seconds = max(GIVE_UP_SECONDS, check_seconds(event))
            reply = _in_time(root, work, started, seconds) if may_fork else work()
        # ASCII escapes survive any code page between us and the host.
        return json.dumps(reply) + "\n" if reply else ""
    except Exception as error:
        from sg_ide.failures import note_failure

        note_failure(root or path or os.curdir, error)
        return ""


def _in_time(root: str, work: Callable[[], T], started: float, seconds: float) -> T:
    """The last resort, for whatever has no deadline of its own, such as a file on a mount that hangs."""
    results: list[T] = []

    def run() -> None:
        try:
            results.append(work())
        finally:
            give_tree_to_folder_owner(os.path.join(keeper_of(root), LOCAL_DIR))

    if not finishes_by(started + seconds, run) and not results:
        raise SgError(f"The hook had no answer after {seconds:g} s, and gave up.")
    return results[0]


def _read_input(deadline: float) -> bytes:
    """What has arrived by `deadline`, should the host keep the pipe open."""
    data = bytearray()

    def read() -> None:
        # Reading on past the limit spares the host a broken pipe.
        while chunk := os.read(0, 1 << 16):
            if len(data) <= MAX_INPUT_BYTES:
                data.extend(chunk)

    finishes_by(deadline, read)
    return bytes(data)


def _named_path(arguments: Sequence[str]) -> str | None:
    path = dict(pairwise(arguments)).get("--path")
    return path if path and os.path.isdir(path) else None


def _root_of(event: Event, environ: Mapping[str, str], path: str | None) -> str | None:
    project = "" if path else environ.get(event.host.folder_variable, "")
    project = project if os.path.isdir(project) else ""
    further = () if path else event.host.further_folders(project or event.folders[0])
    return root_for_editor([path] if path else event.folders, project, further, _is_switched_on)


def _is_switched_on(root: str) -> bool:
    from sg_ide.context.hook_settings import read_settings

    return read_settings(root, {}).enabled
