import os
import shutil
import subprocess
import sys
import time

import pytest

from sg_ide.index import freshness
from sg_ide.index.current import current_index
from sg_ide.index.freshness import index_for_prompt
from sg_ide.index.refresh import refresh
from sg_ide.index.store import open_index
from sg_ide.index.tree_diff import TooMuchWorkError
from sg_ide.index.workers import analyze_in_parallel


def function(name, padding=0):
    return f"def {name}():\n" + "    total = compute(total, 12345)\n" * padding + "    return 1\n"


def many_files(repo, prefix, count=120):
    """Enough text to need workers, and too much for a prompt to wait for."""
    return repo.write({f"pkg/m{n}.py": function(f"{prefix}_{n}", 200) for n in range(count)})


def names(index):
    with index:
        return {name for (name,) in index.db.execute("SELECT name FROM symbols")}


def for_prompt(repo, **options):
    return index_for_prompt(repo.root, time.monotonic() + 60, **options)


def wait_for(repo, name):
    deadline = time.monotonic() + 120
    while not ((index := open_index(repo.root)) and name in names(index)):
        assert time.monotonic() < deadline, repo.read(".sg/local/index.log")
        time.sleep(0.05)


def test_only_changed_text_is_parsed_again(repo):
    repo.write({"a.py": function("one"), "b.py": function("two"), "c.py": function("three")})
    assert repo.json("index")["parsed"] == 3
    repo.write({"a.py": function("uno"), "b.py": function("two")})
    (repo.path / "c.py").unlink()
    assert repo.json("status")["stale"] == ["a.py", "c.py"]

    result = repo.json("index")

    assert (result["parsed"], result["removed"], result["files"]) == (1, 1, 2)
    assert repo.json("status")["state"] == "current"
    assert repo.json("index", "--force")["parsed"] == 2
    assert ".sg" not in repo.git("status", "--short")


def test_status_builds_nothing(repo):
    assert repo.write({"a.py": function("one")}).json("status")["state"] == "missing"
    assert not (repo.path / ".sg").exists()


