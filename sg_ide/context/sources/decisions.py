"""What the team has settled."""

from collections.abc import Iterable, Iterator

from sg_ide.context.pieces import Piece
from sg_ide.context.sources.documents import design_sections
from sg_ide.context.task import Task
from sg_ide.index.matching import telling_words
from sg_ide.masking import mask_secrets
from sg_ide.memory import CONFIRMATION
from sg_ide.memory.binding import binding_constraints
from sg_ide.memory.decisions import DECISIONS_PATH, Decision, search_decisions
from sg_ide.memory.log import checksum
from sg_ide.quoting import single_line

MAX_DECISIONS = 5
DECISION_CHARS = 700


def decisions(task: Task, room: int) -> Iterator[Piece]:
    # "What have we decided so far?" has no subject, and asks for the newest.
    query = task.text if telling_words(task.text) else ""
    found = search_decisions(task.root, query, MAX_DECISIONS)
    yield from decision_pieces(task.root, found, "matches the prompt" if query else "recent")
    if query and not found and task.profile.is_brief and not task.open_paths:
        yield from design_sections(task, room // 2)


def decision_pieces(root: str, found: Iterable[Decision], reason: str) -> Iterator[Piece]:
    """Without the confirmations of constraints that have since been removed."""
    standing = {CONFIRMATION + " ".join(line.split()) for _, line, *_ in binding_constraints(root)[0]}
    for decision in found:
        if decision.text in standing or not decision.text.startswith(CONFIRMATION):
            line = single_line(mask_secrets(decision.dated_text), DECISION_CHARS)
            version, label = checksum(line), f"{DECISIONS_PATH} {single_line(line, 50)}"
            yield Piece("decisions", line, (reason,), "", f"decision {version}", version, label)
