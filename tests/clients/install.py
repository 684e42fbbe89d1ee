"""Install a pinned client from npm or conda-forge, once, into a cache outside the checkout."""

import glob
import os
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
    return next(from_npm(client.package.format(platform=PLATFORM)).glob(client.program))


def from_npm(package, *options):
    """The `node_modules` folder that holds the package."""
    words = ["install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", *options, package]
    return (
        _install_once(package, lambda folder: [host_program("npm"), *words, "--prefix", folder])
        / "node_modules"
    )


def install_zed(client):
    if PLATFORM != "linux-x64":
        pytest.skip("the recipe for Zed is written for Linux on x64")
    has_driver = glob.glob("/usr/share/vulkan/icd.d/lvp_icd*.json")
    if not has_driver or not all(shutil.which(name, path=os.defpath) for name in ("Xvfb", "xdotool")):
        pytest.skip("Zed needs Debian's xvfb, xdotool and mesa-vulkan-drivers, which .ci/run installs")
    return from_conda_forge(client.package) / client.program


def powershell():
    """A command for PowerShell 7 that works in a bare environment."""
    if found := shutil.which("pwsh", path=HOST_ENVIRONMENT.get("PATH")):
        return [found]
    prefix = from_conda_forge("powershell")
    settings = [f"DOTNET_ROOT={prefix}/lib/dotnet", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"]
    return ["/usr/bin/env", *settings, "POWERSHELL_TELEMETRY_OPTOUT=1", str(prefix / "bin" / "pwsh")]


def from_conda_forge(package, system=None):
    """The package's prefix."""
    micromamba = shutil.which("micromamba", path=HOST_ENVIRONMENT.get("PATH"))
    if not micromamba:
        pytest.skip(f"micromamba is not installed, so {package} cannot be had from conda-forge")
    create = [micromamba, "create", "--yes", "--quiet", "--channel", "conda-forge", package]
    create += ["--platform", system] if system else []
    name = package.replace("=", "@") + (f"-{system}" if system else "")
    return _install_once(name, lambda folder: [*create, "--prefix", folder / "env"]) / "env"


def _install_once(name, command_for):
    folder = CACHE / name.replace("/", "-")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "install.lock", wait_seconds=INSTALL_SECONDS):
        if not (folder / "installed").exists():
            finished = subprocess.run(
                command_for(folder),
                cwd=folder,
                env=HOST_ENVIRONMENT,
                capture_output=True,
                text=True,
                timeout=INSTALL_SECONDS,
            )
            assert finished.returncode == 0, f"{name} could not be installed:\n{finished.stderr}"
            (folder / "installed").touch()
    return folder
