import pytest

NOTE = "Finance audits this every quarter."


@pytest.fixture
def note(shop):
    return shop.json("note", "issue_refund", NOTE)["notes"][0]


def states(repo):
    return [(note["target"], note["state"]) for note in repo.json("note", "list")["notes"]]


def test_a_note_is_searchable_and_shown_with_results(shop, note):
    best = shop.json("search", "finance audits")["results"][0]
    assert best["symbol"] == "issue_refund" and best["notes"] == [note]
    for command in ("get", "route"):
        assert NOTE in shop.run(command, "issue_refund").stdout


def test_a_note_is_flagged_when_its_code_changes_until_it_is_confirmed(shop, note):
    source = shop.read("shop/refunds.py")
    shop.write({"shop/refunds.py": f"import os\n\n{source}".replace("\n", "\r\n")})
    assert states(shop) == [(note["target"], "current")]
    shop.write({"shop/refunds.py": source.replace("order.paid", "0")})
    assert "[code changed since]" in shop.run("get", "issue_refund").stdout
    shop.run("note", "confirm", note["id"])
    assert states(shop) == [(note["target"], "current")]


def test_a_note_follows_a_move_and_outlives_a_deletion(shop, note):
    moved = (shop.path / "shop/refunds.py").rename(shop.path / "shop/payback.py")
    assert states(shop) == [("shop/payback.py::issue_refund", "current")]
    moved.unlink()
    assert states(shop) == [(note["target"], "gone")]
    shop.run("note", "remove", note["id"])
    assert states(shop) == []


def test_notes_on_one_symbol_from_two_branches_merge(shop):
    shop.commit().git("checkout", "-qb", "side")
    shop.run("note", "checkout", "One.")
    shop.commit().git("checkout", "-q", "main")
    shop.run("note", "checkout", "Two.")
    shop.commit().git("merge", "-q", "side")
    assert len(states(shop)) == 2


def test_a_note_saved_on_windows_reads_the_same(shop, note):
    shop.write({note["file"]: "\ufeff" + shop.read(note["file"]).replace("\n", "\r\n")})
    assert shop.json("note", "list")["notes"] == [note]


def test_a_long_note_is_refused_and_a_damaged_one_is_named(shop):
    assert "3 sentences" in shop.run("note", "checkout", "One. Two. Three. Four.", code=1).stderr
    shop.write({".sg/notes/odd.md": "No symbol here.\n"})
    assert "odd.md" in shop.json("note", "list")["problems"][0]
