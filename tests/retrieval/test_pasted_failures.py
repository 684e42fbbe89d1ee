"""A pasted failure leads with its own place. docs/retrieval.md says where the outputs come from."""

import re
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sg_ide import Engine
from sg_ide.index.current import current_index
from sg_ide.retrieval.pasted import failing_tests, failure_places, without_runner_words
from sg_ide.retrieval.search import search
from tests.support.sandbox import CHECKOUT

FIXTURES = CHECKOUT / "tests" / "fixtures" / "failures"

PY_TEST = "tests/test_cart.py::TestCart::test_adds_prices[5]"
PY_ASSERTION = ("tests/test_cart.py:11 test_adds_prices", [PY_TEST])
PY_EXCEPTION = ("shop/cart.py:16 read_prices", ["tests/test_cart.py::test_restores_a_saved_cart"])
RUST_PANIC = ("src/cart.rs:10 read_price", ["cart::tests::restores_a_saved_cart"])
JEST_EXCEPTION = ("src/cart.js:10 readPrices", ["Cart › restores a saved cart"])
JAVA, JAVA_TEST = "src/main/java/com/acme/shop/Cart.java", "src/test/java/com/acme/shop/CartTest.java"
CLASS = "com.acme.shop.CartTest"

# Each output's leading place and failing tests.
EXPECTED = {
    "pytest/pytest-assertion": PY_ASSERTION,
    "pytest/pytest-assertion-colour": PY_ASSERTION,
    "pytest/pytest-exception": PY_EXCEPTION,
    "pytest/pytest-exception-short": PY_EXCEPTION,
    "pytest/pytest-exception-native": PY_EXCEPTION,
    "pytest/pytest-both": (PY_ASSERTION[0], [PY_TEST, *PY_EXCEPTION[1]]),
    "go/go-assertion": ("cart/cart_test.go:8 TestTotal", ["TestTotal/empty_cart"]),
    "go/go-panic": ("cart/cart.go:16 pad", ["TestLabel"]),
    "go/go-compile": ("cart/cart.go:8 Total", []),
    "cargo/cargo-assertion": ("src/cart.rs:19 adds_prices", ["cart::tests::adds_prices"]),
    "cargo/cargo-panic": RUST_PANIC,
    "cargo/cargo-panic-backtrace": RUST_PANIC,
    "cargo/cargo-compile": ("src/cart.rs:2 total", []),
    "java/maven-assertion": (f"{JAVA_TEST}:10 addsPrices", [f"{CLASS}.addsPrices"]),
    "java/maven-exception": (f"{JAVA}:15 readPrice", [f"{CLASS}.restoresASavedCart"]),
    "java/maven-compile": (f"{JAVA}:7 total", []),
    "java/gradle-assertion": (f"{JAVA_TEST}:10 addsPrices", [f"{CLASS} > addsPrices"]),
    "java/gradle-exception": (f"{JAVA_TEST}:15 restoresASavedCart", [f"{CLASS} > restoresASavedCart"]),
    "java/gradle-compile": (f"{JAVA}:7 total", []),
    "ruby/rspec-assertion": ("spec/cart_spec.rb:5 adds prices", ["Cart adds prices"]),
    "ruby/rspec-exception": ("app/models/cart.rb:13 read_prices", ["Cart restores a saved cart"]),
    "ruby/rails-assertion": ("test/models/cart_test.rb:5 adds prices", ["CartTest#test_adds_prices"]),
    "ruby/rails-exception": ("app/models/cart.rb:13 read_prices", ["CartTest#test_restores_a_saved_cart"]),
    "node/jest-assertion": ("src/cart.test.js:5 adds prices", ["Cart › adds prices"]),
    "node/jest-exception": JEST_EXCEPTION,
    "node/jest-exception-colour": JEST_EXCEPTION,
    "typescript/vitest-assertion": ("src/cart.test.ts:6 adds prices", ["Cart > adds prices"]),
    "typescript/vitest-exception": ("src/cart.ts:10 readPrices", ["Cart > restores a saved cart"]),
    "typescript/tsc-compile": ("src/cart.ts:6 restore", []),
    "typescript/tsc-compile-pretty": ("src/cart.ts:6 restore", []),
    "dotnet/dotnet-compile": ("Shop/Cart.cs:9 Total", []),
    "dotnet/dotnet-run-exception": ("Shop/Cart.cs:19 ReadPrice", []),
    "dotnet/dotnet-test-assertion-not-captured": (
        "Shop.Tests/CartTests.cs:10 AddsPrices",
        ["Shop.Tests.CartTests.AddsPrices"],
    ),
    "dotnet/dotnet-test-exception-not-captured": (
        "Shop/Cart.cs:19 ReadPrice",
        ["Shop.Tests.CartTests.RestoresASavedCart"],
    ),
}

