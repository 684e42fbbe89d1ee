"""How each tool prints a frame, a compile error and a failing test.

A format is a literal and a pattern. The pattern is compiled only for a line that holds the literal, because
compiling them all would take longer than a search. A pattern that does not start with `^` may follow the
person's own words on its line.
"""

import re
from collections.abc import Iterable

Format = tuple[str, str]

_PATH = r"(?P<path>(?<!\S)\S{1,300}?\.\w{1,7})"
_LINE = r"(?P<line>\d{1,7})"
_TIME = r"(?: [(\[]?[\d.]+ ?m?s[)\]]?)?$"
_MESSAGE = r"(?P<message>.*)"

INNERMOST_LAST: tuple[Format, ...] = (
    ('", line ', rf'File "(?P<path>[^"]+)", line {_LINE}(?:, in (?P<function>\S+))?'),
    (".py:", rf"^{_PATH}:{_LINE}:(?: in (?P<function>\S+)| (?P<message>assert .*|[A-Z]\w*[a-z]))?$"),
    ("Error: ", rf"^(?P<path>\S+\.py):{_LINE}: (?P<message>[\w.]*Error: .*)"),
)

INNERMOST_FIRST: tuple[Format, ...] = (
    # Rust
    ("panicked at", rf"(?:thread '.*' (?:\(\d+\) )?)?panicked at (?:'(?P<message>.*)', )?{_PATH}:{_LINE}\S*"),
    # .NET
    (":line ", rf"\bat (?P<function>[^\s(]+)\(.*?\) in (?P<path>.+):line {_LINE}"),
    # Gradle
    (" at ", rf"^(?P<message>[\w.$]+) at (?P<path>\w+\.(?:java|kt|groovy|scala)):{_LINE}$"),
    # The JVM, whose frames give a package and no folder
    (
        "at ",
        rf"^at (?:\S*/)?(?P<package>(?:\w+\.)*)[\w$]+\.(?P<function>[^.(]+)\((?P<path>\w+\.\w+):{_LINE}\)",
    ),
    # Node, Bun, Jest and Rust's backtraces
    ("at ", rf"(?:^\[?|  )at (?:(?P<function>[^(]+) \()?(?P<path>.+?):{_LINE}:\d+(?:\)|$| \{{).*"),
    # Vitest
    ("❯ ", rf"❯ (?:(?P<function>\S+) )?{_PATH}:{_LINE}:\d+$"),
    # Ruby, RSpec and Rails
    (":in ", rf"(?:# |from )?{_PATH}:{_LINE}:in [`'](?P<function>[^']*)'{_MESSAGE}"),
    # Go's goroutines, and the place of an assertion with testify
    (".go:", rf"^(?:Error Trace:\s+)?(?P<path>(?:[A-Z]:/[\w ]+)?\S+\.go):{_LINE}(?: \+0x\w+.*)?$"),
)

GO_TEST_LOG: tuple[Format, ...] = ((".go:", rf"^(?P<path>[\w.-]+\.go):{_LINE}:(?: {_MESSAGE}|$)"),)

COMPILE_ERRORS: tuple[Format, ...] = (
    # tsc and MSBuild
    ("): error", rf"{_PATH}\({_LINE}(?:,\d+)*\): error (?:\w+: )?(?P<message>.*?)(?: \[\S+proj\S*\])?$"),
    # javac, tsc --pretty, mypy, clang and swiftc
    ("error", rf"{_PATH}:{_LINE}(?::\d+)?(?::| -) (?:fatal )?error(?: TS\d+)?:{_MESSAGE}"),
    # markdownlint and Biome
    (" error ", rf"^{_PATH}:{_LINE}(?::\d+)? error {_MESSAGE}"),
    ("━", rf"{_PATH}:{_LINE}:\d+ (?P<message>\S+).* ━+$"),
    # Bundlers, which put the place within the message
    ("Error: ", rf"(?<=: ){_PATH}:{_LINE}:\d+: {_MESSAGE}"),
    # esbuild
    (": ERROR: ", rf"{_PATH}:{_LINE}:\d+: ERROR: {_MESSAGE}"),
    # Maven
    (":[", rf"{_PATH}:\[{_LINE},\d+\] {_MESSAGE}"),
    # Kotlin
    (".kt:", rf"^e: {_PATH}:{_LINE}:\d+ {_MESSAGE}"),
    # go build and go vet
    (".go:", rf"(?P<path>(?<!\S)\S+\.go):{_LINE}:\d+: {_MESSAGE}"),
    # flake8 and Ruff
    (".py:", rf"{_PATH}:{_LINE}:\d+: [A-Z]+\d+ {_MESSAGE}"),
    # rustc
    ("--> ", rf"^--> {_PATH}:{_LINE}:\d+$"),
)
# Counts only next to a line with an error's message, as Next.js and Node print it.
PLACE_ALONE: tuple[Format, ...] = ((":", rf"^{_PATH}:{_LINE}(?::\d+)?$"),)
# ESLint, under a line that ends with the file.
ERROR_IN_LAST_FILE: tuple[Format, ...] = ((" error ", rf"^{_LINE}:\d+ +error +{_MESSAGE}"),)

