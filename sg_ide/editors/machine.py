"""The home folder, environment and platform, passed in so that any platform can be tested on any other."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

PROGRAM = "sg-ide"
# What an editor that was started from the desktop can count on.
DESKTOP_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_ACTIVE_ENVIRONMENT = ("VIRTUAL_ENV", "CONDA_PREFIX")


@dataclass(frozen=True)
class Machine:
    home: Path
    env: Mapping[str, str]
    platform: str
    state_dir: Path
    # This installation's command by its full path.
    command: tuple[str, ...]

    @classmethod
    def current(cls) -> "Machine":
        import platformdirs

        state_dir = platformdirs.user_state_path(PROGRAM, appauthor=False)
        return cls(Path.home(), dict(os.environ), sys.platform, state_dir, _own_command())

    @property
    def windows(self) -> bool:
        return self.platform == "win32"

    @property
    def can_link(self) -> bool:
        """Whether a link in `user_bin` can stand for this installation."""
        return not self.windows and len(self.command) == 1

    @property
    def shell(self) -> str:
        return Path(self.env.get("SHELL") or "sh").name

    @property
    def user_bin(self) -> Path:
        return self.home / ".local" / "bin"

    @property
    def xdg_config(self) -> Path:
        return self.folder("XDG_CONFIG_HOME", self.home / ".config")

    @property
    def roaming(self) -> Path:
        return self.folder("APPDATA", self.home / "AppData" / "Roaming")

    @property
    def vscode_user(self) -> Path:
        bases = {"win32": self.roaming, "darwin": self.home / "Library" / "Application Support"}
        return bases.get(self.platform, self.xdg_config) / "Code" / "User"

    def folder(self, variable: str, default: Path) -> Path:
        """The path that `variable` names. Set to nothing, it counts as unset."""
        value = self.env.get(variable, "").strip()
        if not value:
            return default
        return self.home / value[2:] if value.startswith("~/") else Path(value).absolute()

    def applications(self, name: str) -> list[Path]:
        """Where a desktop application of that name would be installed."""
        if self.windows:
            return [self.folder("LOCALAPPDATA", self.home / "AppData" / "Local") / "Programs" / name]
        if self.platform == "darwin":
            return [base / "Applications" / f"{name}.app" for base in (Path("/"), self.home)]
        return []

    def search_path(self) -> list[Path]:
        """The PATH without its relative entries, which would lead into the repository."""
        folders = map(Path, self.env.get("PATH", "").split(";" if self.windows else ":"))
        return [folder for folder in folders if folder.is_absolute()]

    def editor_path(self) -> list[Path]:
        """The PATH of an editor that was not started from the active virtual environment."""
        prefixes = {Path(self.env[name]) for name in _ACTIVE_ENVIRONMENT if self.env.get(name)}
        return [
            folder
            for folder in self.search_path()
            if not {folder, folder.parent} & prefixes and not (folder.parent / "pyvenv.cfg").exists()
        ]

    def editor_environment(self) -> dict[str, str]:
        kept = {name: value for name, value in self.env.items() if name not in _ACTIVE_ENVIRONMENT}
        return {**kept, "PATH": (";" if self.windows else ":").join(map(str, self.editor_path()))}

    def find_program(self, name: str, folders: Iterable[str | Path]) -> Path | None:
        suffixes = (".exe", ".cmd") if self.windows else ("",)
        paths = (Path(folder, name + suffix) for folder in folders for suffix in suffixes)
        return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)

    def shorten(self, path: Path) -> str:
        """`path` as it is shown to the user."""
        inside_home = path.is_absolute() and path.is_relative_to(self.home)
        return f"~/{path.relative_to(self.home).as_posix()}" if inside_home else path.as_posix()


def _own_command() -> tuple[str, ...]:
    name = f"{PROGRAM}.exe" if sys.platform == "win32" else PROGRAM
    for script in (Path(sysconfig.get_path("scripts"), name), Path(sys.argv[0]).absolute()):
        if script.name == name and script.is_file():
            return (str(script),)
    # -P keeps a repository's own `sg_ide` folder from being imported in our place.
    return (sys.executable, "-P", "-m", "sg_ide")
