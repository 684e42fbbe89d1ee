"""The hook's switch, budgets and routes."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from sg_ide.config import CONFIG_PATH, read_config, setting
from sg_ide.context.profiles import HOOK_SOURCES, Profile
from sg_ide.errors import SgError
from sg_ide.multi_root import keeper_of
from sg_ide.records import NamedTuple
from sg_ide.repo import read_document
from sg_ide.tokens import BYTES_PER_TOKEN

if TYPE_CHECKING:
    from sg_ide.context.classify import PromptKind

SWITCH_VARIABLE = "SG_IDE_HOOK"
DEFAULT_BUDGET = 1_500
MIN_BUDGET = 100
# Claude Code, Codex and Cursor cut or reject context at 10,000.
MAX_BYTES = 9_800
MAX_ROUTE_LENGTH = 20


class HookSettings(NamedTuple):
    enabled: bool
    config: dict[str, Any]
    problem: str = ""
    """Why the defaults stand in for the file."""

    @property
    def shows_message(self) -> bool:
        return bool(setting(self.config, "hook", "show_message", True))

    def budget_bytes(self, kind: str = "") -> int:
        general = setting(self.config, "hook", "budget", DEFAULT_BUDGET)
        tokens: int = setting(self.config.get("hook", {}), "budgets", kind, general)
        return min(max(tokens, MIN_BUDGET) * BYTES_PER_TOKEN, MAX_BYTES)

    def profile(self, kind: "PromptKind") -> Profile:
        usual = HOOK_SOURCES[kind]
        names = setting(self.config.get("hook", {}), "routes", kind, list(usual))[:MAX_ROUTE_LENGTH]
        counts = HOOK_SOURCES["debug"] | usual
        return Profile({name: counts.get(name) for name in names if isinstance(name, str)}, is_brief=True)


def read_settings(root: str, environ: Mapping[str, str]) -> HookSettings:
    """A broken config file gives the defaults: it must not cost a prompt its constraints."""
    root = keeper_of(root)
    is_on = environ.get(SWITCH_VARIABLE, "").strip().lower() not in ("off", "0", "false", "no")
    try:
        config = read_config(root) if _may_have_hook_settings(root) else {}
    except (SgError, OSError) as error:
        return HookSettings(is_on, {}, f"{error} The default settings were used.")
    if not isinstance(config.get("hook", {}), dict):
        return HookSettings(
            is_on, {}, f"`hook` in {CONFIG_PATH} must be a table. The default settings were used."
        )
    return HookSettings(is_on and setting(config, "hook", "enabled", True), config)


def _may_have_hook_settings(root: str) -> bool:
    """Most files have none, and importing the TOML parser takes a tenth of the hook's time."""
    lines = (read_document(root, CONFIG_PATH) or "").split("\n")
    return any(line.lstrip("[ \t\"'").startswith("hook") for line in lines)
