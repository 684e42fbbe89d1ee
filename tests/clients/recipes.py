"""How to run each real client headless against a model at `url`, in a scratch home."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from sg_ide.repo import find_root

KEY = "made-up-key"


class Client(NamedTuple):
    package: str
    program: str
    tool_prefix: str
    launch: Callable
    """`(url, prompt)` prepares the home folder and gives each run's arguments, and extra variables."""
    editor: str = ""
    """Its name for `wire`, where that is not its name here."""
    driver: tuple[str, ...] = ()
    """The command that runs a client which has no headless mode."""


def write_in_home(name, text):
    path = Path.home() / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def claude_code(url, prompt):
    return [["-p", prompt, "--allowedTools", "mcp__sg,Bash", "--permission-mode", "acceptEdits"]], {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_TMPDIR": os.environ["TMPDIR"],
    }


def codex_config(url, root):
    return f"""
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{ daemon_auto_start = false, daemon_updates = false, plugins = false }}
model_providers.mock = {{ name = "mock", base_url = "{url}/v1", env_key = "KEY", wire_api = "responses" }}

[projects.{json.dumps(root)}]
trust_level = "trusted"
"""


def codex(url, prompt):
    write_in_home(".codex/config.toml", codex_config(url, find_root(".")))
    arguments = ["exec", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write", prompt]
    # The program that runs the default model's scripts fails under Wine.
    arguments += ["--model", "mock"] if sys.platform == "win32" else []
    return [arguments], {"KEY": KEY}


def cline(url, prompt):
    provider = ["-p", "openai-compatible", "-k", KEY, "-m", "mock", "-b", f"{url}/v1"]
    return [["auth", *provider], ["--act", prompt]], {"DO_NOT_TRACK": "1", "CLINE_NO_AUTO_UPDATE": "1"}


def copilot(url, prompt):
    return [["-p", prompt, "--allow-all-tools"]], {
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "COPILOT_PROVIDER_API_KEY": KEY,
        "COPILOT_MODEL": "mock",
        "COPILOT_ALLOW_ALL": "true",
    }


def gemini(url, prompt):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    write_in_home(".gemini/settings.json", json.dumps(settings))
    return [["-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", prompt]], {
        "GEMINI_API_KEY": KEY,
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }


def opencode(url, prompt):
    options = {"baseURL": f"{url}/v1", "apiKey": KEY}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"mock": {}}}
    settings = {"provider": {"mock": provider}, "model": "mock/mock", "autoupdate": False}
    write_in_home(".config/opencode/opencode.json", json.dumps(settings))
    # With a plugin present it first tries to fetch its plugin SDK, which ours does not need.
    return [["run", prompt]], {"OPENCODE_DISABLE_MODELS_FETCH": "1", "npm_config_offline": "true"}


def opencode_2(url, prompt):
    _, environment = opencode(url, prompt)
    return [["run", "--standalone", prompt]], environment


def continue_cli(url, prompt):
    """It reads no server from a project, so the user lists ours, as the approval text says."""
    settings = {
        "name": "mock",
        "version": "1.0.0",
        "schema": "v1",
        "models": [
            {"name": "mock", "provider": "openai", "model": "mock", "apiBase": f"{url}/v1", "apiKey": KEY}
        ],
        "mcpServers": [{"name": "sg", "command": "sg-ide", "args": ["serve"]}],
    }
    write_in_home(".continue/config.yaml", json.dumps(settings))
    return [["--auto", "-p", prompt]], {
        "CONTINUE_METRICS_ENABLED": "0",
        "CONTINUE_CLI_DISABLE_AUTO_UPDATE": "1",
    }


def zed(url, prompt):
    capabilities = {"tools": True, "images": False, "parallel_tool_calls": False, "prompt_cache_key": False}
    models = [{"name": "mock", "max_tokens": 128000, "capabilities": capabilities}]
    settings = {
        "session": {"trust_all_worktrees": True},
        "auto_update": False,
        "auto_install_extensions": {"html": False},
        "telemetry": {"diagnostics": False, "metrics": False},
        "language_models": {
            "openai_compatible": {"mock": {"api_url": f"{url}/v1", "available_models": models}}
        },
        "agent": {
            "tool_permissions": {"default": "allow"},
            "default_model": {"provider": "mock", "model": "mock"},
        },
    }
    write_in_home(".config/zed/settings.json", json.dumps(settings))
    write_in_home(".config/zed/keymap.json", json.dumps([{"bindings": {"f7": "agent::NewThread"}}]))
    return [[url, prompt]], {
        "MOCK_API_KEY": KEY,
        "ZED_ALLOW_EMULATED_GPU": "1",
        "ZED_ALLOW_ROOT": "true",
        "XDG_RUNTIME_DIR": os.environ["TMPDIR"],
        # As from the desktop, so that only the login shell can lead it to our server.
        "PATH": os.defpath,
    }


# Native programs come from their platform's package, which needs no install script and no other package.
CLIENTS = {
    "claude-code": Client(
        "@anthropic-ai/claude-code-{platform}@2.1.358", "@anthropic-ai/*/claude", "mcp__sg__", claude_code
    ),
    "codex": Client("@openai/codex@0.177.3-{platform}", "@openai/*/vendor/*/bin/codex", "mcp__sg__", codex),
    "cline": Client("@cline/cli-{platform}@3.0.76", "@cline/*/bin/cline", "sg__", cline),
    "copilot": Client("@github/copilot-{platform}@1.0.102", "@github/*/copilot", "sg-", copilot),
    "gemini": Client("@google/gemini-cli@0.72.0", ".bin/gemini", "mcp_sg_", gemini),
    "opencode": Client("opencode-{platform}@1.19.5", "opencode-*/bin/opencode", "sg_", opencode),
    "opencode-2": Client(
        "@opencode/cli-{platform}@2.2.5", "@opencode/*/bin/opencode", "sg_", opencode_2, "opencode"
    ),
    "continue": Client("@continuedev/cli@1.5.47", ".bin/cn", "", continue_cli),
    "zed": Client(
        "zed=0.226.4",
        "lib/zed/zed-editor",
        "",
        zed,
        driver=(sys.executable, str(Path(__file__).with_name("zed_session.py"))),
    ),
}
# 0.172 and 0.177 stop at start under Wine 8, which gives the wrong error for unlocking a file twice.
WINDOWS_CODEX = "@openai/codex@0.160.1-win32-x64"
