"""A pack as Markdown and as XML-tagged text."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from sg_ide.context.pack import TARGETS, Pack
from sg_ide.context.phrases import NO_MATCH, WEAK_MATCH
from sg_ide.context.pieces import Piece
from sg_ide.context.profiles import PACK_PROFILES
from sg_ide.quoting import fence

TITLES = {
    "constraints": "Team constraints",
    "notes": "About the constraints",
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


def render_pack(pack: Pack, form: Literal["markdown", "xml"] = "markdown") -> str:
    text = "\n".join(_markdown(pack) if form == "markdown" else _xml(pack))
    return re.sub(_NOT_IN_XML, "\ufffd", text)


def _markdown(pack: Pack) -> Iterator[str]:
    yield f"# Route: {pack.title}"
    tier, reason = pack.tier
    yield f"Profile {pack.profile}, confidence {pack.results.confidence:.2f}, tier {tier} ({reason})."
    yield from _notice(pack)
    for section, pieces in groupby(pack.pieces, lambda piece: piece.section):
        yield f"\n## {TITLES[section] or PACK_PROFILES[pack.profile].targets_title}"
        for piece in pieces:
            if piece.code is None:
                yield from (f"- {piece.line}", *(f"  {line}" for line in _remarks(piece)))
            else:
                yield from (f"### {piece.line}", *_comments(piece), fence(piece.code, piece.language))
    yield f"\n{_size(pack)}"


def _xml(pack: Pack) -> Iterator[str]:
    confidence = f"{pack.results.confidence:.2f}"
    yield f'<context_pack profile="{pack.profile}" confidence="{confidence}" tier="{pack.tier.name}">'
    yield _element("task", pack.title)
    yield from (_element("notice", line) for line in _notice(pack))
    for section, pieces in groupby(pack.pieces, lambda piece: piece.section):
        yield f"<{section}>"
        for piece in pieces:
            if piece.code is None:
                yield _element("item", "\n".join([piece.line, *_remarks(piece)]))
            else:
                yield f"<item>{_escaped(chr(10).join([piece.line, *_comments(piece)]))}"
                # Code stays as it is written, so that a model can quote it in an edit.
                yield f"<code><![CDATA[\n{piece.code.replace(']]>', ']]]]><![CDATA[>')}\n]]></code></item>"
        yield f"</{section}>"
    yield _element("size", _size(pack))
    yield "</context_pack>"


def _comments(piece: Piece) -> list[str]:
    return [f"why: {'; '.join(piece.reasons)}"] * bool(piece.reasons) + _remarks(piece)


def _remarks(piece: Piece) -> list[str]:
    return piece.remarks.lines if piece.remarks else []


def _notice(pack: Pack) -> list[str]:
    if not pack.results.weak:
        return list(pack.results.notices)
    return [*pack.results.notices, WEAK_MATCH if pack.section(TARGETS) or pack.section("start") else NO_MATCH]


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
