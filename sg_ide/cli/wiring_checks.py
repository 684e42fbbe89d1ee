"""What `wire` does after writing: build the index, and start the commands as an editor would."""

import sqlite3
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from sg_ide.cli.common import progress_bar
from sg_ide.cli.wiring_output import Results, Screen
from sg_ide.diagnosis.probe import probe_hook, probe_server
from sg_ide.errors import SgError
from sg_ide.plurals import counted
from sg_ide.wiring.plan import Plan


def build_index(root: Path, screen: Screen) -> dict[str, int] | None:
    from sg_ide.index.refresh import refresh

    try:
        with progress_bar("Indexing") as progress:
            done = refresh(str(root), progress=progress)
    except (SgError, sqlite3.Error) as error:
        # The wiring stands without it, so the user should still learn what is left to approve.
        screen.line(f"The index could not be built: {error}\n", "yellow")
        return None
    screen.line(f"Indexed {counted(done.files, 'file')} with {counted(done.symbols, 'symbol')}.\n")
    return {"files": done.files, "symbols": done.symbols}


def try_out(plan: Plan, screen: Screen) -> Results:
    """Start each distinct command once, without the active virtual environment."""
    request = plan.request
    env = request.machine.editor_environment()
    servers = {setup.server for setup in plan.setups if setup.server}
    hooks = {setup.hook for setup in plan.setups if setup.hook}
    with ExitStack() as stack:
        # At user scope the folder that we happen to be in stays untouched.
        root = (
            stack.enter_context(tempfile.TemporaryDirectory())
            if request.scope == "user"
            else str(request.root)
        )
        stack.enter_context(screen.waiting("Starting the server and the hook"))
        pool = stack.enter_context(ThreadPoolExecutor())
        running = {hook: pool.submit(probe_hook, hook, root, env) for hook in hooks}
        running.update(
            (argv, pool.submit(probe_server, _expanded(argv, root), root, env)) for argv in servers
        )
        return {command: future.result() for command, future in running.items()}


def _expanded(argv: tuple[str, ...], root: str) -> list[str]:
    return [root if word == "${workspaceFolder}" else word for word in argv]
