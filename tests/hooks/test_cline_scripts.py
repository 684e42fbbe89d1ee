import json
import subprocess

import pytest

from sg_ide.assets import read_asset
from tests.clients.install import powershell
from tests.support.sandbox import CHECKOUT

EVENT = {"hookName": "UserPromptSubmit", "userPromptSubmit": {"prompt": "où est 計算 $HOME `id`"}}


@pytest.fixture(params=["sh", "ps1"])
def run_script(request, stand_in):
    script = CHECKOUT / "hooks" / f"cline-hook.{request.param}"
    shell = ["/bin/sh"] if request.param == "sh" else [*powershell(), "-NoProfile", "-File"]

    def run():
        event = json.dumps(EVENT, ensure_ascii=False).encode()
        finished = subprocess.run([*shell, script], input=event, capture_output=True, check=True)
        assert finished.stderr == b""
        return json.loads(finished.stdout)

    return run


def test_event_and_reply_pass_through_unchanged(run_script, stand_in):
    stand_in.install(r"""printf '%s' '{"contextModification": "é\\n 100%s 計算"}'""")
    assert run_script() == {"contextModification": "é\\n 100%s 計算"}
    assert stand_in.events() == [EVENT]


def test_missing_tool_gives_a_valid_reply(run_script):
    assert run_script() == {"cancel": False}


@pytest.mark.parametrize("behaviour", ["true", "echo half a reply; echo Traceback >&2; exit 2"])
def test_silent_or_broken_tool_gives_a_valid_reply(run_script, stand_in, behaviour):
    stand_in.install(behaviour)
    assert run_script() == {"cancel": False}


@pytest.mark.parametrize("name", sorted(path.name for path in (CHECKOUT / "hooks").iterdir()))
def test_shipped_hook_is_marked_as_ours_and_names_the_program_once(name):
    text = read_asset(f"hooks/{name}")
    assert "sg-ide:managed" in "".join(text.splitlines()[:2])
    assert text.count('"sg-ide"') == 1
