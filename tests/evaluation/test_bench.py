from sg_ide.evaluation.metrics import LocalizationTask, mark, shares


def test_a_task_with_two_files_needs_both_among_the_first_two():
    task = LocalizationTask("q", ["a.py", "b.py"], ["b.py::B.run"])
    assert mark(task, [("a.py", "f"), ("a.py", "g"), ("b.py", "B.run")]) == {
        "file@1": True,
        "file@5": True,
        "function@10": True,
    }
    assert mark(task, [("a.py", "f"), ("c.py", "g"), ("b.py", "other")]) == {
        "file@1": False,
        "file@5": True,
        "function@10": False,
    }


def test_tasks_without_symbols_stay_out_of_the_function_metric():
    marks = [
        mark(LocalizationTask("q", ["a.py"], ["a.py::f"]), [("a.py", "f")]),
        mark(LocalizationTask("q", ["a.py"]), []),
    ]
    assert shares(marks) == {"file@1": 0.5, "file@5": 0.5, "function@10": 1.0}


def test_bench_uses_commits_that_edit_one_source_file_and_states_its_bias(repo):
    names = ("invoice", "parcel", "coupon")
    repo.write({f"{name}.py": f"def {name}_total():\n    return 0\n" for name in names}).commit(
        "Start it all"
    )
    repo.write({"invoice.py": "def invoice_total():\n    return 1\n"}).commit("Round the invoice total")
    repo.write({"parcel.py": "def parcel_total():\n    return 1\n"}).commit("Mention coupon in passing")
    repo.write({f"{name}.py": f"def {name}_total():\n    return 2\n" for name in names}).commit(
        "Touch every file"
    )

    result = repo.json("bench")

    assert result["tasks"] == 2
    assert result["ranking"]["file@1"] == result["baseline"]["file@1"] == 0.5
    assert "optimistic" in repo.run("bench").stdout


def test_bench_does_not_read_the_answer_in_the_history(repo):
    repo.write({f"{name}.py": "def parcel_total():\n    return 0\n" for name in "ab"}).commit()
    repo.write({"b.py": "def parcel_total():\n    return 1\n"}).commit("Round the parcel total")

    assert repo.json("bench")["ranking"] == {"file@1": 0.0, "file@5": 1.0}


def test_bench_without_history_says_so(repo):
    assert "git repository with commits" in repo.write({"a.py": "x = 1\n"}).run("bench", code=1).stderr
