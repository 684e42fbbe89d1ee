"""What `.sg/decisions.md` means: one line for each decision, with what it stands under."""

import re
from collections.abc import Iterator, Sequence

from sg_ide.memory.markdown_blocks import BULLET
from sg_ide.memory.markdown_tree import MarkdownNode, as_prefix, introduces, parse_markdown, with_headings

_DATE = r"[\[(*]*(\d{4}-\d\d-\d\d)[\])*]*[\s:–—-]*"
_RECORD_PARTS = ("status", "context", "decision", "consequences", "rationale", "why", "alternatives")
_PLAIN_TITLE = re.compile(
    r"(?i)(?:(?:our|team|project|design|architectur\w+) )*(?:decisions|decision log)|[\d ]*"
)
_ABOUT_THE_FILE = re.compile(r"(?i)\b(?:decisions|this (?:file|log|page)|newest|oldest|entries)\b")

Entry = tuple[str, str]
"""A decision's text and its date."""


def parse_entries(text: str) -> list[Entry]:
    sections: list[tuple[list[MarkdownNode], list[MarkdownNode]]] = [([], [])]
    for node, headings in with_headings(parse_markdown(text)):
        # The subheadings of a decision record belong to the title above them.
        if node.kind == "heading" and node.text.lower().rstrip(":") not in _RECORD_PARTS:
            sections.append((headings, []))
        elif node.kind not in ("comment", "break", "front matter"):
            sections[-1][1].append(node)
    parents = {heading.start for headings, _ in sections for heading in headings[:-1]}
    entries: list[Entry] = []
    for headings, body in sections:
        titles = [heading.text for heading in headings if not _PLAIN_TITLE.fullmatch(heading.text)]
        is_titled = bool(headings) and not _PLAIN_TITLE.fullmatch(headings[-1].text)
        if is_titled and not body and headings[-1].start not in parents:
            entries.append(_entry(titles[:-1], titles[-1]))
        elif is_titled and any(node.kind != "item" for node in body) and not _is_dated_list(body):
            entries += _record(titles, body)
        else:
            entries += _list(titles, body)
    return entries


def _record(titles: list[str], body: Sequence[MarkdownNode]) -> list[Entry]:
    """A heading with prose is one entry. Dated bullets after it were appended by a command."""
    text = " ".join(_line(node) + ":" * (node.kind == "heading") for node in body if not _is_dated(node))
    return [_entry(titles, text), *(_entry([], _line(node)) for node in body if _is_dated(node))]


def _list(titles: list[str], body: Sequence[MarkdownNode]) -> Iterator[Entry]:
    above, follows_undated = titles, False
    for at, node in enumerate(body):
        if node.kind == "paragraph" and introduces(node.text):
            above, follows_undated = [*titles, node.text], False
        elif at or node.kind != "paragraph" or not _ABOUT_THE_FILE.search(node.text):
            # A dated bullet after others without a date was appended, and does not belong with them.
            is_appended = follows_undated and _is_dated(node)
            follows_undated = follows_undated or not _is_dated(node)
            yield _entry([] if is_appended else above, _line(node))


def _is_dated_list(body: Sequence[MarkdownNode]) -> bool:
    return len(body) > 1 and introduces(body[0].text) and all(map(_is_dated, body[1:]))


def _is_dated(node: MarkdownNode) -> bool:
    return node.kind == "item" and bool(re.match(_DATE, node.text))


def _line(node: MarkdownNode) -> str:
    line = ""
    for part in node.text.split("\n"):
        marker = re.match(BULLET, part) if line and node.kind == "item" else None
        if marker and not line.endswith((":", ".", ";", ",")):
            line += ";"
        line = " ".join(filter(None, (line, *part[marker.end() if marker else 0 :].split())))
    return line


def _entry(titles: Sequence[str], text: str) -> Entry:
    date, parts = "", []
    for part in (*titles, text):
        found = re.match(_DATE, part)
        date = found[1] if found else date
        parts.append(part[found.end() if found else 0 :])
    return as_prefix(parts[:-1]) + parts[-1], date
