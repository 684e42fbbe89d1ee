"""Parse a file of rules with CommonMark's grammar. The parser is slow to import, so the hook avoids this."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from sg_ide.memory.markdown_blocks import BULLET, blocks, split_lines

MAX_UNCLOSED_FENCES = 3

_MARKER = re.compile(BULLET)
_KINDS = {"heading_open": "heading", "paragraph_open": "paragraph", "list_item_open": "item", "hr": "break"}
_KINDS |= {"fence": "code", "html_block": "comment", "blockquote_open": "quote", "table_open": "table"}
# People indent whole lists, and that does not make them code.
_PARSER = MarkdownIt("js-default", {"html": True}).disable(["code", "reference", "inline", "text_join"])
# Titles made of these words alone say nothing about the rules under them. Any other word may.
_PLAIN_TITLE_WORDS = (
    "constraints constraint rules rule guidelines conventions instructions standards principles guide our "
    "the and for team team's project repository repo house general key core important critical coding "
    "development agent agents ai claude gemini copilot md"
)


class MarkdownNode(NamedTuple):
    kind: str
    """`heading`, `paragraph`, `item`, `code`, `comment`, `quote`, `table`, `break` or `front matter`."""
    text: str
    """As written, with wrapped lines joined and no marker. An item's includes all that is nested in it."""
    start: int
    end: int
    """`split_lines(text)[start:end]` is the node as written."""
    children: Sequence["MarkdownNode"] = ()
    """An item's blocks. A list is no node: its items stand in its place."""
    level: int = 0
    """A heading's rank, or 1 for a numbered item."""


def parse_markdown(text: str) -> list[MarkdownNode]:
    """A fence or comment that is never closed is a paragraph, so that it hides no rules."""
    lines = [line.rstrip().lstrip("\ufeff").expandtabs(4) for line in split_lines(text)]
    first = next(blocks(text), None) if lines[:1] == ["---"] else None
    front = [MarkdownNode(*first)] if first and first.kind == "front matter" else []
    lead_ins = _unspaced_lead_ins(lines)
    last_closer = max((number for number, line in enumerate(lines) if "-->" in line), default=-1)
    source = [
        "# x" if number in lead_ins else _as_commonmark(line, number <= last_closer)
        for number, line in enumerate(_without_margins(lines))
    ]
    for node in front:
        source[: node.end] = [""] * node.end
    tokens = _PARSER.parse("\n".join([*source, ""]))
    for _ in range(MAX_UNCLOSED_FENCES):
        if not tokens or (opener := _unclosed_fence(tokens[-1])) is None:
            break
        source[opener] = "x"
        tokens = _PARSER.parse("\n".join([*source, ""]))
    return [*front, *_TreeBuilder(lines, lead_ins).nodes(iter(tokens))]


def with_headings(nodes: Sequence[MarkdownNode]) -> Iterator[tuple[MarkdownNode, list[MarkdownNode]]]:
    """Each node, with the headings that it stands under. A heading stands under itself."""
    above: list[MarkdownNode] = []
    for node in nodes:
        if node.kind == "heading":
            above = [*(heading for heading in above if heading.level < node.level), node]
        yield node, above


def is_plain_title(title: str, project: str = "") -> bool:
    words = set(re.findall(r"[\w']+|[^\x00-\x7f–—’]", title.casefold()))
    return words - set(re.findall(r"\w+", project.casefold())) <= set(_PLAIN_TITLE_WORDS.split())


def introduces(text: str) -> bool:
    """Whether `text` ends with a colon, or is a bold line that stands for a heading."""
    return text.rstrip("*_ ").endswith((":", "：")) or bool(re.fullmatch(r"\*\*[^*]*[^*.!]\*\*", text))


def as_prefix(titles: Sequence[str]) -> str:
    """Headings and lead-ins as the start of a sentence: `Git: Never: `."""
    bare = (title.replace("**", "").strip() for title in titles)
    return "".join(f"{title} " if title[-1] in ":：.!?。" else f"{title}: " for title in bare if title)


