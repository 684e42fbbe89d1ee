"""What the team has settled: dated bullets, or sections written by hand, in `.sg/decisions.md`."""

import os
import time
from typing import NamedTuple

from sg_ide.index.matching import best_matches
from sg_ide.members import repositories_in
from sg_ide.memory import CONFIRMATION
from sg_ide.memory.documents import (
    editing,
    one_line,
    read_exactly,
    read_markdown,
    with_bullets,
    write_list,
)
from sg_ide.memory.log import Conversation, LogEntry
from sg_ide.memory.stored_parse import stored_parse

DECISIONS_PATH = ".sg/decisions.md"
TITLE = "# Decisions"
HEADER = f"""\
{TITLE}

<!-- sg-ide format 1. One bullet, or one heading with its text, for each decision; the newest last. -->

"""


class Decision(NamedTuple):
    text: str
    date: str = ""
    """`YYYY-MM-DD`, or empty where a hand-written entry has none."""

    @property
    def dated_text(self) -> str:
        return f"{self.date}: {self.text}" if self.date else self.text


def parse_decisions(text: str) -> list[Decision]:
    from sg_ide.memory.decisions_parser import parse_entries

    return list(map(Decision._make, parse_entries(text)))


def list_decisions(root: str) -> list[Decision]:
    """In the file's order, which is oldest first."""
    text = read_markdown(root, DECISIONS_PATH)
    return (
        list(map(Decision._make, stored_parse(root, DECISIONS_PATH, text, parse_decisions))) if text else []
    )


def all_decisions(root: str) -> list[Decision]:
    """With the members', each under its member's name."""
    repositories = repositories_in(root)
    if len(repositories) == 1:
        return list_decisions(root)
    found = [
        each._replace(text=f"In {member}: {each.text}") if member else each
        for member, folder in repositories.items()
        for each in list_decisions(folder)
        if not (member and each.text.startswith(CONFIRMATION))
    ]
    return sorted(found, key=lambda decision: decision.date)


def search_decisions(root: str, query: str, limit: int = 10) -> list[Decision]:
    """The best matches, or the newest for an empty query."""
    decisions = all_decisions(root)[::-1]
    if not query.strip():
        return decisions[:limit]
    return [decisions[at] for at in best_matches(query, [d.dated_text for d in decisions], limit)]


def record_decision(root: str, text: str, why: str = "") -> Decision:
    """Append a decision, and note it in the log."""
    line = one_line(text, "decision")
    if why.strip():
        line = f"{line}{'' if line.endswith(('.', '!', '?')) else '.'} Why: {one_line(why, 'reason')}"
    with editing(root):
        decision = append_decision(root, line)
    # Only Claude Code tells the commands and servers that it starts which conversation they belong to.
    log = Conversation(root, os.environ.get("CLAUDE_CODE_SESSION_ID", ""))
    with log.locked():
        log.append(LogEntry("decision", time.time(), text=decision.text))
    return decision


def append_decision(root: str, line: str) -> Decision:
    """For callers that hold `editing`. Repeating the newest decision changes nothing."""
    decision = Decision(line, time.strftime("%Y-%m-%d"))
    text = read_exactly(root, DECISIONS_PATH) or HEADER
    if parse_decisions(text)[-1:] != [decision]:
        changed = with_bullets(text, [decision.dated_text])
        if parse_decisions(changed)[-1:] != [decision]:
            # The file ends under a heading such as "Rejected", which a title of ours ends.
            changed = with_bullets(text, [decision.dated_text], heading=TITLE)
        write_list(root, DECISIONS_PATH, changed)
    return decision