RUNNER_WORDS = (
    *("failed", "failure", "failures", "passed", "skipped", "session", "summary", "collected", "deselected"),
    *(
        "build",
        "goal",
        "elapsed",
        "finished",
        "time",
        "exit status",
        "goroutine",
        "backtrace",
        "suites",
    ),
    *("snapshots", "duration", "compiling", "traceback", "junit", "pluggy", "rustc", "seed", "stack trace"),
)
PADDING = "\n" * 2000
DECOYS = {
    "ci/report.py": "".join(
        f'def report_{word.replace(" ", "_")}():\n    return "{word}"\n\n\n' for word in RUNNER_WORDS
    ),
    # Namesakes of the files in the dependencies' frames.
    "json/decoder.py": f"def raw_decode():\n    pass{PADDING}x = 1\n",
    "runner.py": f"def from_call():\n    pass{PADDING}x = 1\n",
    "strings/strings.go": f"package strings\n\nfunc Repeat() {{{PADDING}}}\n",
    "src/result.rs": f"fn unwrap_failed() {{{PADDING}}}\n",
    "src/main/java/com/acme/Integer.java": f"class Integer {{ int parseInt() {{{PADDING}}} }}\n",
    # Namesakes of the failing files, in other packages.
    "admin/cart_test.go": f"package admin\n\nfunc TestTotal() {{{PADDING}}}\n",
    "src/main/java/com/acme/old/Cart.java": f"class Cart {{ int readPrice() {{{PADDING}}} }}\n",
}

VARIANTS = {
    "CRLF and a byte order mark": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "a CI log": lambda text: re.sub(r"(?m)^", "test\tRun tests\t2025-03-04T10:11:12.1234567Z ", text),
    "a task runner": lambda text: re.sub(r"(?m)^", "@acme/shop:test: ", text),
    "Windows": lambda text: re.sub(
        r"(?<!file://)/home/dev/\S+", lambda path: "C:\\Users" + path[0][5:].replace("/", "\\"), text
    ),
    "a request around it": lambda text: f"why does this fail?\n```\n{text}```\nplease fix it",
    "an indented quote": lambda text: re.sub(r"(?m)^", "    ", text),
    "a long log before it": lambda text: "waiting for the database\n" * 5000 + text,
}


def output(name):
    return (FIXTURES / f"{name}.txt").read_text(encoding="utf-8")