FAILING_TESTS: tuple[Format, ...] = (
    # pytest
    (
        ".py::",
        r"(?:FAILED|ERROR) (?P<name>(?P<path>\S+\.py)::[\w:]+(?:\[.*?\](?= - |$))?)(?: - (?P<message>.*))?",
    ),
    (".py::", r"^(?P<name>(?P<path>\S+\.py)::[\w:]+(?:\[.*\])?) (?:FAILED|ERROR)\b.*"),
    ("_ ", r"^_+ (?:ERROR at \w+ of )?(?P<name>(?:\w+\.)*test\w*(?:\[.*\])?) _+$"),
    # unittest
    (": test", r"^(?:FAIL|ERROR): (?P<name>test\w* \([\w.]+\))"),
    # go test
    ("--- FAIL: ", r"--- FAIL: (?P<name>\S+)(?: \(.*\))?"),
    # cargo test and nextest
    ("... FAILED", r"\btest (?P<name>\S+)(?: - should panic)? \.\.\. FAILED"),
    (" stdout ----", r"---- (?P<name>\S+) stdout ----"),
    ("FAIL [", r"^FAIL \[ *[\d.]+s\] (?:\(.*\) )?\S+ (?P<name>\S+)$"),
    # Maven
    ("<<< ", r"^(?P<name>[\w.$]+(?:\(.*\))?(?:\[\d+\])?) +(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)!"),
    (
        "Test",
        rf"^(?P<name>\w*Tests?(?:\$\w+)*(?:>\S+)?\.(?!java:|kt:|cs:)\w+):{_LINE}(?:->\S+)? (?:» )?{_MESSAGE}",
    ),
    # Gradle
    (" FAILED", r"(?P<name>(?<!\S)[\w.$]+ > .+) FAILED$"),
    # RSpec and Rails
    ("rspec ", rf"\brspec '?{_PATH}(?::{_LINE}|\[[\d:]+\]'?) # (?P<name>.+)"),
    ("#test_", rf"^(?P<name>[A-Z][\w:]*#test_.*?)(?: \[(?P<path>.+):{_LINE}\])?:$"),
    ("rails test ", rf"^(?:bin/)?rails test {_PATH}:{_LINE}$"),
    # Vitest
    ("FAIL ", rf"\bFAIL +(?:\S+ +)??{_PATH} > (?P<name>.+)"),
    # Playwright
    (" › ", rf"(?:\d+\) |^)(?:\[[^\]]+\] › )?{_PATH}:{_LINE}:\d+ › (?P<name>.+?)[ ─]*$"),
    # Jest
    (" › ", r"● (?P<name>.+ › .+)"),
    # Bun, whose line may be quoted within a sentence
    ("(fail) ", r"\(fail\) (?!\(unnamed\))(?P<name>.+?)(?: \[[\d.]+m?s\]|$)"),
    # Jest, Vitest, Bun and Node. People use these marks too, so a suite or a time must follow.
    *((f"{mark} ", rf"^[✕×✗✖] (?P<name>.+ > .+?|.+?(?= [(\[]?[\d.]+ ?ms)){_TIME}") for mark in "✕×✗✖"),
    # dotnet test
    ("Failed ", r"\bFailed (?P<name>[\w.+]+(?:\(.*\))?) \[[<\d. ]+m?s?[\d ms]*\]$"),
    (" [FAIL]", r"^(?P<name>[\w.+]+(?:\(.*\))?) \[FAIL\]$"),
)
# These look like any list, so they count only below the runner's heading.
JEST_TESTS: tuple[Format, ...] = (
    ("● ", r"^● (?!Test suite failed to run|Console$)(?P<name>.+)"),
    ("✕ ", r"^✕ (?P<name>.+)"),
)
RSPEC_TESTS: tuple[Format, ...] = ((") ", r"^\d+\) (?P<name>.+)"),)
CARGO_TESTS: tuple[Format, ...] = (("_", r"^(?P<name>[\w:]+)$"), ("::", r"^(?P<name>[\w:]+)$"))

