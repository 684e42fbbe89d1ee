"""Wait for work only so long."""

import _thread
import time
from collections.abc import Callable


def finishes_by(deadline: float, work: Callable[[], object]) -> bool:
    """Run `work` beside the caller until `deadline` on `time.monotonic`, and pass on what it raises.

    A thread, because a signal cannot interrupt SQLite and Windows has no alarm. Late work ends with the
    process. `threading` is slower to import, and would wait for it.
    """
    done = _thread.allocate_lock()
    done.acquire()
    errors: list[Exception] = []

    def run() -> None:
        try:
            work()
        except Exception as error:
            errors.append(error)
        finally:
            done.release()

    _thread.start_new_thread(run, ())
    in_time = done.acquire(timeout=max(0.0, deadline - time.monotonic()))
    if errors:
        raise errors[0]
    return in_time
