from sg_ide.editors.registry import EDITORS
from sg_ide.policy.editor_names import EDITOR_NAMES


def test_every_name_that_a_policy_may_use_has_its_editor():
    assert tuple(editor.name for editor in EDITORS) == EDITOR_NAMES
