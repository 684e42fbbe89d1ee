"""Check that an answer points only at code that the model was shown."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sg_ide.index.store import Symbol

_CODE_BLOCK = re.compile(r"^```.*?(?:^```|\Z)", re.MULTILINE | re.DOTALL)
_LABELS = re.compile(r"\[(S\d{1,6}(?:[,; -]{1,3}S?\d{1,6}){0,30})\]", re.IGNORECASE)
_LOCATION = re.compile(r"(?<![\w./@:+-])([\w./@+-]{1,300}\.[A-Za-z]\w{0,9}):(\d{1,7})(?:[-–](\d{1,7}))?")
_LEFT_OUT = re.compile(r"^… lines (\d{1,7})-(\d{1,7})$", re.MULTILINE)


class SentSource(NamedTuple):
    label: str
    symbol: Symbol
    code: str


class Citation(NamedTuple):
    text: str
    source: SentSource | None
    """None if nothing that was sent answers to it."""


def check_citations(answer: str, sources: Sequence[SentSource]) -> list[Citation]:
    """Each distinct label, such as `[S2]`, and each `path:line` outside code blocks."""
    prose = _CODE_BLOCK.sub("", answer)
    by_label = {source.label: source for source in sources}
    labels = [f"S{int(number)}" for group in _LABELS.findall(prose) for number in re.findall(r"\d+", group)]
    found = {label: by_label.get(label) for label in labels}
    for match in _LOCATION.finditer(prose):
        path, lines = match[1].removeprefix("./"), (int(match[2]), int(match[3] or match[2]))
        source = next((source for source in sources if _shows(source, path, *lines)), None)
        # Quoted from the code, `example.com:8080` is no citation.
        if source or not any(match[0] in each.code for each in sources):
            found[match[0]] = source
    return [Citation(*pair) for pair in found.items()]


def _shows(source: SentSource, path: str, first: int, last: int) -> bool:
    symbol = source.symbol
    if (
        not f"/{symbol.path}".endswith(f"/{path}")
        or not symbol.start_line <= first <= last <= symbol.end_line
    ):
        return False
    return not any(int(start) <= first and last <= int(end) for start, end in _LEFT_OUT.findall(source.code))
