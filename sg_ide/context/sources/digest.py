"""What a conversation must get back once its model has lost it: the task, the edits and the decisions."""

import os
from collections.abc import Iterator

from sg_ide.context.earlier import asks_to_carry_on
from sg_ide.context.pieces import Piece
from sg_ide.context.recall import Recall
from sg_ide.context.sources.decisions import decision_pieces
from sg_ide.context.subject import has_subject
from sg_ide.errors import SgError
from sg_ide.memory import CONFIRMATION
from sg_ide.memory.decisions import all_decisions
from sg_ide.multi_root import on_disk
from sg_ide.quoting import single_line

TASK_CHARS = 300
PROMPT_CHARS = 140
LATER_PROMPTS = 2
MAX_FILES = 12
PATH_CHARS = 200
MAX_DECISIONS = 6


def digest(root: str, recall: Recall, section: str = "digest") -> list[Piece]:
    """Names only. Line numbers may have moved, and the next prompt brings the code that it needs."""
    pieces = [Piece(section, f"- {line}", ("the model does not have it",)) for line in _lines(root, recall)]
    try:
        settled = [each for each in all_decisions(root) if not each.text.startswith(CONFIRMATION)]
        return [*pieces, *decision_pieces(root, reversed(settled[-MAX_DECISIONS:]), "recent")]
    except (SgError, OSError) as error:
        return [*pieces, Piece("notes", str(error), ("the file cannot be read",))]


def _lines(root: str, recall: Recall) -> Iterator[str]:
    """ "Yes" and "commit it" say nothing of the task."""
    work = [entry for entry in recall.prompts if entry.text and not asks_to_carry_on(entry.text)]
    telling = [entry.text for entry in work if has_subject(entry.text, entry.kind)]
    asked = list(dict.fromkeys(telling or [entry.text for entry in work[:1]]))
    yield from (f'Task: "{single_line(text, TASK_CHARS)}"' for text in asked[:1])
    yield from (f'Then: "{single_line(text, PROMPT_CHARS)}"' for text in asked[1:][-LATER_PROMPTS:])
    if edited := [path for path in reversed(recall.edited) if os.path.exists(on_disk(root, path))]:
        more = f" and {len(edited) - MAX_FILES} more" if len(edited) > MAX_FILES else ""
        yield f"Edited: {', '.join(single_line(path, PATH_CHARS) for path in edited[:MAX_FILES])}{more}"
    if failing := dict.fromkeys(recall.failing_tests):
        yield f"Failing when last seen: {', '.join(single_line(name, PATH_CHARS) for name in failing)}"
