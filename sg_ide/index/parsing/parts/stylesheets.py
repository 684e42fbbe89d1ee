"""The rules of CSS, SCSS and Less, each under the selector that it has once its nesting is spelled out."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sg_ide.index.parsing.parts.cuts import Stretch

MAX_SELECTORS = 12
MAX_SELECTOR = 200

_TOKEN = (
    r"""(?P<comment>/\*(?s:.*?)(?:\*/|\Z)|(?<![:\w])//.*|\{%[^{}\n]*+\})|"[^"\n]*+"|'[^'\n]*+'|url\([^)\n]{0,9999}+\)?"""
    r"|[#@]\{[^{}\n]*+\}|\{\{[^{}\n]*+\}\}|\\.|(?P<mark>[{};])"
)
_STYLE_ELEMENT = r"(?is)<style\b[^<>]*+>(.*?)(?:</style|\Z)"
_NAMED_AT_RULE = r"@(?:-\w+-)?(keyframes|mixin|function) ([\w-]+)"
_CONDITIONS = ("@media", "@container", "@supports")


class _Rule(NamedTuple):
    start: int
    name: str
    """Empty for braces that are no part of their own."""
    selectors: list[str] | None
    """None inside a mixin or an animation."""
    condition: str


def rules(_path: str, text: str) -> Iterator[Stretch]:
    return _rules_between(text, 0, len(text))


def rules_in_markup(_path: str, text: str) -> Iterator[Stretch]:
    for element in re.finditer(_STYLE_ELEMENT, text):
        yield from _rules_between(text, *element.span(1))


def _rules_between(text: str, start: int, end: int) -> Iterator[Stretch]:
    opened = [_Rule(start, "", [], "")]
    head, head_start = "", -1
    for token in re.compile(_TOKEN).finditer(text, start, end):
        if not token.lastgroup:
            continue
        gap, start = text[start : token.start()], token.end()
        if head_start < 0 and gap.strip():
            head_start = token.start() - len(gap.lstrip())
        head += gap
        if token["comment"]:
            continue
        if token[0] == "{":
            opened.append(_rule(" ".join(head.split()), head_start, opened[-1]))
        elif token[0] == "}" and len(opened) > 1 and (rule := opened.pop()).name:
            yield Stretch(rule.name, rule.start, start)
        head, head_start = "", -1


def _rule(head: str, start: int, outer: _Rule) -> _Rule:
    if outer.selectors is None or not head or head.endswith(":"):
        return outer._replace(name="")
    if named := re.match(_NAMED_AT_RULE, head):
        return _Rule(start, f"@{named[1]} {named[2]}", None, "")
    if head.startswith("@"):
        return outer._replace(name="", condition=head if head.startswith(_CONDITIONS) else outer.condition)
    own = [each.strip() for each in re.split(r",(?![^(\[]{0,200}[)\]])", head)][:MAX_SELECTORS]
    selectors = [
        (each.replace("&", parent) if "&" in each else f"{parent} {each}").strip()[:MAX_SELECTOR]
        for parent in outer.selectors or [""]
        for each in own
    ][:MAX_SELECTORS]
    return _Rule(start, f"{', '.join(selectors)} {outer.condition}".strip(), selectors, outer.condition)
