"""Find a failure's frames and tests in the repository."""

import json
import re
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple, TypeVar

from sg_ide.index.store import Index, Symbol, stem_of
from sg_ide.retrieval.mentions import shared_ending, symbol_of_frame
from sg_ide.retrieval.pasted.formats import is_dependency
from sg_ide.retrieval.pasted.output import FailingTest, Frame, Output

MAX_PLACES = 8
# One deep trace must leave room for the other failures.
FIRST_FRAMES = 3
MAX_FRAMES = 120
MAX_TESTS = 20
MAX_NAMESAKES = 30

TOP_FRAME, ON_TRACE = "top of the stack trace", "on the stack trace"
FAILING_TEST, COMPILE_ERROR = "the failing test", "the error is reported here"

# Node names a frame after the property that was called, which may be another function of the file.
_UNNAMED_FRAMES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")


_T = TypeVar("_T")


class Place(NamedTuple):
    path: str
    line: int
    symbol: Symbol | None
    reason: str

    @property
    def is_verdict(self) -> bool:
        """A runner or a compiler says that this place fails, where a trace only passes through it."""
        return self.reason in (FAILING_TEST, COMPILE_ERROR)


def places_of(index: Index, output: Output) -> list[Place]:
    finder = _Finder(index, output)
    tests = [place for test in output.tests[:MAX_TESTS] if (place := finder.place_of_test(test))]
    frames = islice((frame for trace in output.traces for frame in trace if _may_be_own(frame)), MAX_FRAMES)
    found = {frame: place for frame in frames if (place := finder.place_of_frame(frame))}
    failing = {test.symbol for test in tests if test.symbol}
    found = {frame: place for frame, place in found.items() if not _has_moved(place, failing)}
    traces = [own for trace in output.traces if (own := [found[frame] for frame in trace if frame in found])]
    tops = [top if top.is_verdict else top._replace(reason=TOP_FRAME) for top, *_ in traces]
    # A frame gives the line within a failing test, where its name gives only the start.
    lines = {place.symbol: place.line for place in reversed(found.values()) if place.symbol}
    tests = [test._replace(line=lines.get(test.symbol, test.line)) if test.symbol else test for test in tests]
    ordered = [*tops[:1], *(traces[0][1:FIRST_FRAMES] if traces else ()), *tests[:1], *tops, *tests]
    ordered += [place for trace in traces for place in trace]

    detailed = {place.path for place in ordered if place.symbol or place.line > 1}
    places: dict[object, Place] = {}
    for place in ordered:
        # A failing file says nothing new beside a place in it.
        if place.symbol or place.line > 1 or place.path not in detailed:
            named = place._replace(reason=FAILING_TEST) if place.symbol in failing else place
            places.setdefault(place.symbol or (place.path, place.line), named)
    return list(places.values())[:MAX_PLACES]


def _has_moved(place: Place, failing: set[Symbol]) -> bool:
    """Whether the line now lies in a test that did not fail, in the file of one that did."""
    symbol = place.symbol
    if not symbol or symbol in failing or (symbol.kind != "test" and not symbol.name.startswith("test_")):
        return False
    return any(test.path == place.path for test in failing)


def _may_be_own(frame: Frame) -> bool:
    return "-packages/" in frame.path or not is_dependency(frame.path, frame.package)


