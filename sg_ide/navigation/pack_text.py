"""A pack as Markdown, as XML-tagged text, and as data."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from sg_ide.context.phrases import NO_MATCH, WEAK_MATCH
from sg_ide.errors import SgError
from sg_ide.navigation.pack import TARGETS, Item, Pack
from sg_ide.navigation.profiles import PROFILES
from sg_ide.quoting import fence

TITLES = {
    "constraints": "Team constraints",
    "start": "Start here",
    "changes": "Changes",
    TARGETS: "",
    "chains": "Call chains",
    "callers": "Callers",
    "callees": "What it uses",
    "overrides": "Overrides",
    "tests": "Tests to run",
    "docs": "Docs to read",
    "decisions": "Decisions",
    "areas": "Areas involved",
    "others": "Other candidates",
    "together": "Often changed with it",
    "commits": "Latest commits",
    "blast": "Blast radius",
}

_NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"


def render(pack: Pack, form: str = "markdown") -> str:
    if form not in ("markdown", "xml"):
        raise SgError(f"A pack is rendered as markdown or xml, not {form}.")
    text = "\n".join(_markdown(pack) if form == "markdown" else _xml(pack))
    return re.sub(_NOT_IN_XML, "\ufffd", text)


def pack_data(pack: Pack) -> dict[str, Any]:
    return {
        "task": pack.title,
        "kind": pack.kind,
        "profile": pack.profile,
        "confidence": round(pack.confidence, 2),
        "weak": pack.weak,
        "tier": pack.tier,
        "tier_reason": pack.tier_reason,
        "reasons": list(pack.reasons),
        "budget": pack.budget,
        "estimated_tokens": pack.tokens,
        "source_files": pack.source_files,
        "source_tokens": pack.source_tokens,
        "blast_radius": pack.blast_radius._asdict(),
        "sections": {name: [item.data for item in pack.section(name)] for name in TITLES},
        "context": render(pack),
    }


def _markdown(pack: Pack) -> Iterator[str]:
    yield f"# Route: {pack.title}"
    yield f"Profile {pack.profile}, confidence {pack.confidence:.2f}, tier {pack.tier} ({pack.tier_reason})."
    yield from _notice(pack)
    for section, items in groupby(pack.items, lambda item: item.section):
        yield f"\n## {TITLES[section] or PROFILES[pack.profile].targets_title}"
        for item in items:
            if item.code is None or item.symbol is None:
                yield from (f"- {item.text}", *(f"  {line}" for line in item.remarks.lines))
            else:
                yield from (f"### {item.text}", *_comments(item), fence(item.code, item.symbol.language))
    yield f"\n{_size(pack)}"


def _xml(pack: Pack) -> Iterator[str]:
    yield f'<context_pack profile="{pack.profile}" confidence="{pack.confidence:.2f}" tier="{pack.tier}">'
    yield _element("task", pack.title)
    yield from (_element("notice", line) for line in _notice(pack))
    for section, items in groupby(pack.items, lambda item: item.section):
        yield f"<{section}>"
        for item in items:
            if item.code is None:
                yield _element("item", "\n".join([item.text, *item.remarks.lines]))
            else:
                yield f"<item>{_escaped(chr(10).join([item.text, *_comments(item)]))}"
                # Code stays as it is written, so that a model can quote it in an edit.
                yield f"<code><![CDATA[\n{item.code.replace(']]>', ']]]]><![CDATA[>')}\n]]></code></item>"
        yield f"</{section}>"
    yield _element("size", _size(pack))
    yield "</context_pack>"


def _comments(item: Item) -> list[str]:
    return [f"why: {'; '.join(item.reasons)}"] * bool(item.reasons) + item.remarks.lines


def _notice(pack: Pack) -> list[str]:
    if not pack.weak:
        return list(pack.notices)
    return [*pack.notices, WEAK_MATCH if pack.section(TARGETS) or pack.section("start") else NO_MATCH]


def _size(pack: Pack) -> str:
    size = f"About {pack.tokens:,} tokens (estimated)"
    if not pack.source_files:
        return f"{size}."
    files = "the file" if pack.source_files == 1 else f"the {pack.source_files} files"
    return f"{size}, against {pack.source_tokens:,} for {files} that it stands for."


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{_escaped(text)}</{tag}>"


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("]]>", "]]&gt;")
