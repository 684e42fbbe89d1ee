"""What a file is for, judged by its path."""

import re
from typing import Literal

Role = Literal["source", "test", "example", "doc", "config"]
"""`example` is vendored code too."""

_TEST_FOLDERS = {"tests", "__tests__", "__mocks__", "testdata", "e2e", "cypress", "testsuite", "androidtest"}
_TEST_NAME = re.compile(
    r"^(test_.*\.(py|rb|c|cc|cpp)|conftest\.py|tests\.\w+)$|[._-](test|spec|tests|test-d|tst)\.\w+$"
    r"|[a-z0-9](Tests?|TestCase|IT)\.(java|kt|cs|swift|php|scala)$"
)
_SIDE_FOLDERS = {
    *("example", "examples", "_examples", "sample", "samples", "demo", "demos", "tutorials", "doc", "docs"),
    *("bench", "benches", "benchmark", "benchmarks", "fixtures"),
}
_VENDORED_FOLDERS = {"vendor", "_vendor", "vendored", "third_party", "thirdparty", "extern", "externals"}
_RELEASE_NAME = re.compile(r"-\d+\.\d+\.\d+\.(js|css)$")
# Below one of these a folder's name is a package's name, as in `src/main/java/com/example`.
_SOURCE_FOLDERS = {"src", "lib", "app", "internal", "pkg", "sources"}


def role_of(path: str, language: str) -> Role:
    *folders, name = path.split("/")
    folders = [folder.lower() for folder in folders]
    if _TEST_NAME.search(name) or _in_test_folder(folders, language):
        return "test"
    if language in ("markdown", "text"):
        return "doc"
    if language == "config":
        return "config"
    if _VENDORED_FOLDERS.intersection(folders) or _RELEASE_NAME.search(name):
        return "example"
    for folder in folders:
        if folder in _SOURCE_FOLDERS:
            break
        if folder in _SIDE_FOLDERS:
            return "example"
    return "source"


def _in_test_folder(folders: list[str], language: str) -> bool:
    if any(folder in _TEST_FOLDERS or folder.endswith((".tests", ".test")) for folder in folders):
        return True
    if folders[:1] in (["test"], ["testing"], ["spec"]):
        return language != "markdown"
    # Inside a Python package, `test` holds helpers that the package ships.
    return ("test" in folders and language != "python") or ("spec" in folders and language == "ruby")
