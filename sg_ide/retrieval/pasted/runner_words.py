"""Take out what a runner prints whatever has failed: banners, totals, timings, progress and advice."""

import re

from sg_ide.retrieval.pasted.formats import VERDICTS, Format, first_match, is_dependency
from sg_ide.retrieval.pasted.output import MAX_LINE_CHARACTERS, Frame, Output

FOLDERS_KEPT = 2

_STARTS = (
    # pytest, unittest and Python
    *("platform linux", "platform darwin", "platform win32", "rootdir: ", "configfile: ", "plugins: "),
    *("cachedir: ", "testpaths: ", "asyncio: ", "collecting ...", "-- Docs: ", "Traceback (most recent"),
    *("During handling of the above", "The above exception was", "Hint: make sure your test", "!!!!!"),
    # go test
    *("=== ", "--- PASS", "--- SKIP", "ok  \t", "ok \t", "?   \t", "FAIL\t", "exit status ", "[signal "),
    *("created by ", "go: downloading", "Test:    "),
    # cargo
    *("test result: ", "note: run with", "note: Some details", "error: test failed", "error: could not comp"),
    *("error: aborting due", "For more information about", "Some errors have detailed", "Running unittests"),
    *("Running tests/", "Doc-tests ", "Finished `", "= note: this error originates", "::: /rustc/"),
    # Maven and Gradle
    *("[INFO]", "[WARNING]", "WARNING: ", "Tests run: ", "Failed to execute goal", "-> [Help", "[Help "),
    *("To see the full stack", "Re-run Maven", "See dump files", "Please refer to ", "COMPILATION ERROR"),
    *("After correcting the", "> Task :", "FAILURE: Build", "* What went wrong", "* Try:", "* Get more help"),
    *(
        "Execution failed for task",
        "> There were failing",
        "> Compilation failed",
        "Run with --",
        "> Run with",
    ),
    *("> Get more help", "Starting a Gradle", "Deprecated Gradle", "openjdk version", "OpenJDK "),
    # RSpec and Rails
    *("Run options: ", "Randomized with seed", "# Running:", "(compared using"),
    # Jest, Vitest, Bun and npm
    *("PASS ", "✓ ", "√ ", "✔ ", "○ ", "↓ ", "(pass) ", "(skip) ", "Test Suites: ", "Test Files ", "⎯⎯"),
    *("Ran all test suites", "Snapshots: ", "Start at  ", "Duration  ", "RUN  v", "DEV  v", "bun test v"),
    *(
        "npm ERR!",
        "npm error",
        "ELIFECYCLE",
        'error: script "',
        "error Command failed",
        "● Test suite failed",
    ),
    # dotnet
    *(
        "Determining projects to",
        "All projects are up-to",
        "Time Elapsed ",
        "Test run for ",
        "VSTest version",
    ),
    *("Starting test execution", "A total of ", "Microsoft (R) ", "Copyright (c) Micro", "MSBuild version"),
    *("at System.", "at Microsoft.", "at Xunit.", "at NUnit.", "--- End of ", "Passed!  "),
    # CI
    *("Process completed with exit", "Error: Process completed with", "##[", "Exit code ", "make: ***"),
)
_LINES = {
    *(
        "FAIL",
        "PASS",
        "FAILED",
        "failures:",
        "Failures:",
        "Errors:",
        "Failure:",
        "Error:",
        "Failed examples:",
    ),
    *("stack backtrace:", "- Expected", "+ Received", "Error Message:", "Stack Trace:", "Traceback:"),
    *("assertion `left == right` failed", "Failed to compile.", "Assert.Equal() Failure: Values differ"),
}
_PATTERNS: tuple[Format, ...] = (
    *VERDICTS,
    ("", r"^(?:[\W_]*|[.FEsxX*]+)$|^(?:[=-]{3,} .* [=-]{3,}|:[a-z]\w+(?: [A-Z-]+|WARNING: .*)?)$"),
    # Totals and timings
    (
        " ",
        r"^(?:[A-Z]\w+:? +)?\d+ (?:fail|pass|error|skip|test|example|run|action|expect|Warning|Error)[\w()]*"
        r"(?: \w+)?(?:$|(?:[,:]| \|| in) \d| \(\d)",
    ),
    ("collected ", r"^collected \d+ item"),
    ("running ", r"^running \d+ tests?$"),
    ("Found ", r"^Found \d+ errors?(?:\.| in \d+ file.*| in the same file.*| in \S+:\d+)$"),
    ("Ran ", r"^Ran \d+ tests? (?:in|across) \d"),
    ("s", r"^(?:Finished in|Time:) +[\d.]+ ?m?s"),
    ("goroutine ", r"^goroutine \d+ \["),
    ("%]", r"\[ *\d+%\]$"),
    (" ... ", r" \.\.\. (?:ok|ignored.*)$"),
    (" v", r"^(?:Compiling|Checking|Downloaded) \S+ v\d"),
    ("# ", r"^# \S+/\S+(?: \[\S+\])?$"),
    ("surefire-reports", r"^See "),
    (" -> ", r"^\S+ -> \S+\.dll$"),
    ("Passed ", r"^Passed \S+ \[.*s\]$"),
    ("> ", r"^> \S+@\d\S* \S+"),
    # Frames with no file
    ("at ", r"^at .*(?:\((?:<anonymous>|[Nn]ative.*|Unknown Source|index \d+)\))$"),
    (" more", r"^\.\.\. \d+ more$"),
)
# Labels within a line that says something else too.
_LABELS = (
    r"^(?:E  +|→ |Failure/Error: |panic: |error(?:\[E\d+\])?: |Unhandled exception\. |Caused by: |Error: +"
    r"|(?:[Ee]xpected|Received|Actual|got|left|right): +)| \[recovered\]| // Object\.is equality"
    r"|expect\(received\)|\(expected\)|(?<![\w.])(?:\w{1,20}\.){0,4}Assertion(?:Failed)?Error:?"
)