FAILING_FILES: tuple[Format, ...] = (
    ("FAIL ", r"\bFAIL +(?:\S+ +)??(?P<path>\S+\.[cm]?[jt]sx?)(?: [(\[].*)?$"),
    ("❯ ", rf"❯ {_PATH} \(\d+ tests? \| \d+ failed.*"),
    ("ERROR ", r"^(?:_+ )?ERROR (?:collecting )?(?P<path>\S+\.py)(?: _+| - (?P<message>.*))?$"),
)

# A run that failed and names no place.
VERDICTS: tuple[Format, ...] = (
    ("BUILD FAIL", r"^(?:\*\* )?BUILD FAIL(?:URE|ED)\b"),
    ("FAILED", r"^(?:Build FAILED\.|test result: FAILED\.|FAILED \(\w+=\d)"),
    ("FAIL\t", r"^FAIL\t\S+"),
    (" failed", r"^(?:=+ |Tests?(?: Suites| Files)?:? +)\d+ failed"),
    ("Failed!", r"^Failed! +- Failed:"),
)

# What CI, task runners and build tools put before each line.
PREFIXES: tuple[Format, ...] = (
    ("Z", r"^(?:[^\t]*\t[^\t]*\t)?\ufeff?\[?\d{4}-\d\d-\d\dT[\d:.]+Z\]? ?"),
    ("] ", r"^\[(?:\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d[\d.]*\] "),
    ("] ", r"^\[(?:test|build|lint|dev|\d)\] "),
    ("#", r"^(?:##\[error\]|#\d+ \d+\.\d+ )"),
    ("[xUnit.net ", r"^ *\[xUnit\.net [\d:.]+\]"),
    ("[ERROR]", r"^ *\[ERROR\] ?"),
    (":compile", r"^ *:compile\w+(?=/)"),
    (" | ", r"^[a-z][\w.-]*[-_]\d+ +\| "),
    *(
        (f"{task}:", r"^(?:[@\w/-]+:|[\w@-]+/[\w@/-]+ )(?:test|build|lint|typecheck)(?::[a-z\d]+)?:(?: |$)")
        for task in ("test", "build", "lint", "typecheck")
    ),
    *((mark, r"^ *[│⎿] ?") for mark in "│⎿"),
)

_DEPENDENCY_FOLDERS = (
    *("/site-packages/", "/dist-packages/", "/lib/python2", "/lib/python3", "/<frozen ", "/node_modules/"),
    *("/node:", "/gems/", "/lib/ruby/", "/<internal:", "/.cargo/", "/.rustup/", "/rustc/", "/pkg/mod/"),
    *("/usr/local/go/", "/libexec/src/", "/hostedtoolcache/", "files/go/src/", "/sdk/go1", "/usr/lib/"),
    *("/usr/share/", "/vendor/", "/_/src/xunit", "/_/src/libraries/"),
)
_DEPENDENCY_PACKAGES = (
    *("java.", "javax.", "jdk.", "sun.", "kotlin.", "junit.", "org.junit.", "org.opentest4j."),
    *("org.gradle.", "worker.org.gradle.", "org.apache.maven.", "org.assertj.", "org.hamcrest."),
)


def first_match(formats: Iterable[Format], line: str) -> re.Match[str] | None:
    for literal, pattern in formats:
        if literal in line and (match := re.search(pattern, line)):
            return match
    return None


def is_dependency(path: str, package: str = "") -> bool:
    """Whether a frame lies in a toolchain or an installed package, judged without the repository."""
    folded = f"/{path.lower()}"
    if any(folder in folded for folder in _DEPENDENCY_FOLDERS) or package.startswith(_DEPENDENCY_PACKAGES):
        return True
    # Python's own library on Windows.
    return "/Lib/" in path and ("/python" in folded or "conda" in folded) and path.endswith(".py")
