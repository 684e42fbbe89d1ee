"""Play recorded conversations through the hook in this process, with the harness that scores them."""

import importlib.util
import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from timing import SG_IDE

from sg_ide.index import freshness
from sg_ide.index.refresh import refresh
from sg_ide.runtime import respond
from sg_ide.runtime.hook import answer


def load_harness(path: Path) -> ModuleType:
    sys.dont_write_bytecode = True
    spec = importlib.util.spec_from_file_location("replay", path)
    module = sys.modules["replay"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def turns_of(harness: ModuleType, records: list[dict], clones: Path, work: Path) -> Iterator[Any]:
    """Each turn, just after its prompt was answered. What the agent then did is filled in later."""

    class InProcess(harness.Host):
        def run(self, root: Path, *arguments: str, stdin: str = "") -> bytes:
            if arguments == ("hook",):
                return answer(stdin.encode(), self.env, time.monotonic()).encode()
            if arguments == ("index",):
                refresh(str(root))
                return b""
            return super().run(root, *arguments, stdin=stdin)

    host = InProcess(SG_IDE, work.resolve())
    os.environ["HOME"] = host.env["HOME"]
    # A fit must not depend on how busy the machine is.
    respond.DEADLINE_SECONDS = 600
    freshness.INLINE_ENTRIES = freshness.INLINE_BYTES = 10**9
    for record in records:
        yield from harness.replay(host, harness.clone_of(clones, record["repo"]), record)


def read_records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8-sig").split("\n") if line.strip()]
