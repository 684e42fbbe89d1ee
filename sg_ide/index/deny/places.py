"""Where each editor keeps its rules against reading. Every prompt checks these, wired or not."""

import os
import sys
from collections.abc import Mapping

Place = tuple[str, str, str]
"""A file's format (a key of `formats.READERS`), the folder of its project or "" if it is for every project,
and the home folder that `~` in it means."""

_IGNORE_FILES = (
    ".cursorignore .clineignore .codeiumignore .windsurfignore .devinignore .geminiignore .rooignore "
    ".continueignore .aiignore .aiderignore .augmentignore .kilocodeignore .kiroignore .qwenignore "
    ".gooseignore .copilotignore .claudeignore"
)
IN_PROJECT: dict[str, dict[str, str]] = {
    **{name: {name: "ignore"} for name in _IGNORE_FILES.split()},
    ".aiexclude": {".aiexclude": "aiexclude"},
    ".claude": {".claude/settings.json": "claude", ".claude/settings.local.json": "claude"},
    ".codex": {".codex/config.toml": "codex"},
    ".cursor": {".cursor/cli.json": "permissions"},
    ".devin": {".devin/config.json": "permissions", ".devin/config.local.json": "permissions"},
    ".opencode": {".opencode/opencode.json": "opencode", ".opencode/opencode.jsonc": "opencode"},
    ".zed": {".zed/settings.json": "zed"},
    **{name: {name: "opencode"} for name in ("opencode.json", "opencode.jsonc")},
}
"""By the name that shows in a folder's listing: the files to read, with their formats."""

_CLAUDE_MANAGED = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}


def user_places(home: str, environ: Mapping[str, str], platform: str = sys.platform) -> dict[str, Place]:
    """The files of the user and of the organisation, whether or not they exist."""

    def named(variable: str, default: str) -> str:
        value = environ.get(variable, "").strip() or default
        return home + value[1:] if value.startswith("~/") else value

    config = named("XDG_CONFIG_HOME", "~/.config")
    apps = named("APPDATA", "~/AppData/Roaming") if platform == "win32" else config
    managed = _CLAUDE_MANAGED.get(platform, "/etc/claude-code")
    drop_ins = f"{managed}/managed-settings.d"
    claude = named("CLAUDE_CONFIG_DIR", "~/.claude")
    files = {
        "claude": [
            *(f"{folder}/settings.json" for folder in (claude, f"{home}/.claude")),
            f"{claude}/remote-settings.json",
            f"{managed}/managed-settings.json",
            *(f"{drop_ins}/{name}" for name in names_in(drop_ins) if name.endswith(".json")),
        ],
        "codex": [f"{named('CODEX_HOME', '~/.codex')}/config.toml", "/etc/codex/requirements.toml"],
        "permissions": [
            f"{named('CURSOR_CONFIG_DIR', '~/.cursor')}/cli-config.json",
            f"{apps}/devin/config.json",
        ],
        "opencode": [
            *(f"{config}/opencode/{name}" for name in ("opencode.json", "opencode.jsonc", "config.json")),
            named("OPENCODE_CONFIG", ""),
        ],
        "zed": [f"{apps}/zed/settings.json"],
        "ignore": [
            f"{home}/.codeium/.codeiumignore",
            f"{named('CONTINUE_GLOBAL_DIR', '~/.continue')}/.continueignore",
        ],
    }
    return {os.path.abspath(path): (kind, "", home) for kind in files for path in files[kind] if path}


def names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except (OSError, ValueError):
        return []
