"""Read a tool's output for its stack traces and failing tests. No index is needed."""

import re
from functools import lru_cache
from typing import NamedTuple

from sg_ide.retrieval.pasted import formats
from sg_ide.retrieval.pasted.formats import first_match

# A long log is read at both ends: compilers put the first error first, and runners put failures last.
HEAD_CHARACTERS = 20_000
TAIL_CHARACTERS = 40_000
MAX_LINE_CHARACTERS = 600
MAX_TESTS = 100

_ESCAPES = r"(?:\x1b|␛|\^\[)\[[\d;?]*[A-Za-z]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)"
_TRACE_STARTS = ("Traceback (most", "During handling of", "The above exception", "===", "___", "goroutine ")


class Frame(NamedTuple):
    row: int
    """Its position in `Output.lines`."""
    path: str
    line: int
    function: str
    package: str
    test: str
    """The test that was being reported, if any."""
    is_compile_error: bool


class FailingTest(NamedTuple):
    name: str
    """Empty where the runner gives only a place."""
    path: str
    line: int


class Output:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        """Without colours and prefixes."""
        self.traces: list[list[Frame]] = [[]]
        """Each innermost first. A compile error is a trace of one frame."""
        self.tests: list[FailingTest] = []
        self.remainders: dict[int, str] = {}
        """For each row that was understood, what it says besides the runner's words and a frame."""
        self.has_verdict = False
        self._test = self._test_file = self._last_file = self._heading = ""
        self._is_warning = False
        self._depth = 0
        self._passed: set[str] = set()
        for row, line in enumerate(lines):
            if line := line[:MAX_LINE_CHARACTERS].strip():
                self._read_line(row, line)
        # With -v, go test prints the logs of passing tests just as it does failures.
        traces = ([frame for frame in trace if frame.test not in self._passed] for trace in self.traces)
        self.traces = [trace for trace in traces if trace]

    def test_names(self) -> list[str]:
        """Runners name a test several times, in full and in short, and Go names a subtest's parent too."""
        words = {
            test.name: " ".join(["", *re.findall(r"\w+", test.name)]) for test in self.tests if test.name
        }
        names = {own: name for name, own in reversed(words.items())}
        return [
            name
            for name, own in words.items()
            if names[own] == name
            if not any(other.startswith(f"{name}/") or _is_fuller(other, name, words) for other in words)
        ]

    def _read_line(self, row: int, line: str) -> None:
        self._note_context(line)
        match = self._read_test(line) or self._read_frame(row, line)
        if match:
            said = match.groupdict()
            rest = self.lines[row].strip()[match.end() :]
            parts = (line[: match.start()], said.get("name"), said.get("message"), rest)
            self.remainders[row] = " ".join(part.strip() for part in parts if part)
        elif first_match(formats.VERDICTS, line):
            self.has_verdict = True
        elif "/" in line or "\\" in line:
            self._last_file = line.rpartition(" ")[2]

    def _note_context(self, line: str) -> None:
        if line.startswith(_TRACE_STARTS):
            self._start_trace()
        if line.startswith(("=== RUN", "=== CONT", "=== NAME")):
            self._test = line.split()[-1]
        elif line.startswith(("--- PASS: ", "--- SKIP: ")):
            self._test = line.split()[2]
            self._passed.add(self._test)
        elif line.startswith("Caused by: "):
            # The cause is printed below the exception that wraps it, and lies deeper.
            self._depth = 0
        elif line.startswith(("warning", "error", "help:", "note:")):
            self._is_warning = not line.startswith("error")
        elif line in ("Failures:", "failures:"):
            self._heading = line
        elif line.startswith(("Finished in", "test result:", "---- ", "Pending:")):
            self._heading = ""
        elif line.startswith(("PASS ", "Test Suites:", "Test Files ")):
            self._test_file = ""

    def _read_test(self, line: str) -> re.Match[str] | None:
        match = first_match(formats.FAILING_TESTS, line)
        if not match and self._test_file:
            match = first_match(formats.JEST_TESTS, line)
        if not match and self._heading:
            match = first_match(formats.RSPEC_TESTS if self._heading[0] == "F" else formats.CARGO_TESTS, line)
        if not match and (match := first_match(formats.FAILING_FILES, line)):
            self._test_file = "" if match["path"].endswith(".py") else match["path"]
        if match:
            said = match.groupdict("")
            path = _plain_path(said.get("path") or self._test_file)
            test = FailingTest(said.get("name", ""), path, int(said.get("line") or 0))
            if len(self.tests) < MAX_TESTS and test not in self.tests:
                self.tests.append(test)
            self._test = test.name
            self._passed.discard(test.name)
            self._start_trace()
        return match

    def _read_frame(self, row: int, line: str) -> re.Match[str] | None:
        if match := first_match(formats.INNERMOST_LAST, line):
            self.traces[-1].insert(0, self._frame(row, match))
        elif match := first_match(formats.INNERMOST_FIRST, line) or first_match(formats.GO_TEST_LOG, line):
            self.traces[-1].insert(self._depth, self._frame(row, match))
            self._depth += 1
        elif (match := self._match_compile_error(row, line)) and not self._is_about_warning(line):
            self.traces.append([self._frame(row, match, is_compile_error=True)])
            self._start_trace()
        return match

    def _match_compile_error(self, row: int, line: str) -> re.Match[str] | None:
        match = first_match(formats.COMPILE_ERRORS, line)
        if not match and self._last_file:
            match = first_match(formats.ERROR_IN_LAST_FILE, line)
        if not match and line[-1].isdigit() and any("rror: " in near for near in self.lines[row : row + 5]):
            match = first_match(formats.PLACE_ALONE, line)
        return match

    def _is_about_warning(self, line: str) -> bool:
        return line.startswith("[WARNING]") or (self._is_warning and line.startswith("-->"))

    def _start_trace(self) -> None:
        self._depth = 0
        if self.traces[-1]:
            self.traces.append([])

    def _frame(self, row: int, match: re.Match[str], is_compile_error: bool = False) -> Frame:
        said = match.groupdict("")
        path = _plain_path(said.get("path") or self._last_file)
        function = said.get("function", "").replace("#", ".").rpartition(".")[2].rpartition(" ")[2]
        return Frame(
            row,
            path,
            int(said["line"]),
            function if function.isidentifier() else "",
            said.get("package", ""),
            self._test,
            is_compile_error,
        )


