"""Type a prompt into Zed's agent panel on a virtual screen, until the model has given its last answer.

Run as `zed_session.py PROGRAM MODEL_URL PROMPT` in the project's folder.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request

SESSION_SECONDS = 280
FIRST_WAIT_SECONDS = 5


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


def xdotool(*arguments):
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True, timeout=60).stdout.split()


def progress(url):
    with urllib.request.urlopen(url) as reply:
        return json.load(reply)


def main(program, url, prompt):
    deadline = time.monotonic() + SESSION_SECONDS
    display = f":{100 + int(url.rpartition(':')[2]) % 30000}"
    os.environ["DISPLAY"] = display
    screen = ["Xvfb", display, "-displayfd", "1", "-noreset", "-screen", "0", "1024x768x24"]
    with running(screen, stdout=subprocess.PIPE) as server:
        assert server.stdout.readline(), "Xvfb did not start"
        with running([program, os.getcwd()]) as zed:
            wait, next_try = FIRST_WAIT_SECONDS, 0
            while not (state := progress(url))["finished"]:
                assert zed.poll() is None, "Zed has quit"
                assert time.monotonic() < deadline, "no request offered our tools"
                windows = xdotool("search", "--onlyvisible", "--class", "zed")
                # Nothing tells when the panel and the server are ready, so each try starts a new thread.
                if windows and not state["requests"] and time.monotonic() > next_try:
                    xdotool("windowfocus", windows[-1], "key", "F7", "sleep", str(wait / 4))
                    xdotool("type", prompt)
                    xdotool("key", "Return")
                    next_try, wait = time.monotonic() + wait, wait * 1.3
                time.sleep(0.5)


if __name__ == "__main__":
    # Zed binds a socket among its data, and the scratch home's path can be too long for one. ZED_STATELESS
    # would avoid the socket, but on a busy machine its database in memory often crashes or hangs.
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as data:
        os.environ["XDG_DATA_HOME"] = data
        main(*sys.argv[1:])
