"""A few lines on what the conversation has done, and what it must get back after compaction."""

import os

from sg_ide.context.pieces import Piece
from sg_ide.context.recall import Recall, Turn
from sg_ide.quoting import single_line

RECENT_TURNS = 3
RESTORED_TURNS = 8
PROMPT_CHARS = 80
FILES_PER_TURN = 4
WORKING_SET_SIZE = 12
PATH_CHARS = 200


def digest_pieces(recall: Recall, count: int = RECENT_TURNS) -> list[Piece]:
    lines = list(dict.fromkeys(map(_line, reversed(recall.turns[-count:]))))[::-1]
    return (
        [Piece("digest", "\n".join(lines), ("recent prompts and their edits",), key="digest")]
        if lines
        else []
    )


def working_set_pieces(root: str, recall: Recall) -> list[Piece]:
    """Names only. Line numbers may have moved, and the next prompt brings the code that it needs."""
    turns = recall.turns[::-1]
    edited = {path: path for turn in turns for path in turn.edited}
    shown = {served.key: served.path for turn in turns[:RESTORED_TURNS] for served in turn.shown[:2]}
    pieces = []
    for title, paths in (("Edited", edited), ("Looked at", shown)):
        names = [name for name, path in paths.items() if os.path.exists(os.path.join(root, path))]
        if names:
            text = f"- {title}: {_listed(names, WORKING_SET_SIZE)}"
            pieces.append(Piece("working set", text, ("the conversation was working on these",), key=title))
    return pieces


def _line(turn: Turn) -> str:
    prompt = f'"{single_line(turn.prompt, PROMPT_CHARS)}"' if turn.prompt else ""
    edits = f"edited {_listed(list(turn.edited), FILES_PER_TURN)}" if turn.edited else ""
    return "- " + " → ".join(filter(None, (prompt, edits)))


def _listed(names: list[str], limit: int) -> str:
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(single_line(name, PATH_CHARS) for name in names[:limit]) + more
