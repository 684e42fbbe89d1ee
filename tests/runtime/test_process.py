"""The hook as a process: its exit code, its imports, its deadline and where it acts."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from sg_ide.context import gather
from sg_ide.failures import FAILURE_LOG
from sg_ide.runtime import respond
from sg_ide.runtime.hook import MAX_INPUT_BYTES, PROBE_CONTEXT, answer
from sg_ide.runtime.respond import DEADLINE_SECONDS
from tests.runtime.hosts import HOSTS, ClaudeCode
from tests.support.sandbox import check_schema
from tests.support.shop import DISCOUNT_BODY, DISCOUNT_PROMPT, FILES, RULE

HOOK = [sys.executable, "-m", "sg_ide", "hook"]
LIGHT_MODULES = {
    *("sg_ide", "typing", "contextlib", "collections", "functools", "itertools", "math", "heapq", "bisect"),
    *("zlib", "fcntl", "msvcrt", "fnmatch", "encodings", "gc", "warnings", "runpy", "importlib", "errno"),
    # On Windows, `fnmatch` brings the second, and looks for the first.
    *("posix", "posixpath"),
}
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=30),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)


def imported(arguments, stdin=""):
    command = [sys.executable, "-X", "importtime", *arguments]
    finished = subprocess.run(command, input=stdin, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}, finished.stdout


@pytest.mark.parametrize("prompt", [DISCOUNT_PROMPT, "apply_discount crashes", "test apply_discount"])
def test_a_prompt_imports_only_light_modules(claude, prompt):
    # Only the first prompt after a change to the constraints loads the Markdown parser.
    ClaudeCode(claude.repo, "earlier").say("commit this")
    baseline, _ = imported(["-c", "import json, sqlite3"])
    modules, output = imported(HOOK[1:], json.dumps(claude.prompt(prompt)))
    assert DISCOUNT_BODY in output
    assert {name.partition(".")[0] for name in modules - baseline if name[0] != "_"} <= LIGHT_MODULES
    assert not [name for name in modules if name.startswith(("sg_ide.cli", "sg_ide.index.refresh"))]


def test_small_talk_and_edits_do_not_open_the_index(claude):
    for event in (claude.prompt("thanks"), claude.edit("shop/cart.py")):
        modules, _ = imported(HOOK[1:], json.dumps(event))
        assert "sg_ide.runtime.respond" in modules and "sqlite3" not in modules


@pytest.mark.parametrize(
    "raw",
    [b"", b"\xff\x00garbage", b"[]", b'{"hook_event_name": "Stop"}', b'{"jsonrpc": "2.0"}', b"[" * 200_000],
    ids=["empty", "binary", "list", "other event", "foreign", "deep"],
)
def test_input_that_is_no_event_gets_silence(shop, raw):
    finished = shop.run("hook", stdin=raw)
    assert finished.stdout == finished.stderr == ""


def test_input_past_the_limit_gets_silence(claude):
    assert claude.run(claude.prompt("x" * MAX_INPUT_BYTES)) == ""


def test_a_host_that_keeps_the_pipe_open_is_answered(claude):
    with subprocess.Popen(HOOK, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hook:
        hook.stdin.write(json.dumps(claude.prompt("thanks")).encode())
        hook.stdin.flush()
        assert hook.wait(60) == 0
        assert RULE in claude.context(hook.stdout.read())


def test_a_host_that_has_gone_does_not_fail_the_hook(claude):
    with subprocess.Popen(HOOK, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hook:
        hook.stdout.close()
        hook.stdin.write(json.dumps(claude.prompt("thanks")).encode())
    assert hook.returncode == 0


def test_a_search_that_hangs_leaves_the_constraints(claude, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(respond, "DEADLINE_SECONDS", 0.1)
    monkeypatch.setattr(gather, "index_for_prompt", lambda *_: release.wait() and None)
    context = claude.say(DISCOUNT_PROMPT)
    release.set()
    assert RULE in context and "```" not in context
    assert "deadline" in claude.repo.json("why")["problems"][0]


def test_two_seconds_after_its_start_the_hook_waits_for_nothing(claude, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(respond, "DEADLINE_SECONDS", DEADLINE_SECONDS)
    monkeypatch.setattr(gather, "index_for_prompt", lambda *_: release.wait(5) and None)
    output = answer(json.dumps(claude.prompt(DISCOUNT_PROMPT)).encode(), {}, time.monotonic() - 2)
    release.set()
    assert RULE in output and "deadline" in claude.repo.json("why")["problems"][0]


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b'{"hook_event_name": "UserPro', "is not JSON"),
        (b"", "0 bytes"),
        (b" " * MAX_INPUT_BYTES * 2, "limit"),
    ],
    ids=["cut off", "empty", "too large"],
)
def test_input_that_cannot_be_read_leaves_a_trace_for_doctor(shop, raw, cause):
    shop.run("hook", stdin=raw)
    [finding] = [check for check in shop.json("doctor", code=1)["checks"] if check["check"] == "failures"]
    assert finding["status"] == "fault" and cause in finding["detail"]


def test_a_fault_in_retrieval_leaves_the_constraints_and_a_traceback(claude, monkeypatch):
    monkeypatch.setattr(gather, "index_for_prompt", lambda *_: 1 / 0)
    assert RULE in claude.say(DISCOUNT_PROMPT)
    assert "ZeroDivisionError" in claude.repo.read(f".sg/local/{FAILURE_LOG}")


def test_a_read_only_repository_is_answered(claude):
    # Root may write anywhere until it gives up that capability.
    is_root = os.name == "posix" and os.geteuid() == 0
    if os.name != "posix" or (is_root and not shutil.which("setpriv")):
        pytest.skip("needs file modes that bind this user")
    wrapper = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * is_root
    subprocess.run(["chmod", "-R", "a-w", claude.repo.root], check=True)
    event = json.dumps(claude.prompt(DISCOUNT_PROMPT))
    finished = subprocess.run([*wrapper, *HOOK], input=event, capture_output=True, text=True, check=True)
    was_logged = (claude.repo.path / ".sg/local/log").exists()
    subprocess.run(["chmod", "-R", "u+w", claude.repo.root], check=True)
    assert DISCOUNT_BODY in claude.context(finished.stdout) and not was_logged


def test_a_repository_that_nobody_wired_is_left_alone(repo):
    repo.write({"a.py": "def apply_discount():\n    pass\n"})
    assert ClaudeCode(repo).say(DISCOUNT_PROMPT) == ""
    assert not (repo.path / ".sg").exists()


def test_a_subfolder_gets_the_whole_repository(claude):
    event = {**claude.prompt(DISCOUNT_PROMPT), "cwd": str(claude.repo.path / "accounts")}
    assert DISCOUNT_BODY in claude.send(event)


def test_a_probe_is_answered_and_not_logged(claude):
    assert claude.send({**claude.prompt("x"), "sg_probe": True}) == PROBE_CONTEXT
    assert not (claude.repo.path / ".sg/local/log").exists()


@pytest.mark.parametrize("name", ["local", "local/log", "local/log/pruned", "local/index.db"])
def test_a_link_in_the_local_folder_is_not_written_through(repo, tmp_path, name):
    outside = tmp_path / "outside"
    outside.mkdir()
    link = repo.write(FILES).path / ".sg" / name
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(outside if name in ("local", "local/log") else outside / "file")
    assert RULE in ClaudeCode(repo).say(DISCOUNT_PROMPT)
    assert list(outside.iterdir()) == []


def test_a_committed_local_folder_gives_no_stale_or_outside_text(claude, tmp_path):
    claude.say(DISCOUNT_PROMPT)
    claude.repo.git("add", "-f", ".")
    claude.repo.write({"shop/pricing.py": "\ndef apply_discount(total):\n    return 'cloned'\n"}).commit()
    claude.repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = type(claude.repo)(tmp_path / "clone")
    context = ClaudeCode(clone, "../../../escape").say("rename apply_discount")
    assert "'cloned'" in context and DISCOUNT_BODY not in context and "coupon" not in context
    assert [path.parent for path in tmp_path.rglob("*escape*.jsonl")] == [clone.path / ".sg/local/log"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(HOSTS), st.booleans(), st.integers(0, 20), JSON_VALUES)
@example(HOSTS[0], False, 2, "a\0b")
@example(HOSTS[0], False, 4, "apply_discount \ud800")
@example(HOSTS[0], True, 5, {"file_path": "x" * 5_000})
def test_any_value_in_any_field_gives_a_valid_reply_or_none(shop, kind, is_edit, position, value):
    event = kind(shop).edit("shop/cart.py") if is_edit else kind(shop).prompt(DISCOUNT_PROMPT)
    event[list(event)[position % len(event)]] = value
    if output := answer(json.dumps(event).encode(), {"DEVIN_PROJECT_DIR": shop.root}, time.monotonic()):
        check_schema("hook/reply", json.loads(output))
    assert not (shop.path / ".sg/local" / FAILURE_LOG).exists()