def telling_lines(output: Output) -> list[str]:
    shown: dict[int, str] = {}
    hidden: set[int] = set()
    for trace in output.traces:
        own = [frame for frame in trace if not is_dependency(frame.path, frame.package)]
        # Innermost first, whichever way the tool prints them.
        shown.update(zip(sorted(frame.row for frame in own), map(_short_form, own), strict=True))
        for frame in set(trace).difference(own):
            hidden.update(_rows_of_source(output, frame))
    lines: dict[str, None] = {}
    for row, line in enumerate(output.lines):
        if row in output.remainders:
            said = output.remainders[row]
        elif row in hidden or is_runners(line):
            continue
        else:
            said = line.rstrip()
        indent = said[: len(said) - len(said.lstrip())]
        lines[indent + re.sub(_LABELS, "", said.lstrip())] = lines[shown.get(row, "")] = None
    return [line for line in lines if line.strip()]


def is_runners(line: str) -> bool:
    line = line[:MAX_LINE_CHARACTERS].strip()
    return line in _LINES or line.startswith(_STARTS) or first_match(_PATTERNS, line) is not None


def _short_form(frame: Frame) -> str:
    path = "/".join(frame.path.split("/")[-FOLDERS_KEPT - 1 :])
    return f"{path}:{frame.line} in {frame.function}" if frame.function else f"{path}:{frame.line}"


def _rows_of_source(output: Output, frame: Frame) -> list[int]:
    """The rows around a dependency's frame that show its function or its code."""
    lines, row = output.lines, frame.row
    if frame.path.endswith((".go", ".rs")):
        before = lines[row - 1].strip() if row else ""
        is_function = before.partition(":")[0].isdigit() or before.endswith(")")
        return [row - 1] if is_function else []
    if not frame.path.endswith(".py"):
        return []
    if frame.function:
        return [row + 1] if "".join(lines[row + 1 : row + 2]).startswith("    ") else []
    # pytest lists a function above its place, from a rule on. The lines marked E are the message.
    rows: list[int] = []
    for above in range(row - 1, -1, -1):
        if lines[above].startswith(("_ _", "___")):
            return rows
        if above in output.remainders:
            break
        rows += [] if lines[above].startswith("E ") else [above]
    return []
