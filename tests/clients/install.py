"""Install a pinned client from npm, once, into a cache outside the checkout."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest

from sg_ide.locking import FileLock
from tests.support.sandbox import HOST_ENVIRONMENT

# Read at import, before a test swaps the home folder.
CACHE = Path(HOST_ENVIRONMENT.get("SG_TEST_CLIENTS") or platformdirs.user_cache_dir("sg-ide-tests"))
PLATFORM = f"{sys.platform}-{'arm64' if platform.machine() in ('arm64', 'aarch64') else 'x64'}"
INSTALL_SECONDS = 900


def host_program(name):
    found = shutil.which(name, path=HOST_ENVIRONMENT.get("PATH"))
    return found or pytest.skip(f"{name} is not installed")


def install(client):
    """The path of the client's program."""
    if sys.platform == "win32":
        pytest.skip("the recipes for the real clients are written for Linux and macOS")
    npm = host_program("npm")
    package = client.package.format(platform=PLATFORM)
    folder = CACHE / package.replace("/", "-")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "install.lock", wait_seconds=INSTALL_SECONDS):
        if not (folder / "installed").exists():
            options = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"]
            finished = subprocess.run(
                [npm, "install", "--prefix", folder, *options, package],
                cwd=folder,
                env=HOST_ENVIRONMENT,
                capture_output=True,
                text=True,
                timeout=INSTALL_SECONDS,
            )
            assert finished.returncode == 0, f"npm could not install {package}:\n{finished.stderr}"
            (folder / "installed").touch()
    return next((folder / "node_modules").glob(client.program))
