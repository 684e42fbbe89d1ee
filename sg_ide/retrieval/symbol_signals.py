"""Signals that choose the symbol within a file. Each gives candidates a value from 0 to about 1."""

import math
from collections.abc import Callable

from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.store import Symbol
from sg_ide.retrieval.evidence import Evidence
from sg_ide.retrieval.scores import Scores


def symbol_text(evidence: Evidence, _symbols: list[Symbol]) -> Scores:
    return evidence.text_scores


def named_in_headline(evidence: Evidence, _symbols: list[Symbol]) -> Scores:
    return evidence.named_in_headline


def named_in_body(evidence: Evidence, _symbols: list[Symbol]) -> Scores:
    return evidence.named_in_body


def qualified_name(evidence: Evidence, _symbols: list[Symbol]) -> Scores:
    return evidence.qualified


def sole_subject(evidence: Evidence, _symbols: list[Symbol]) -> Scores:
    return evidence.sole_subjects


def parent_named(evidence: Evidence, symbols: list[Symbol]) -> Scores:
    named = evidence.named_in_body | evidence.named_in_headline
    return {symbol.id: named[symbol.parent_id] for symbol in symbols if symbol.parent_id in named}


def on_trace(evidence: Evidence, _symbols: list[Symbol]) -> Scores:
    return evidence.frames


def quoted(evidence: Evidence, _symbols: list[Symbol]) -> Scores:
    return {symbol: math.tanh(count) for symbol, count in evidence.quotes.items()}


def called(evidence: Evidence, _symbols: list[Symbol]) -> Scores:
    return evidence.called


def body_size(_evidence: Evidence, symbols: list[Symbol]) -> Scores:
    return {
        s.id: 0.5 if s.kind in TYPE_KINDS else math.log(min(1 + s.end_line - s.start_line, 150)) / 5
        for s in symbols
    }


def is_test(_evidence: Evidence, symbols: list[Symbol]) -> Scores:
    """Some languages keep tests in the source file."""
    return {symbol.id: 1.0 for symbol in symbols if symbol.role == "test"}


def is_data(_evidence: Evidence, symbols: list[Symbol]) -> Scores:
    return {symbol.id: 1.0 for symbol in symbols if symbol.kind in ("block", "constant")}


SYMBOL_SIGNALS: dict[Callable[[Evidence, list[Symbol]], Scores], str] = {
    sole_subject: "named",
    qualified_name: "named",
    named_in_headline: "named",
    named_in_body: "named in the details",
    on_trace: "on the stack trace",
    quoted: "holds quoted text",
    parent_named: "its class is named",
    called: "called by a close match",
    symbol_text: "",
    body_size: "",
    is_test: "",
    is_data: "",
}
"""Each with the reason that a result gives for it, if the reason would tell a reader anything."""