@lru_cache(maxsize=4)
def read_output(text: str) -> Output | None:
    """None if the text holds no failure."""
    if len(text) > HEAD_CHARACTERS + TAIL_CHARACTERS:
        text = f"{text[:HEAD_CHARACTERS]}\n{text[-TAIL_CHARACTERS:]}"
    if "\x1b" in text or "␛" in text or "^[[" in text:
        text = re.sub(_ESCAPES, "", text)
    # A JSON log holds a whole trace on one line.
    text = text.replace("\\n    at ", "\n    at ")
    lines = text.encode("utf-8", "replace").decode("utf-8-sig").replace("\xa0", " ").splitlines()
    output = Output([_without_prefixes(line) for line in lines])
    return output if output.traces or output.tests or output.has_verdict else None


def _without_prefixes(line: str) -> str:
    for _ in range(3):
        if not (prefix := first_match(formats.PREFIXES, line[:MAX_LINE_CHARACTERS])):
            break
        line = line[prefix.end() :]
    return line


def _plain_path(path: str) -> str:
    """With forward slashes, and without quotes, a URL's query or the steps that lead out of a folder."""
    path = path.replace("\\", "/").strip("`'\"").partition("?")[0]
    if "://" in path:
        scheme, _, rest = path.partition("://")
        path = rest.replace("%20", " ") if scheme == "file" else rest.partition("/")[2]
    path = path.rpartition("[project]/")[2].rpartition("/./")[2] if "node_modules" not in path else path
    while path.startswith(("./", "../")):
        path = path.partition("/")[2]
    return path


def _is_fuller(other: str, name: str, words: dict[str, str]) -> bool:
    return words[other] != words[name] and words[other].endswith(words[name])