def _as_commonmark(line: str, may_be_comment: bool) -> str:
    """The line as the parser must see it to find what its author meant. Only its shape is used."""
    body = line.lstrip()
    indent = " " * (len(line) - len(body))
    if body.strip("-*_ ") and _MARKER.match(body):
        return f"{indent}- x"
    if body.startswith("<") and not (may_be_comment and body.startswith("<!--")):
        # HTML would swallow the bullets that follow it.
        return f"{indent}x{' -->' * ('-->' in body)}"
    return re.sub(r"^(#{1,6})(?=[^\s#\d])", r"\1 ", line) if line.startswith("#") else line


def _without_margins(lines: Sequence[str]) -> Iterator[str]:
    """The parser joins the bullets of a list that is indented as a whole."""
    margin: int | None = None
    for line in lines:
        indent = len(line) - len(line.lstrip())
        if line and (margin is None or indent < max(margin, 1)):
            # A line at the edge may be a wrapped one, unless it is a heading or a lead-in.
            is_wrapped = margin == 0 and not (line.startswith("#") or introduces(line))
            margin = indent if _MARKER.match(line) else 0 if is_wrapped else None
        yield line[margin or 0 :]


def _unspaced_lead_ins(lines: Sequence[str]) -> set[int]:
    """`Never:` straight after a bullet and before another, which CommonMark would add to the first."""
    found = set()
    is_in_item = False
    for number, line in enumerate(lines):
        if not line or line.startswith("#") or _MARKER.match(line):
            is_in_item = bool(_MARKER.match(line))
        elif is_in_item and introduces(line) and not (line[0] in " <" or line[0].islower() or "-->" in line):
            following = next((later for later in lines[number + 1 : number + 4] if later), "")
            if not following.startswith(" ") and _MARKER.match(following):
                found.add(number)
    return found


def _unclosed_fence(last: Token) -> int | None:
    """The line of a fence whose content runs to its very end."""
    if last.type != "fence" or not last.map:
        return None
    start, end = last.map
    return start if last.content.count("\n") == end - start - 1 else None


class _TreeBuilder:
    def __init__(self, lines: list[str], lead_ins: set[int]) -> None:
        self._lines, self._lead_ins = lines, lead_ins
        self._wrapped: set[int] = set()
        self._comments: set[int] = set()

    def nodes(self, tokens: Iterator[Token]) -> list[MarkdownNode]:
        """Consumes the tokens up to the one that closes their parent."""
        nodes: list[MarkdownNode] = []
        for token in tokens:
            if token.nesting < 0:
                break
            children = self.nodes(tokens) if token.nesting else []
            if token.type in _KINDS and token.map:
                nodes.append(self._node(token, token.map[0], token.map[1], children))
            else:
                nodes += children
        return nodes

    def _node(self, token: Token, start: int, end: int, children: list[MarkdownNode]) -> MarkdownNode:
        while end > start + 1 and not self._lines[end - 1]:
            end -= 1
        kind, level = "paragraph" if start in self._lead_ins else _KINDS[token.type], 0
        own = self._lines[start:end]
        if kind == "item":
            level = int(own[0].lstrip()[:1].isdigit())
            return MarkdownNode(kind, self._item_text(start, end), start, end, children, level)
        text = "\n".join(own).strip()
        if kind == "heading":
            text, level = (
                " ".join(own[:-1] or [own[0].strip().removesuffix(" #").lstrip("#")]),
                int(token.tag[1]),
            )
        elif kind == "comment" and text.endswith("-->"):
            self._comments.update(range(start, end))
        elif kind in ("paragraph", "comment"):
            kind, text = "paragraph", _without_marker(text) if token.level else text
            self._wrapped.update(range(start + 1, end))
        elif kind == "quote" and all(child.kind == "paragraph" for child in children):
            kind, text = "paragraph", " ".join(line.lstrip("> ") for line in own)
        is_prose = kind in ("heading", "paragraph")
        return MarkdownNode(kind, " ".join(text.split()) if is_prose else text, start, end, (), level)

    def _item_text(self, start: int, end: int) -> str:
        first = self._lines[start]
        margin = len(first) - len(first.lstrip())
        parts = [" ".join(_without_marker(first).split())]
        for number in range(start + 1, end):
            line = self._lines[number]
            if number in self._wrapped:
                parts.append(" " + " ".join(line.split()))
            elif number not in self._comments:
                parts.append("\n" + line.removeprefix(" " * margin))
        return "".join(parts).strip()


def _without_marker(line: str) -> str:
    marker = _MARKER.match(line)
    return line[marker.end() :] if marker else line.lstrip().lstrip("-*+")
