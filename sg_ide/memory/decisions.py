"""What the team has settled: dated bullets, or sections written by hand, in `.sg/decisions.md`."""

import os
import re
import time
from typing import NamedTuple

from sg_ide.index.matching import best_matches
from sg_ide.memory.documents import (
    editing,
    one_line,
    read_exactly,
    read_markdown,
    with_bullets,
    write_list,
)
from sg_ide.memory.log import Conversation, LogEntry
from sg_ide.memory.markdown_blocks import MarkdownBlock, blocks

DECISIONS_PATH = ".sg/decisions.md"
HEADER = """\
# Decisions

<!-- sg-ide format 1. One bullet, or one heading with its text, for each decision; the newest last. -->

"""

_DATE = r"[\[(*]*(\d{4}-\d\d-\d\d)[\])*]*[\s:–—-]*"


class Decision(NamedTuple):
    text: str
    date: str = ""
    """`YYYY-MM-DD`, or empty where a hand-written entry has none."""

    @property
    def dated_text(self) -> str:
        return f"{self.date}: {self.text}" if self.date else self.text


def parse_decisions(text: str) -> list[Decision]:
    sections: list[list[MarkdownBlock]] = [[]]
    for block in blocks(text):
        if block.kind == "heading" and not _is_part_of_entry(block):
            sections.append([])
        if block.kind in ("heading", "bullet", "prose"):
            sections[-1].append(block)
    return [_dated(entry) for section in sections for entry in _entries(section)]


def list_decisions(root: str) -> list[Decision]:
    """In the file's order, which is oldest first."""
    return parse_decisions(read_markdown(root, DECISIONS_PATH))


def search_decisions(root: str, query: str, limit: int = 10) -> list[Decision]:
    """The best matches, or the newest for an empty query."""
    decisions = list_decisions(root)[::-1]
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
        write_list(root, DECISIONS_PATH, with_bullets(text, [decision.dated_text]))
    return decision


def _is_part_of_entry(heading: MarkdownBlock) -> bool:
    """The subheadings of a decision record belong to the title above them."""
    parts = ("status", "context", "decision", "consequences", "rationale", "why", "alternatives")
    return heading.text.lower().rstrip(":") in parts


def _entries(section: list[MarkdownBlock]) -> list[str]:
    """A heading with prose is one entry; dated bullets, and those of a bare list, stand alone."""
    title = section[0].text if section and section[0].kind == "heading" else ""
    is_list = not title or title.lower() in ("decisions", "decision log")
    if is_list or all(block.kind == "bullet" for block in section[1:]):
        topic = "" if is_list else f"{title}: "
        entries, lead_in = [], ""
        for block in section:
            if block.kind == "prose" and block.text.rstrip("*_").endswith((":", "：")):
                lead_in = f"{block.text} "
            elif block.kind == "bullet":
                entries.append(block.text if re.match(_DATE, block.text) else topic + lead_in + block.text)
        return entries
    alone = [block for block in section if block.kind == "bullet" and re.match(_DATE, block.text)]
    starts = {block.start for block in alone}
    parts = [b.text + ":" * (b.kind == "heading") for b in section if b.start not in starts]
    return [" ".join(parts), *(block.text for block in alone)]


def _dated(entry: str) -> Decision:
    date = re.match(_DATE, entry)
    return Decision(entry[date.end() :], date[1]) if date else Decision(entry)
