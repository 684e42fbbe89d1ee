import json
from collections.abc import Sequence
from pathlib import Path

from sg_ide.editors.entries import OWNED_MARK, DenyList, OwnedFile
from sg_ide.editors.guarding import Guarding, denied_commands
from sg_ide.editors.site import Site
from sg_ide.memory.guards import Guard


def _deny_lists(_site: Site, guards: Sequence[Guard]) -> list[OwnedFile]:
    """Its list for files is left alone: choosing a profile for it would replace the user's sandbox."""
    rules = [
        f'prefix_rule(pattern = {json.dumps(words, ensure_ascii=False)}, decision = "forbidden")\n'
        for words in denied_commands(guards)
    ]
    header = f"# {OWNED_MARK}. `sg-ide wire` writes this file from the team's constraints.\n"
    text = "".join([header, *dict.fromkeys(rules)])
    return [OwnedFile(Path(".codex/rules/sg-ide.rules"), text, DenyList.purpose, wanted=bool(rules))]


GUARDING = Guarding(
    can_refuse=True,
    tells_after_edit=True,
    before_tool="PreToolUse",
    at_end="Stop",
    matchers={"edit": "apply_patch", "shell": "Bash"},
    deny_lists=_deny_lists,
)
