"""Kills, many processes at once, and input past the limits."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from mcp import Client, StdioServerParameters

from sg_ide.failures import FAILURE_LOG
from sg_ide.memory.constraints import confirm_constraint, list_constraints, propose_constraint
from sg_ide.memory.decisions import list_decisions
from sg_ide.memory.log_queries import all_entries
from tests.runtime.hosts import ClaudeCode
from tests.support.shop import RULE

KILLED = 9
CONFIRM_UNTIL_KILLED = f"""
import itertools, os, sys
from sg_ide.memory import constraints, decisions
calls = itertools.count()
def die(frame, event, function):
    calls_for_io = ("open", "BufferedWriter.write", "fsync", "replace", "chmod")
    is_io = event == "c_return" and function.__qualname__ in calls_for_io
    if is_io and next(calls) == int(sys.argv[2]):
        os._exit({KILLED})
sys.setprofile(die)
constraints.confirm_constraint(sys.argv[1], sys.argv[3])
"""
# Whether the hook is in time depends on the machine's load, which is not what is tested.
PATIENT_HOOK = """
from sg_ide.runtime import hook, respond
respond.DEADLINE_SECONDS, hook.GIVE_UP_SECONDS = 60, 70
hook.run_hook([])
"""
CAPPED = """
import resource, runpy
resource.setrlimit(resource.RLIMIT_DATA, (500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
runpy.run_module("sg_ide", run_name="__main__")
"""


def test_a_constraint_write_killed_at_any_point_loses_nothing_and_the_next_completes_it(shop):
    for step in range(100):
        rule, _ = propose_constraint(shop.root, f"Rule number {step}")
        before = shop.read(".sg/constraints.md")
        code = subprocess.call([sys.executable, "-c", CONFIRM_UNTIL_KILLED, shop.root, str(step), rule.id])
        assert shop.read(".sg/constraints.md") in (before, before.replace("[proposed] ", ""))
        confirm_constraint(shop.root, rule.id)
        assert [c.confirmed for c in list_constraints(shop.root)] == [True] * (step + 2)
        assert len(list_decisions(shop.root)) == step + 1
        if code != KILLED:
            break
    assert code == 0 and step > 10 and not list(shop.path.rglob("*-tmp"))


def test_eight_conversations_a_server_and_a_rebuild_at_once(shop):
    shop.write({f"bulk/m{n}.py": f"def step_{n}(x):\n" + "    x = x + 1\n" * 300 for n in range(200)})
    shop.run("index")
    prompts = [f"rename apply_discount, take {turn}" for turn in range(4)]

    def converse(name):
        for prompt in prompts:
            event = json.dumps(ClaudeCode(shop, name).prompt(prompt))
            assert RULE in subprocess.check_output(
                [sys.executable, "-c", PATIENT_HOOK], input=event, text=True
            )
        shop.run("constraint", "propose", f"Rule of {name}")

    async def use_server():
        command = StdioServerParameters(
            command=sys.executable, args=["-m", "sg_ide", "serve"], cwd=shop.root, env=dict(os.environ)
        )
        async with Client(command) as client:
            for number in range(5):
                found = await client.call_tool("sg_search", {"query": "apply_discount"})
                assert "shop/pricing.py" in found.content[0].text
                assert not (await client.call_tool("sg_decision", {"text": f"Choice {number}"})).is_error

    with ThreadPoolExecutor(10) as pool:
        work = [pool.submit(converse, f"talk{number}") for number in range(8)]
        work += [pool.submit(anyio.run, use_server)]
        work += [pool.submit(lambda: [shop.run("index", "--force") for _ in range(2)])]
    for each in work:
        each.result()
    logged = sorted((e.conversation, e.text) for e in all_entries(shop.root) if e.event == "prompt")
    assert logged == [(f"talk{number}", prompt) for number in range(8) for prompt in prompts]
    assert len(list_constraints(shop.root)) == 9 and len(list_decisions(shop.root)) == 5
    assert not (shop.path / ".sg/local" / FAILURE_LOG).exists()


def capped(repo, *arguments, stdin=""):
    if sys.platform != "linux":
        pytest.skip("needs Linux's limit on memory")
    command = [sys.executable, "-c", CAPPED, *arguments]
    finished = subprocess.run(command, cwd=repo.path, input=stdin, capture_output=True, text=True)
    assert "Traceback" not in finished.stderr
    return finished


@pytest.mark.parametrize(
    ("path", "command"),
    [
        (".sg/constraints.md", "constraint list"),
        (".sg/decisions.md", "decision list"),
        (".sg/config.toml", "wire --check"),
        (".sg/map.md", "map"),
        (".mcp.json", "wire --yes --agent=claude-code"),
        ("task.txt", "route --task-file=task.txt"),
    ],
)
def test_a_huge_file_is_refused_without_being_read(shop, path, command):
    os.truncate(shop.write({path: ""}).path / path, 2_000_000_000)
    finished = capped(shop, *command.split())
    os.unlink(shop.path / path)
    assert finished.returncode == 1 and "limit" in finished.stdout + finished.stderr


def test_extreme_source_files_cost_only_themselves(shop):
    shop.write({"nested.js": "(\n" * 400_000, "many.py": "def a():0\n" * 90_000, "huge.py": ""})
    os.truncate(shop.path / "huge.py", 2_000_000_000)
    assert capped(shop, "index").returncode == 0
    os.truncate(shop.path / "huge.py", 2_000_000)
    assert {row["path"] for row in shop.json("status")["skipped"]} == {"nested.js", "many.py", "huge.py"}
    assert shop.json("search", "apply_discount")["results"]


def test_a_huge_prompt_gets_its_constraints(shop):
    event = ClaudeCode(shop).prompt("apply_discount fails\n" + "a.b/c (x) " * 500_000)
    assert RULE in capped(shop, "hook", stdin=json.dumps(event)).stdout