def project(repo, name, folder=""):
    root = FIXTURES / name.partition("/")[0] / "project"
    files = [path for path in root.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    return repo.write({folder + path.relative_to(root).as_posix(): path.read_bytes() for path in files})


def places(repo, text):
    with current_index(repo.root) as index:
        found = failure_places(index, text)
    return [
        f"{place.path}:{place.line} {place.symbol.name if place.symbol else ''}".strip() for place in found
    ]


def test_every_output_is_checked():
    assert {f"{path.parent.name}/{path.stem}" for path in FIXTURES.glob("*/*.txt")} == EXPECTED.keys()


@pytest.mark.parametrize("name", EXPECTED)
def test_a_failure_leads_with_its_place(repo, name):
    project(repo, name).write(DECOYS)
    text, (place, tests) = output(name), EXPECTED[name]
    for variant, change in {"as printed": str, **VARIANTS}.items():
        found = places(repo, change(text))
        assert found[:1] == [place], variant
        assert not [each for each in found if each.partition(":")[0] in DECOYS], variant
        assert failing_tests(change(text)) == tests, variant

    with current_index(repo.root) as index:
        results = search(index, text)
    best = results.hits[0].symbol
    assert (best.path, best.name) == (place.partition(":")[0], place.partition(" ")[2]) and not results.weak
    assert "ci/report.py" not in [hit.symbol.path for hit in results.hits]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_runners_words_are_left_out(name):
    kept = without_runner_words(f"2 tests fail since the upgrade to 3.1\n{output(name)}")
    assert kept.startswith("2 tests fail since the upgrade to 3.1\n")
    assert [word for word in RUNNER_WORDS if re.search(rf"\b{word}\b", kept.lower())] == []
    assert all(test in kept for test in EXPECTED[name][1])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("pytest/pytest-exception", "Expecting value: line 1 column 1"),
        ("go/go-panic", "negative Repeat count"),
        ("go/go-assertion", "got 1, want 0"),
        ("cargo/cargo-compile", "cannot add `&str` to `u32`"),
        ("java/maven-exception", 'For input string: "oops"'),
        ("ruby/rspec-exception", "unexpected token at 'oops'"),
        ("typescript/tsc-compile", "is not assignable to parameter"),
        ("dotnet/dotnet-compile", "The name 'prices' does not exist"),
    ],
)
def test_the_message_is_kept(name, message):
    assert message in without_runner_words(output(name))


@pytest.mark.parametrize("name", EXPECTED)
def test_paths_may_be_relative_to_a_package(repo, name):
    project(repo, name, "packages/store/")
    assert places(repo, output(name))[0] == f"packages/store/{EXPECTED[name][0]}"


@pytest.mark.parametrize(
    ("tool", "line", "place"),
    [
        ("pytest", f"FAILED {PY_TEST} - assert 6 == 5", "tests/test_cart.py:7 test_adds_prices"),
        ("pytest", "ERROR tests/test_cart.py - ImportError", "tests/test_cart.py:1"),
        ("pytest", "FAIL: test_adds_prices (test_cart.TestCart)", "tests/test_cart.py:7 test_adds_prices"),
        ("go", "CI says --- FAIL: TestTotal/empty_cart (0.00s)", "cart/cart_test.go:5 TestTotal"),
        ("cargo", "test cart::tests::adds_prices ... FAILED", "src/cart.rs:17 adds_prices"),
        ("cargo", "failures:\n    cart::tests::adds_prices", "src/cart.rs:17 adds_prices"),
        ("java", "[ERROR]   CartTest.addsPrices:10 expected: <0>", f"{JAVA_TEST}:10 addsPrices"),
        ("java", "CartTest > addsPrices() FAILED", f"{JAVA_TEST}:8 addsPrices"),
        ("ruby", "rspec ./spec/cart_spec.rb:4 # Cart adds prices", "spec/cart_spec.rb:4 adds prices"),
        ("ruby", "bin/rails test test/models/cart_test.rb:4", "test/models/cart_test.rb:4 adds prices"),
        ("node", "  ● Cart › adds prices", "src/cart.test.js:4 adds prices"),
        ("node", "the `(fail) Cart > adds prices [1.20ms]` test is flaky", "src/cart.test.js:4 adds prices"),
        ("node", "1) [webkit] › src/cart.test.js:4:3 › Cart › adds prices", "src/cart.test.js:4 adds prices"),
        (
            "node",
            "lint: /ci/shop/src/cart.js\n  6:3  error  Unexpected call  no-call",
            "src/cart.js:6 restore",
        ),
        (
            "node",
            r'{"stack":"Error: no\n    at f (/app/src/cart.js:6:3)\n    at g"}',
            "src/cart.js:6 restore",
        ),
        ("typescript", " FAIL  src/cart.test.ts > Cart > adds prices", "src/cart.test.ts:5 adds prices"),
        ("typescript", "./src/cart.ts:6:21\nType error: No such name.", "src/cart.ts:6 restore"),
        (
            "dotnet",
            "  Failed Shop.Tests.CartTests.AddsPrices [< 1 ms]",
            "Shop.Tests/CartTests.cs:7 AddsPrices",
        ),
    ],
)
def test_a_summary_or_a_short_form_is_enough(repo, tool, line, place):
    assert places(project(repo, tool), line) == [place]


