"""Analyze files on all cores.

Workers are plain subprocesses on pipes. Unlike a `multiprocessing` pool they end when their parent does,
do not import the caller's main module, and lose only one file when a grammar crashes.
"""

import contextlib
import gc
import os
import pickle
import subprocess
import sys
import threading
from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from sg_ide.errors import SgError
from sg_ide.index.analyze import AnalyzedFile, SkippedFile, analyze_file
from sg_ide.index.background import module_command

BATCH_FILES = 16
BATCHES_AHEAD_PER_WORKER = 3

Outcome = AnalyzedFile | SkippedFile


class WorkerStartError(SgError):
    """No file is to blame."""


class _Worker:
    def __init__(self, root: str) -> None:
        self._root = root
        self._start()

    def analyze(self, paths: list[str]) -> list[Outcome]:
        outcomes = self._ask(paths)
        if outcomes is not None:
            return outcomes
        self.stop()
        self._start()
        if len(paths) == 1:
            return [SkippedFile(paths[0], "the parser crashed")]
        return [outcome for path in paths for outcome in self.analyze([path])]

    def stop(self) -> None:
        self._process.kill()
        with contextlib.suppress(OSError, ValueError):
            self._process.communicate()

    def _ask(self, paths: list[str]) -> list[Outcome] | None:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump((self._root, paths), self._process.stdin)
            self._process.stdin.flush()
            outcomes: list[Outcome] = pickle.load(self._process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            return None
        return outcomes

    def _start(self) -> None:
        """A worker first answers an empty batch, so that only one that ran can blame a file."""
        command = module_command("sg_ide.index.workers")
        cause = "A worker could not start ({}), so files were indexed on one core."
        fix = f"`{' '.join(command)}` shows why."
        try:
            self._process: subprocess.Popen[bytes] = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise WorkerStartError(cause.format(error), fix) from error
        if self._ask([]) != []:
            self.stop()
            raise WorkerStartError(cause.format("it gave no answer"), fix)


def analyze_in_parallel(root: str, paths: list[str]) -> Iterator[Outcome]:
    """Outcomes in the order of `paths`, holding only a few batches in memory."""
    batches = [paths[start : start + BATCH_FILES] for start in range(0, len(paths), BATCH_FILES)]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers: dict[int, _Worker] = defaultdict(lambda: _Worker(root))

    def analyze(batch: list[str]) -> list[Outcome]:
        return workers[threading.get_ident()].analyze(batch)

    pending: deque[Future[list[Outcome]]] = deque()
    threads = ThreadPoolExecutor(cores)
    try:
        for batch in batches:
            pending.append(threads.submit(analyze, batch))
            if len(pending) > BATCHES_AHEAD_PER_WORKER * cores:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        threads.shutdown(cancel_futures=True)
        for worker in workers.values():
            worker.stop()


def _serve_batches() -> None:
    # A file's matches are many small objects in no cycle, which are not worth scanning.
    gc.set_threshold(100_000)
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            root, paths = pickle.load(sys.stdin.buffer)
            pickle.dump([analyze_file(root, path) for path in paths], sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve_batches()
