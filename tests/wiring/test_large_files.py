"""A large settings file is edited exactly, and the part that is not ours is read only once or twice."""

import json
import subprocess

from hypothesis import given
from hypothesis import strategies as st

from sg_ide.wiring import diff, jsonc_parser

HISTORY = [{"display": f"Prompt {number} about sg-ide \U0001f600"} for number in range(100)]
LINES = st.lists(st.sampled_from([b"a\n", b"b\n", b"\n", b"c"]), min_size=1, max_size=8).map(b"".join)


def test_the_users_history_is_not_walked_and_the_diff_applies(cli, home, monkeypatch):
    state, walked = home / ".claude.json", []
    projects = {f"/project{number}": {"history": HISTORY} for number in range(50)}
    original = json.dumps({"projects": projects, "after": HISTORY * 20}, indent=2).encode()
    state.write_bytes(original)
    usual = jsonc_parser.ParsedText._container
    monkeypatch.setattr(jsonc_parser.ParsedText, "_container", lambda *a: walked.append(1) or usual(*a))
    changes = cli.wire("claude-code", "--scope=local", "--json")["changes"]
    [patch] = [change["diff"] for change in changes if change["path"] == "~/.claude.json"]
    wired = state.read_bytes()
    cli.unwire()
    assert state.read_bytes() == original and 0 < len(walked) < 500
    subprocess.run(["git", "apply", "-p1"], cwd=home, input=patch.encode(), check=True)
    assert state.read_bytes() == wired


@given(LINES, LINES, st.integers(0, 2))
def test_skipping_the_unchanged_ends_does_not_change_a_diff(old, new, where):
    lines = [b"%d %s\n" % (number, b"x" * 600) for number in range(600)]
    head, tail = b"".join(lines[: 300 * where]), b"".join(lines[300 * where :])
    short_head, short_tail = b"".join(lines[: 300 * where][-5:]), b"".join(lines[300 * where :][:5])

    def body(before, after):
        text = diff.unified_diff(before + old + after, before + new + after, "a", "b", 3)
        return [line for line in text.split("\n") if not line.startswith("@@")]

    assert body(head, tail) == body(short_head, short_tail)