def test_an_edit_that_keeps_size_and_modification_time_is_seen(repo):
    refresh(repo.write({"a.py": function("one")}).root)
    before = os.stat(repo.path / "a.py")
    repo.write({"a.py": function("two")})
    os.utime(repo.path / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert names(for_prompt(repo)) == ({"one"} if os.name == "nt" else {"two"})


def test_a_prompt_sees_a_first_build_a_new_file_a_deletion_and_a_branch_switch(repo):
    repo.write({"a.py": function("one")}).commit()
    (repo.path / "empty/deeper").mkdir(parents=True)
    assert names(for_prompt(repo)) == {"one"}
    repo.git("switch", "-qc", "feature")
    repo.write({"empty/deeper/b.py": function("two")})
    assert names(for_prompt(repo)) == {"one", "two"}
    repo.git("rm", "-q", "a.py")
    repo.commit()
    assert names(for_prompt(repo)) == {"two"}
    repo.git("switch", "-q", "main")
    assert names(for_prompt(repo)) == {"one"}


def test_a_file_and_a_folder_can_trade_places(repo):
    refresh(repo.write({"thing.py": function("one")}).root)
    (repo.path / "thing.py").unlink()
    assert names(current_index(repo.write({"thing.py/inner.py": function("two")}).root)) == {"two"}
    shutil.rmtree(repo.path / "thing.py")
    assert names(current_index(repo.write({"thing.py": function("three")}).root)) == {"three"}


def test_a_large_change_is_left_to_a_detached_refresh_and_stale_code_is_withheld(repo):
    refresh(repo.write({"pkg/m0.py": function("old"), "same.py": function("same")}).root)
    many_files(repo, "new")

    with for_prompt(repo) as index:
        assert index.lines("pkg/m0.py") is None
        assert index.lines("same.py") == ["def same():", "    return 1"]
    wait_for(repo, "new_119")


def test_a_detached_refresh_imports_nothing_from_the_repository(repo, monkeypatch):
    many_files(repo, "new").write({"sqlite3.py": "open('ran', 'w')\n", "pickle.py": "open('ran', 'w')\n"})
    monkeypatch.chdir(repo.path)
    assert for_prompt(repo) is None
    wait_for(repo, "new_119")
    assert not (repo.path / "ran").exists()


def test_a_partial_scan_still_checks_the_suspects(repo, monkeypatch):
    for name in ("old", "newer", "newest"):
        refresh(repo.write({f"{name}/a.py": function(name)}).root)
    monkeypatch.setattr("sg_ide.index.scan.MAX_SCANNED_ENTRIES", 2)
    monkeypatch.setattr(freshness, "refresh_in_background", lambda *arguments, **options: None)
    repo.write({"old/a.py": function("edited"), "old/fresh/b.py": function("added")})

    assert "edited" not in names(for_prompt(repo))
    assert {"edited", "added"} <= names(for_prompt(repo, suspects=["old/a.py", "old/fresh/b.py"]))


def test_too_many_files_are_refused_with_the_way_out(repo):
    with pytest.raises(TooMuchWorkError, match="exclude"):
        refresh(many_files(repo, "f", 20).root, limits=(10, float("inf")))
    assert open_index(repo.root) is None


@pytest.mark.parametrize("keep", [0, 100, 5000])
def test_a_damaged_index_is_rebuilt(repo, keep):
    refresh(repo.write({"a.py": function("one")}).root)
    database = repo.path / ".sg/local/index.db"
    content = database.read_bytes()
    database.write_bytes(content[:keep] + b"\xff" * (len(content) - keep))
    assert repo.json("status")["state"] == "unreadable"
    assert repo.json("search", "one")["results"][0]["symbol"] == "one"


def test_readers_keep_the_last_good_index_during_a_rebuild(repo):
    refresh(many_files(repo, "old").root)
    many_files(repo, "new")
    seen = []

    def read_meanwhile(done, total):
        seen.append(names(open_index(repo.root)))

    refresh(repo.root, force=True, progress=read_meanwhile)

    assert seen == [{f"old_{n}" for n in range(120)}] * 120
    assert names(open_index(repo.root)) == {f"new_{n}" for n in range(120)}


KILLED_BUILD = """
import os, sqlite3, sys
from sg_ide.index.refresh import refresh
connect, left = sqlite3.connect, int(sys.argv[2])
def count(statement):
    global left
    left -= 1
    if left < 0:
        os._exit(9)
def traced(*arguments, **options):
    db = connect(*arguments, **options)
    db.set_trace_callback(count)
    return db
sqlite3.connect = traced
refresh(sys.argv[1], force=sys.argv[3] == "force")
"""


@pytest.mark.parametrize("mode", ["force", "incremental"])
def test_a_kill_at_any_statement_leaves_a_whole_index(repo, mode):
    old, new = ({f"{age}_{n}" for n in range(4)} for age in ("old", "new"))
    refresh(many_files(repo, "old", 4).root)
    many_files(repo, "new", 4)
    kills = 0
    while (
        subprocess.run([sys.executable, "-c", KILLED_BUILD, repo.root, str(kills**2 * 3), mode]).returncode
        == 9
    ):
        assert names(open_index(repo.root)) in (old, new)
        kills += 1
    assert kills > 4
    assert names(open_index(repo.root)) == new


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_a_file_that_crashes_a_worker_costs_only_itself(repo, monkeypatch):
    crashing = (
        "import os; from sg_ide.index import workers as w; real = w.analyze_file; "
        "w.analyze_file = lambda root, path: os._exit(1) if path == 'pkg/m2.py' else real(root, path); "
        "w._serve_batches()"
    )
    monkeypatch.setattr(
        "sg_ide.index.workers.module_command", lambda module: [sys.executable, "-c", crashing]
    )
    paths = [f"pkg/m{n}.py" for n in range(5)]

    outcomes = list(analyze_in_parallel(many_files(repo, "f", 5).root, paths))

    assert [outcome.path for outcome in outcomes] == paths
    assert [getattr(outcome, "reason", None) for outcome in outcomes] == [
        None,
        None,
        "the parser crashed",
        None,
        None,
    ]


def test_watch_takes_in_an_edit(repo):
    repo.write({"a.py": function("one")})
    with subprocess.Popen(
        [sys.executable, "-m", "sg_ide", "watch"], cwd=repo.path, stdout=subprocess.PIPE
    ) as watch:
        try:
            assert b"1 file and " in watch.stdout.readline()
            repo.write({"b.py": function("two")})
            wait_for(repo, "two")
        finally:
            watch.kill()