def test_the_other_frames_and_failures_follow(repo):
    assert places(project(repo, "pytest"), output("pytest/pytest-both")) == [
        "tests/test_cart.py:11 test_adds_prices",
        "shop/cart.py:16 read_prices",
        "tests/test_cart.py:15 test_restores_a_saved_cart",
        "shop/cart.py:12 restore",
    ]


def test_a_namesake_outside_the_checkout_is_not_a_frame(repo):
    project(repo, "pytest").write({"codec.py": "def load():\n    pass\n"})
    trace = '  File "/srv/shop/cart.py", line 16, in read_prices\n  File "{}/codec.py", line 2, in load\n'
    assert places(repo, trace.format("/opt/other")) == ["shop/cart.py:16 read_prices"]
    assert places(repo, trace.format("/srv"))[0] == "codec.py:2 load"


def test_an_installed_copy_of_the_repository_is_its_own(repo):
    frame = '  File "/x/.tox/lib/python3.12/site-packages/{}/cart.py", line 16, in read_prices'
    assert places(project(repo, "pytest"), frame.format("shop")) == ["shop/cart.py:16 read_prices"]
    assert places(repo, frame.format("other/shop")) == []


def test_twins_are_told_apart_by_the_package_in_the_output_or_not_at_all(repo):
    project(project(repo, "typescript", "apps/web/"), "typescript", "apps/admin/")
    assert places(repo, output("typescript/tsc-compile")) == []
    text = f"apps/web build$ tsc\n{output('typescript/tsc-compile')}"
    assert places(repo, text) == ["apps/web/src/cart.ts:6 restore"]


def test_a_title_alone_is_enough_unless_two_tests_have_it(repo):
    text = "Failures:\n\n  1) Cart adds prices"
    assert places(project(repo, "ruby"), text) == []
    (repo.path / "test/models/cart_test.rb").unlink()
    assert places(repo, text) == ["spec/cart_spec.rb:4 adds prices"]


def test_names_outrank_lines_after_an_edit(repo):
    project(repo, "pytest").write({"shop/cart.py": "def read_prices(saved):\n    pass\n"})
    assert places(repo, output("pytest/pytest-exception"))[0] == "shop/cart.py:1 read_prices"
    moved = f"tests/test_cart.py:15: AssertionError\nFAILED {PY_TEST}"
    assert places(repo, moved) == ["tests/test_cart.py:7 test_adds_prices"]


def test_the_cause_of_a_wrapped_exception_leads(repo):
    text = (
        "java.lang.IllegalStateException\n\tat com.acme.shop.Cart.restore(Cart.java:11)\n"
        "Caused by: java.lang.NumberFormatException\n\tat com.acme.shop.Cart.readPrice(Cart.java:15)\n"
    )
    assert places(project(repo, "java"), text) == [f"{JAVA}:15 readPrice", f"{JAVA}:11 restore"]