class _Finder:
    def __init__(self, index: Index, output: Output) -> None:
        self._index = index
        self._text = "\n".join(output.lines).replace("\\", "/")
        self._paths = list(dict.fromkeys(f.path for trace in output.traces for f in trace if _may_be_own(f)))
        self._files: dict[str, dict[str, tuple[str, int]]] = {}
        self._symbols: dict[str, list[Symbol]] = {}
        self._roots: tuple[str, ...] | None = None

    def place_of_frame(self, frame: Frame) -> Place | None:
        names = [frame.function] if frame.function else _test_names(frame.test)
        if not (path := self._file(frame, names)):
            return None
        function = "" if path.endswith(_UNNAMED_FRAMES) else frame.function
        symbol = symbol_of_frame(self._symbols_in(path), frame.line, function)
        # The trace may come from another version of the file.
        line = frame.line if frame.line <= self._namesakes(frame.path)[path][1] else 1
        if symbol and not symbol.start_line <= frame.line <= symbol.end_line:
            line = symbol.start_line
        return Place(path, max(line, 1), symbol, COMPILE_ERROR if frame.is_compile_error else ON_TRACE)

    def place_of_test(self, test: FailingTest) -> Place | None:
        names, path = _test_names(test.name), None
        if not test.path:
            symbols = next(filter(None, map(self._tests_named, names)), [])
        elif path := self._file(Frame(0, test.path, test.line, "", "", test.name, False), names):
            own = self._symbols_in(path)
            symbols = next(filter(None, ([s for s in own if s.name == name] for name in names)), [])
        else:
            return None
        words = set(re.findall(r"[^\W_]+", test.name.lower()))
        symbol = _sole_best(
            {
                symbol: (
                    symbol.start_line <= test.line <= symbol.end_line,
                    len(words.intersection(re.findall(r"[^\W_]+", symbol.target.lower()))),
                    self._mentions(symbol.path.rpartition("/")[0]),
                )
                for symbol in symbols
            }
        )
        if path and not symbol:
            symbol = symbol_of_frame(self._symbols_in(path), test.line, "") or next(iter(symbols), None)
        if not symbol:
            return Place(path, test.line or 1, None, FAILING_TEST) if path else None
        is_inside = symbol.start_line <= test.line <= symbol.end_line
        return Place(symbol.path, test.line if is_inside else symbol.start_line, symbol, FAILING_TEST)

    def _tests_named(self, name: str) -> list[Symbol]:
        found = [s for s in self._index.symbols_named(name) if s.role == "test" and s.name == name]
        return found if len(found) <= MAX_NAMESAKES else []

    def _file(self, frame: Frame, names: list[str]) -> str | None:
        """The one file that the frame's path means. Where several fit equally, none."""
        files = self._namesakes(frame.path)
        parts = tuple(frame.path.split("/"))
        shared = {path: shared_ending(path.split("/"), parts) for path in files}
        fitting = [path for path in files if self._fits(frame, path, shared[path], *files[path])]
        longest = max((shared[path] for path in fitting), default=0)
        fitting = [path for path in fitting if shared[path] == longest]
        if len(fitting) == 1 or len(fitting) > MAX_NAMESAKES:
            return fitting[0] if len(fitting) == 1 else frame.path if frame.path in fitting else None
        return _sole_best(
            {
                path: (
                    frame.line <= files[path][1],
                    any(symbol.name in names for symbol in self._symbols_in(path)),
                    self._mentions("/".join(path.split("/")[:-longest])),
                    path.count("/") + 1 == longest,
                )
                for path in fitting
            }
        )

    def _fits(self, frame: Frame, path: str, shared: int, package: str, line_count: int) -> bool:
        if frame.package:
            folder = f"/{path.rpartition('/')[0]}.".replace("/", ".")
            return f"{package}." == frame.package or folder.endswith(f".{frame.package}")
        if "-packages/" in frame.path and is_dependency(frame.path):
            # An installed copy of the repository's own package, as under tox.
            installed = frame.path.rpartition("-packages/")[2]
            return "/" in installed and path in (installed, f"src/{installed}", f"lib/{installed}")
        is_whole = shared == path.count("/") + 1
        if shared == frame.path.count("/") + 1 or (is_whole and shared > 1):
            return True
        # Only part of the path fits, so it may be a namesake in a library that we do not know as one.
        if roots := self._checkout_roots():
            return is_whole and frame.path[: -len(path)] in roots
        if frame.function and not path.endswith(_UNNAMED_FRAMES):
            return any(symbol.name == frame.function for symbol in self._symbols_in(path))
        return (is_whole or shared > 1) and frame.line <= line_count

    def _checkout_roots(self) -> tuple[str, ...]:
        """Where the repository lay on the machine that printed the trace."""
        if self._roots is None:
            self._roots = tuple(
                printed[: -len(path)]
                for printed in self._paths[:MAX_FRAMES]
                for path in self._namesakes(printed)
                if "/" in path and printed.endswith(f"/{path}") and not is_dependency(printed)
            )
        return self._roots

    def _mentions(self, folder: str) -> int:
        """How much of a folder's ending the output spells, as in a Go package or a workspace's heading."""
        parts = folder.split("/") if folder else []
        for start in range(len(parts)):
            ending = "/".join(parts[start:])
            if any(f"{before}{ending}{after}" in self._text for before in "/ \t\n" for after in " \t\n:)@"):
                return len(parts) - start
        return 0

    def _namesakes(self, printed: str) -> dict[str, tuple[str, int]]:
        """The package and line count of each file that has the printed path's name."""
        if printed not in self._files:
            name = printed.rpartition("/")[2].lower()
            select = "SELECT path, package, line_count FROM files WHERE "
            # A file such as `main.go` is indexed under its folder's name, which a bare name does not give.
            if "/" not in printed and stem_of(f"folder/{name}") != stem_of(name):
                rows = self._index.db.execute(f"{select} path LIKE ?", (f"%{name}",))
            else:
                stems = json.dumps([stem_of(printed), stem_of(name)])
                rows = self._index.db.execute(f"{select} stem IN (SELECT value FROM json_each(?))", (stems,))
            self._files[printed] = {
                path: (package, lines)
                for path, package, lines in rows
                if path.rpartition("/")[2].lower() == name
            }
        return self._files[printed]

    def _symbols_in(self, path: str) -> list[Symbol]:
        if path not in self._symbols:
            self._symbols[path] = self._index.symbols_in(path)
        return self._symbols[path]


def _sole_best(marks: Mapping[_T, tuple[int, ...]]) -> _T | None:
    top = max(marks.values(), default=())
    best = [key for key, own in marks.items() if own == top]
    return best[0] if len(best) == 1 else None


def _test_names(printed: str) -> list[str]:
    """What the index may call a test, the likeliest first."""
    if " > " in printed or " › " in printed:
        title = printed.replace(" › ", " > ").rpartition(" > ")[2]
        # Gradle adds the parameters to a method, and then a title for each case.
        methods = [part.partition("(")[0].partition("[")[0] for part in printed.split(" > ")[:0:-1]]
        return [title, *methods[:1], *filter(str.isidentifier, methods[1:2] if "(" in printed else ())]
    if "#test_" in printed:
        method = printed.partition("#")[2]
        return [method, method.removeprefix("test_").replace("_", " "), method.removeprefix("test_")]
    name = printed.partition("[")[0].partition("(")[0].strip()
    if " " not in name:
        name = name.rpartition("::")[2] if "::" in name else name.partition("/")[0]
        return [name.rpartition(".")[2]] if name else []
    # RSpec joins the titles of the groups and the example with spaces.
    words = printed.split()[:20]
    return [" ".join(words[start:]) for start in range(len(words) - 1)]
