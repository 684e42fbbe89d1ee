"""Find the rules in a document written for agents, each whole and with what it stands under."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from sg_ide.memory.markdown_tree import MarkdownNode, as_prefix, introduces, is_plain_title, with_headings
from sg_ide.memory.rule_wording import (
    announces_rules,
    awaits_conditions,
    is_ban,
    is_rule,
    may_qualify,
    stands_alone,
    states_duty,
)

MAX_RULE_CHARS = 600
"""Anything longer is an explanation or a procedure."""
MAX_COMMAND_LINES = 2
MAX_LOOKAHEAD = 40


class FoundRule(NamedTuple):
    prefix: str
    text: str


def find_rules(
    nodes: Sequence[MarkdownNode], project: str = "", *, only_rules: bool = False
) -> Iterator[FoundRule]:
    nodes = [node for node in nodes if node.kind != "comment"]
    lead_in: list[str] = []
    taken_until = 0
    for at, (node, headings) in enumerate(with_headings(nodes)):
        titles = [heading.text for heading in headings if not _says_nothing(heading, nodes[0], project)]
        following = nodes[at + 1 : at + MAX_LOOKAHEAD]
        if node.kind == "heading":
            lead_in = []
        elif node.kind == "item" and at >= taken_until:
            yield from _in_item(node, [*titles, *lead_in], only_rules)
        elif node.kind == "paragraph":
            # "Never:" may be followed by a remark, or by rules that are paragraphs.
            lead_in = lead_in if nodes[at - 1].kind == "paragraph" and not introduces(node.text) else []
            whole = _with_what_it_introduces(node, following)
            if whole and is_rule(node.text, "".join(titles[-1:])) and _is_usable(whole):
                yield FoundRule(as_prefix([*titles, *lead_in]), whole)
                taken_until = at + 1 + len(_list_at(following)) * (whole != node.text)
            if introduces(node.text) and awaits_conditions(node.text):
                taken_until = at + 1 + len(_list_at(following))
            if introduces(node.text) or (_list_at(following) and _leads_without_colon(node.text)):
                lead_in = [*lead_in, _last_sentence(node.text)]


def _says_nothing(heading: MarkdownNode, first: MarkdownNode, project: str) -> bool:
    is_file_title = heading is first and re.search(r"(?i)\b(?:agents?|assistants?|claude)\b", heading.text)
    return is_plain_title(heading.text, project) or bool(is_file_title and not is_ban(heading.text))


def _leads_without_colon(paragraph: str) -> bool:
    return is_ban(paragraph) or (not is_rule(paragraph) and may_qualify(paragraph))


def _in_item(item: MarkdownNode, above: list[str], only_rules: bool) -> Iterator[FoundRule]:
    own = item.children[0].text if item.children else ""
    is_announced = only_rules or any(map(announces_rules, above[-2:]))
    # A numbered item is most often one step of a procedure.
    is_step = item.level and not (
        states_duty(own) or is_ban(own) or re.search(r"(?i)rules|principles", "".join(above))
    )
    nested = _list_at([child for child in item.children if child.kind == "item"])
    whole = _flattened(item)
    if (
        whole
        and (is_announced or (is_rule(own, "".join(above[-1:])) and not is_step))
        and (only_rules or _is_usable(whole))
    ):
        yield FoundRule(as_prefix(above), whole)
    elif not (is_step or awaits_conditions(own)):
        parent = [child.text for child in item.children if child.kind == "paragraph"]
        for child in nested:
            yield from _in_item(child, [*above, *parent], only_rules)


def _with_what_it_introduces(paragraph: MarkdownNode, following: Sequence[MarkdownNode]) -> str | None:
    """None where that does not go on one line, or is a list of rules of their own."""
    if not introduces(paragraph.text):
        return paragraph.text
    items = _list_at(following)
    are_rules = announces_rules(paragraph.text) or any(is_rule(item.text) for item in items)
    if items and (awaits_conditions(paragraph.text) or not are_rules):
        return _joined([paragraph, *items])
    return _joined([paragraph, following[0]]) if following and following[0].kind == "code" else None


def _list_at(nodes: Sequence[MarkdownNode]) -> list[MarkdownNode]:
    return list(takewhile(lambda node: node.kind == "item", nodes))


def _flattened(node: MarkdownNode) -> str | None:
    """The node on one line. None if it holds a table or a long example, since a rule is never cut."""
    if node.kind == "item":
        return _joined([child for child in node.children if child.kind != "comment"])
    if node.kind == "code":
        lines = [line.strip() for line in node.text.split("\n")[1:-1] if line.strip()]
        is_short = 0 < len(lines) <= MAX_COMMAND_LINES and "`" not in "".join(lines)
        return ", ".join(f"`{line}`" for line in lines) if is_short else None
    return node.text if node.kind == "paragraph" else None


def _joined(nodes: Sequence[MarkdownNode]) -> str | None:
    text, is_in_list = "", False
    for node in nodes:
        part = _flattened(node)
        if part is None:
            return None
        if node.kind == "item":
            part = f"({part})" if any(child.kind == "item" for child in node.children) else part
            text = f"{text.rstrip('.;,')}; " if is_in_list else as_prefix([text])
        text, is_in_list = f"{text.rstrip()} {part}".lstrip(), node.kind == "item"
    return text


def _is_usable(text: str) -> bool:
    return len(text) <= MAX_RULE_CHARS and stands_alone(text) and not text.rstrip("*").endswith((":", "?"))


def _last_sentence(text: str) -> str:
    """Of a long lead-in, the sentence next to the list, unless an earlier one forbids something."""
    earlier, _, last = text.rpartition(". ")
    return last if len(text) > 120 and not is_ban(earlier) and stands_alone(last) else text