def test_logs_of_passing_tests_and_warnings_are_no_failures(repo):
    passing = "=== RUN   TestLabel\n    cart_test.go:14: padding\n--- PASS: TestLabel (0.00s)\n"
    assert places(project(repo, "go"), passing) == []
    assert places(repo, passing + output("go/go-assertion")) == ["cart/cart_test.go:8 TestTotal"]
    warning = "warning: unused variable\n --> src/cart.rs:6:1\n"
    assert places(project(repo, "cargo"), warning + output("cargo/cargo-compile")) == ["src/cart.rs:2 total"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "fix the error in shop/cart.py:16",
        "shop/cart.py:16: this should return a list on Error",
        "CartTest.java:10 is the one that FAILED",
        "1) add an Error type\n2) look at shop/cart.py:12\n● and tidy up\n✗ not done",
        "shop/cart.py:16:    raise ValueError(saved)",
        "tests/test_cart.py::test_restores_a_saved_cart PASSED\r\n=== 1 passed in 0.1s ===",
    ],
)
def test_text_without_a_failure_is_left_alone(repo, text):
    assert places(project(repo, "pytest"), text) == []
    assert without_runner_words(text) == text and failing_tests(text) == []


def test_a_bug_report_is_ranked_by_its_words(repo):
    project(repo, "pytest").write({"shop/archive.py": "def write_archive(cart):\n    return str(cart)\n"})
    prose = "write_archive writes an archive of a cart that is not valid, and so it cannot be read later.\n"
    trace = (
        'Traceback (most recent call last):\n  File "/srv/shop/cart.py", line 16, in read_prices\nValueError'
    )
    more = f"Also {prose}Again {prose}"
    with current_index(repo.root) as index:
        assert search(index, prose + trace).hits[0].symbol.name == "read_prices"
        assert search(index, prose + more + trace).hits[0].symbol.name == "write_archive"
        assert search(index, f"{prose}>>> restore()\n{trace}").hits[0].symbol.name == "write_archive"
        assert search(index, f"{trace}\n{prose}{more}").hits[0].symbol.name == "read_prices"
        assert search(index, f"{trace}\nI think {prose}{more}").hits[0].symbol.name == "write_archive"
        summary = f"FAILED {PY_TEST}"
        assert search(index, prose + more + summary).hits[0].symbol.name == "test_adds_prices"
        names = [hit.symbol.name for hit in search(index, f"{prose}{more}Still {prose}{summary}").hits]
        assert names[:2] == ["write_archive", "test_adds_prices"]


def test_search_and_route_lead_with_the_same_place(repo):
    project(repo, "java").write(DECOYS)
    text = output("java/maven-assertion")
    best = Engine(repo.root).search(text).data["results"][0]
    assert (best["symbol"], best["reasons"]) == ("CartTest.addsPrices", ["the failing test"])
    assert re.search(r"\S+\.java", repo.run("route", text).stdout)[0].endswith(JAVA_TEST)
    with current_index(repo.root) as index:
        assert {hit.symbol.role for hit in search(index, text, roles=["source"]).hits} == {"source"}


def test_a_plain_prompt_loads_no_reader():
    script = (
        "import sys; from sg_ide.retrieval.pasted import *; failure_places(None, 'add a discount');"
        "without_runner_words('add a discount'); print([m for m in sys.modules if '.pasted.' in m])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


LINES = sorted({line for name in EXPECTED for line in output(name).split("\n")})
PIECES = st.tuples(st.sampled_from(LINES), st.integers(0, 30), st.text(max_size=3))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(PIECES, max_size=12))
def test_a_garbled_paste_gives_only_real_places(repo, pieces):
    text = "\n".join(line[cut if cut < 10 else 0 :] + extra for line, cut, extra in pieces)
    if not (repo.path / "shop").exists():
        for tool in ("pytest", "go", "java", "node"):
            project(repo, tool)
    with current_index(repo.root) as index:
        for place in failure_places(index, text):
            assert 1 <= place.line <= len(index.lines(place.path))
    assert all(name and name in without_runner_words(text) for name in failing_tests(text))
