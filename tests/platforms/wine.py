"""Run tests with the Windows build of Python, of our wheel and of every dependency, under Wine.

`python -m tests.platforms.wine [pytest's arguments]`. With none, it runs those in `wine_tests.txt`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from sg_ide.locking import FileLock
from tests.clients.conversation import isolation, raise_loopback
from tests.clients.install import CACHE, PLATFORM, from_conda_forge, from_npm
from tests.clients.recipes import WINDOWS_CODEX
from tests.support.sandbox import CHECKOUT

# Later versions ask WMI for the platform, which crashes Wine 8.
PYTHON = "3.11"
FOLDER = CACHE / "wine"
DRIVE = FOLDER / "prefix" / "drive_c"
LINKER = "x86_64-w64-mingw32-ld"
RUN_SECONDS = 1800


def main(arguments):
    try:
        if PLATFORM != "linux-x64":
            pytest.skip("they need Linux on x64")
        if not (shutil.which("wine") and shutil.which(LINKER)):
            pytest.skip(
                "they need Debian's wine, wine64 and binutils-mingw-w64-x86-64, which .ci/run installs"
            )
        python = from_conda_forge(f"python={PYTHON}", system="win-64")
    except pytest.skip.Exception as reason:
        print(f"The Windows tests are skipped: {reason}.")
        return 0
    if shutil.which("npm"):
        from_npm(WINDOWS_CODEX, "--force")
    FOLDER.mkdir(exist_ok=True)
    with FileLock(FOLDER / "run.lock", wait_seconds=RUN_SECONDS):
        wheel = install_wheels(python)
        # Wine's server opens the sockets, so it too must start where there is no network. It waits for
        # ended processes to be reaped, which the shell does as the first process there.
        reaper = ["sh", "-c", '"$@"; exit', "sh"]
        inner = "import sys, tests.platforms.wine as wine; sys.exit(wine.run_in_wine(*sys.argv[1:]))"
        command = [*isolation(), *reaper, sys.executable, "-c", inner, python, wheel]
        arguments = arguments or ["--quiet", "--tb=short", "-n", "auto", *listed_tests()]
        return subprocess.run([*command, *arguments], cwd=CHECKOUT).returncode


def listed_tests():
    lines = Path(__file__).with_name("wine_tests.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def install_wheels(python):
    """Unlike pip, uv resolves for another system, markers included."""
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "build", "--wheel", "--clear", "--out-dir", FOLDER / "dist", CHECKOUT], check=True)
    [wheel] = (FOLDER / "dist").glob("*.whl")
    target = [
        "--python-platform",
        "windows",
        "--python-version",
        PYTHON,
        "--target",
        python / "Lib/site-packages",
    ]
    tools = ["pip", "pytest", "pytest-xdist", "hypothesis"]
    subprocess.run([*uv, "pip", "install", "--compile-bytecode", *target, wheel, *tools], check=True)
    return wheel


def run_in_wine(python, wheel, *arguments):
    if isolation():
        raise_loopback()
    folders = [windows_path(Path(python, folder)) for folder in (".", "Scripts", "Library/bin")]
    environment = {
        "HOME": str(FOLDER),
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(DRIVE.parent),
        "WINEDEBUG": "-all",
        # Microsoft's C runtime, which comes with Python. Wine's own does not say why a lock failed.
        "WINEDLLOVERRIDES": "ucrtbase=native,builtin",
        "WINEPATH": ";".join(folders),
        "SG_TEST_CLIENTS": windows_path(CACHE),
    }

    def quietly(*words):
        subprocess.run(
            words, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
        )

    def windows_python(*words):
        """It starts only with pipes for its standard streams."""
        script = ': | timeout "$0" wine python "$@" 2>&1 | cat'
        command = ["bash", "-o", "pipefail", "-c", script, str(RUN_SECONDS), *words]
        return subprocess.run(command, env=environment).returncode

    DRIVE.parent.mkdir(exist_ok=True)
    quietly("wineserver", "--persistent")
    try:
        # This starts Wine's services, which would otherwise keep the first program's pipes open.
        quietly("wine", "winecfg", "-v", "win10")
        mend_windows_folder()
        # Only pip on Windows makes sg-ide.exe.
        reinstall = ["--quiet", "--no-index", "--no-deps", "--force-reinstall", windows_path(wheel)]
        assert windows_python("-m", "pip", "install", *reinstall) == 0
        return windows_python("-m", "pytest", "-p", "no:cacheprovider", *arguments)
    finally:
        quietly("wineserver", "--kill")


def mend_windows_folder():
    system = DRIVE / "windows" / "system32"
    # Wine's PowerShell is a stub that runs nothing and reports success.
    shutil.rmtree(system / "WindowsPowerShell", ignore_errors=True)
    # Programs in Rust want a function for random numbers that Wine 8 has only under its older name.
    with tempfile.NamedTemporaryFile("w", suffix=".def") as exports:
        print("EXPORTS ProcessPrng = advapi32.SystemFunction036", file=exports, flush=True)
        library = system / "bcryptprimitives.dll"
        subprocess.run([LINKER, "--shared", "--entry=0", "-o", library, exports.name], check=True)


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
