"""Where an event's agent stands."""

from sg_ide.editors.events import Event
from sg_ide.members import members_of
from sg_ide.multi_root import is_multi_root, path_from
from sg_ide.spelling import real_path
from sg_ide.standpoint import Standpoint


def standpoint_of(root: str, event: Event) -> Standpoint:
    """In one repository, paths are from its root. An agent among several open folders stands in none."""
    folder = real_path(event.folders[0]) if event.folders else root
    if len(event.folders) > 1 and (is_multi_root(root) or not (folder == root or path_from(root, folder))):
        return Standpoint(root, None)
    return Standpoint(root, folder if folder != root and members_of(root) else root)
