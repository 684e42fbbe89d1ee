import json
import os
import shutil

import pytest


class StandIn:
    """An `sg-ide` in `~/.local/bin` that records its input and then runs a line of shell."""

    def __init__(self, home):
        self._program = home / ".local" / "bin" / "sg-ide"
        self._record = home / "events"

    def install(self, then):
        self._program.parent.mkdir(parents=True, exist_ok=True)
        self._program.write_text(f'#!/bin/sh\n[ "$1" = hook ] && (cat; echo) >> "$HOME/events"\n{then}\n')
        self._program.chmod(0o755)
        # The name that PowerShell looks for in that folder.
        shutil.copy(self._program, self._program.with_suffix(".exe"))

    def reply_with(self, context):
        self.install(f"echo '{json.dumps({'hookSpecificOutput': {'additionalContext': context}})}'")

    def events(self):
        lines = self._record.read_bytes().splitlines() if self._record.exists() else []
        return [json.loads(line) for line in lines if line]


@pytest.fixture
def stand_in(home, monkeypatch):
    """The real tool is off the PATH, as it is for a teammate who has not installed it."""
    if os.name == "nt":
        pytest.skip("the stand-in for sg-ide is a shell script")
    monkeypatch.setenv("PATH", os.defpath)
    return StandIn(home)
