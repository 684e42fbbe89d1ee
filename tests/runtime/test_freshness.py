"""A change just before a prompt shows in that prompt."""

import json
import os
import subprocess
import sys

import pytest

from sg_ide.index import freshness
from tests.runtime.hosts import ClaudeCode
from tests.support.shop import DISCOUNT_BODY, DISCOUNT_PROMPT, FILES, REFUND_BODY, RULE


def test_a_small_repository_is_indexed_within_the_prompt(repo):
    assert DISCOUNT_BODY in ClaudeCode(repo.write(FILES)).say(DISCOUNT_PROMPT)


def test_an_edit_that_keeps_the_size_and_the_time(claude):
    path = claude.repo.path / "shop/pricing.py"
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"> 100", b"> 999"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "percent > 999" in claude.say(DISCOUNT_PROMPT)


def test_a_new_file_in_a_new_folder(claude):
    claude.repo.write({"loyalty/points/earn.py": "def award_points(order):\n    return 7\n"})
    assert "loyalty/points/earn.py:1-2" in claude.say("add a cap to award_points")


def test_a_committed_deletion(claude):
    claude.repo.commit().git("rm", "-q", "shop/pricing.py")
    claude.repo.commit()
    assert "shop/pricing.py" not in claude.say(DISCOUNT_PROMPT)


def test_a_branch_switch(claude):
    claude.repo.commit().git("checkout", "-qb", "other")
    claude.repo.write({"shop/pricing.py": "\n\ndef apply_discount(total):\n    return 'other'\n"}).commit()
    assert "shop/pricing.py:3-4" in claude.say(DISCOUNT_PROMPT)
    claude.repo.git("checkout", "-q", "main")
    context = claude.say(DISCOUNT_PROMPT)
    assert "shop/pricing.py:1-5" in context and DISCOUNT_BODY in context


def test_a_large_change_goes_to_the_background_and_the_prompt_gets_what_is_current(claude, monkeypatch):
    started = []
    monkeypatch.setattr(freshness, "INLINE_BYTES", 0)
    monkeypatch.setattr(freshness, "refresh_in_background", lambda root, **_: started.append(root))
    claude.repo.write({"shop/pricing.py": "def apply_discount():\n    pass\n"})
    context = claude.say("add logging to apply_discount and issue_refund")
    assert RULE in context and REFUND_BODY in context and "shop/pricing.py" not in context
    assert started


def test_a_partial_scan_still_injects_what_is_on_disk(claude, monkeypatch):
    monkeypatch.setattr("sg_ide.index.scan.MAX_SCANNED_ENTRIES", 0)
    monkeypatch.setattr(freshness, "refresh_in_background", lambda *_, **__: None)
    claude.repo.write({"shop/pricing.py": "def apply_discount():\n    return 'new'\n"})
    assert "return 'new'" in claude.say(DISCOUNT_PROMPT)


@pytest.mark.skipif(sys.platform != "linux", reason="the hook forks only on Linux")
@pytest.mark.parametrize("is_announced", [False, True], ids=["by a person", "by the agent"])
def test_a_scan_on_another_core_brings_in_a_new_file(claude, is_announced):
    claude.repo.write({"shop/gifts.py": "def wrap_gift(box):\n    return box.ribbon\n"})
    if is_announced:
        claude.send(claude.edit("shop/gifts.py"))
    script = (
        "from sg_ide.index import early_scan; from sg_ide.runtime import hook, respond; "
        "early_scan.MIN_INDEX_BYTES = 0; respond.DEADLINE_SECONDS = 60; hook.run_hook([])"
    )
    event = json.dumps(claude.prompt("rename wrap_gift"))
    assert "box.ribbon" in subprocess.check_output([sys.executable, "-c", script], input=event, text=True)
