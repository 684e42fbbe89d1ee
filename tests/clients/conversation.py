"""One prompt to a real client, cut off from the network where the system allows it.

The model has to live in the client's network namespace, so both are started by running this module there.
"""

import functools
import json
import os
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

from tests.clients.model import ANSWER, LoopbackModel
from tests.clients.recipes import CLIENTS
from tests.support.sandbox import CHECKOUT

CLIENT_SECONDS = 300
NAMESPACES = ["--net", "--pid", "--fork", "--kill-child", "--mount-proc"]


@functools.cache
def isolation():
    """The words before a command that give it no network and end its children with it, or none."""
    if sys.platform != "linux":
        return []
    for words in (["unshare", *NAMESPACES], ["unshare", "--map-root-user", *NAMESPACES]):
        if subprocess.run(["env", *words, "true"], capture_output=True).returncode == 0:
            return words
    return []


def converse(name, program, folder, prompt, calls=(), next_run=None, answer=ANSWER, sent_back=0):
    """The requests that reach the model when `prompt` is typed in `folder` and the model makes `calls`.

    `next_run` stands in the prompt's place in a second run of the client, such as one that resumes the first.
    `sent_back` is how often the model must go on after it has answered.
    """
    job = {
        "name": name,
        "program": str(program),
        "folder": str(folder),
        "prompt": prompt,
        "calls": calls,
        "next_run": next_run,
        "answer": answer,
        "isolated": bool(isolation()),
    }
    finished = subprocess.run(
        [*isolation(), sys.executable, "-m", __name__],
        input=json.dumps(job),
        cwd=CHECKOUT,
        capture_output=True,
        text=True,
    )
    transcript = (Path.home().parent / "client.log").read_text(errors="replace")
    print(transcript, finished.stderr)
    assert finished.returncode == 0, f"{name} failed"
    requests = json.loads(finished.stdout)
    # A driver may have started a further thread just as the first one got through.
    assert CLIENTS[name].driver or len(requests) == len(calls) + 1 + bool(next_run) + sent_back, (
        f"{name} made {len(requests)} requests"
    )
    return requests


def _run_job(name, program, folder, prompt, calls, next_run, answer, isolated):
    if isolated:
        raise_loopback()
    scratch = Path.home().parent
    (scratch / "tmp").mkdir(exist_ok=True)
    os.chdir(folder)
    model = LoopbackModel(calls, calls[0][0] if CLIENTS[name].driver else None, answer)
    # The model refuses to act as a proxy, which keeps clients off the network where there is no namespace.
    os.environ.update(TMPDIR=str(scratch / "tmp"), HTTPS_PROXY=model.url, NO_PROXY="127.0.0.1,localhost")
    # A file, since a pipe would stay open for as long as any process that the client leaves behind.
    with open(scratch / "client.log", "w") as log:
        run = functools.partial(
            subprocess.run,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            timeout=CLIENT_SECONDS,
            check=True,
        )
        commands, environment = CLIENTS[name].launch(model.url, prompt)
        if next_run:
            at = commands[-1].index(prompt)
            commands.append([*commands[-1][:at], *next_run, *commands[-1][at + 1 :]])
        for arguments in commands:
            run([*CLIENTS[name].driver, program, *arguments], env={**os.environ, **environment})
    # Copilot unpacks some hundred megabytes into every new home.
    shutil.rmtree(Path.home() / ".cache", ignore_errors=True)
    print(json.dumps(model.requests))


def raise_loopback():
    import fcntl

    set_interface_flags, up = 0x8914, 0x1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_interface_flags, struct.pack("16sH22x", b"lo", up))


if __name__ == "__main__":
    _run_job(**json.load(sys.stdin))
