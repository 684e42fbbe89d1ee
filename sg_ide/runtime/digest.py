"""A few lines on what the conversation has done, and what it must get back after compaction."""

import os

from sg_ide.quoting import single_line
from sg_ide.runtime.items import Item
from sg_ide.runtime.recall import Recall, Turn

RECENT_TURNS = 3
RESTORED_TURNS = 8
PROMPT_CHARS = 80
FILES_PER_TURN = 4
WORKING_SET_SIZE = 12
PATH_CHARS = 200


def digest_items(recall: Recall, count: int = RECENT_TURNS) -> list[Item]:
    lines = list(dict.fromkeys(map(_line, reversed(recall.turns[-count:]))))[::-1]
    return [Item("digest", "digest", "\n".join(lines), "recent prompts and their edits")] if lines else []


def working_set_items(root: str, recall: Recall) -> list[Item]:
    """Names only. Line numbers may have moved, and the next prompt brings the code that it needs."""
    turns = recall.turns[::-1]
    edited = {path: path for turn in turns for path in turn.edited}
    shown = {served.key: served.path for turn in turns[:RESTORED_TURNS] for served in turn.shown[:2]}
    items = []
    for title, paths in (("Edited", edited), ("Looked at", shown)):
        names = [name for name, path in paths.items() if os.path.exists(os.path.join(root, path))]
        if names:
            text = f"- {title}: {_listed(names, WORKING_SET_SIZE)}"
            items.append(Item("working set", title.lower(), text, "the conversation was working on these"))
    return items


def _line(turn: Turn) -> str:
    prompt = f'"{single_line(turn.prompt, PROMPT_CHARS)}"' if turn.prompt else ""
    edits = f"edited {_listed(list(turn.edited), FILES_PER_TURN)}" if turn.edited else ""
    return "- " + " → ".join(filter(None, (prompt, edits)))


def _listed(names: list[str], limit: int) -> str:
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(single_line(name, PATH_CHARS) for name in names[:limit]) + more
