"""The index recovers by itself, or `why`, `status` and `doctor` say why not."""

import contextlib
import sqlite3
import sys
import threading
import time

import pytest

from sg_ide.diagnosis.project import check_index
from sg_ide.engine import Engine
from sg_ide.index import background, freshness
from sg_ide.index import refresh as refreshing
from sg_ide.index.problems import index_problems, note_unfinished
from sg_ide.index.refresh import refresh
from sg_ide.index.scan import stamp_of
from sg_ide.index.status import index_status
from tests.index.test_refresh import for_prompt, function, many_files, names, wait_for
from tests.runtime.hosts import ClaudeCode
from tests.support.shop import DISCOUNT_PROMPT


def is_named_everywhere(repo, words):
    texts = (repo.run("why").stdout, repo.run("status").stdout, str(list(check_index(repo.root))))
    return all(words in text for text in texts)


def change_database(repo, statement, *values):
    with contextlib.closing(sqlite3.connect(repo.path / ".sg/local/index.db")) as db, db:
        db.execute(statement, values)


def test_work_that_outlasts_the_prompt_moves_to_the_background(shop, monkeypatch):
    release, analyze = threading.Event(), refreshing.analyze_file
    monkeypatch.setattr(refreshing, "analyze_file", lambda *file: release.wait(60) and analyze(*file))
    shop.write({"slow.py": function("slow")})
    found = names(freshness.index_for_prompt(shop.root, time.monotonic() + 0.8))
    release.set()
    assert "apply_discount" in found and "slow" not in found
    wait_for(shop, "slow")


def test_after_a_refresh_was_killed_no_prompt_tries_again(shop, monkeypatch):
    note_unfinished(shop.write({"new.py": function("new")}).root)
    assert "did not finish" in str(index_status(shop.root).problems[0])
    monkeypatch.setattr(refreshing, "refresh", None)
    for_prompt(shop).close()
    wait_for(shop, "new")


@pytest.mark.parametrize("config", ["<<<<<<< HEAD\n", '[index]\nexclude = "legacy/"\n'])
def test_a_broken_config_is_named_until_it_is_mended(shop, config):
    ClaudeCode(shop.write({".sg/config.toml": config})).say(DISCOUNT_PROMPT)
    assert is_named_everywhere(shop, "config.toml") and shop.json("status")["state"] == "stale"
    ClaudeCode(shop.write({".sg/config.toml": ""})).say(DISCOUNT_PROMPT)
    assert (index_status(shop.root).state, index_problems(shop.root)) == ("current", [])


@pytest.mark.parametrize("damage", ["DROP TABLE symbol_lengths", "DROP TABLE source_text_data"])
@pytest.mark.parametrize("cure", ["index", "search"])
def test_damage_that_opening_does_not_show_is_reported_and_cured(shop, damage, cure):
    change_database(shop, damage)
    assert index_status(shop.root).state == "unreadable"
    if cure == "index":
        shop.run("index")
    else:
        shop.run("search", "apply_discount", code=None)
    assert Engine(shop.root).search("apply_discount").data["results"]


@pytest.mark.parametrize("command", [[sys.executable, "-c", "exit(1)"], ["no-such-program"]])
def test_a_worker_that_cannot_start_costs_no_file(repo, monkeypatch, command):
    monkeypatch.setattr("sg_ide.index.workers.module_command", lambda module: command)
    assert refresh(many_files(repo, "f").root).files == 120
    assert "A worker could not start" in str(index_status(repo.root).problems[0])


def test_a_background_refresh_that_fails_is_named(shop, monkeypatch):
    monkeypatch.setattr(background, "module_command", lambda *_: [sys.executable, "-c", "exit('no grammar')"])
    ClaudeCode(many_files(shop, "f")).say(DISCOUNT_PROMPT)
    deadline = time.monotonic() + 60
    while not shop.read(".sg/local/index.log"):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    ClaudeCode(shop).say("add logging to issue_refund")
    assert is_named_everywhere(shop, "The background refresh failed: no grammar")
    refresh(shop.root)
    assert index_problems(shop.root) == []


def test_other_text_under_the_same_stamp_is_read_again(shop):
    path = "shop/pricing.py"
    shop.write({path: "def apply_discount():\n    return 'new'\n"})
    stamp = stamp_of((shop.path / path).stat())
    change_database(shop, "UPDATE entries SET stamp = ? WHERE path = ?", stamp, path)
    assert "return 'new'" in ClaudeCode(shop).say(DISCOUNT_PROMPT)
