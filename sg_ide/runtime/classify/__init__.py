"""What kind of work a prompt asks for."""

import re
from typing import NamedTuple

KINDS = ("debug", "test", "review", "explain", "decision", "architecture", "general", "chat")

_PHRASES = {
    "decision": ("why did we", "why do we", "did we decide", "rationale"),
    "test": ("write tests", "add tests", "a test", "tests for"),
    "debug": ("fix", "traceback", "fails", "failing", "crash", "crashes", "bug", "broken"),
    "review": ("review", "audit"),
    "architecture": ("redesign", "restructure", "migrate", "refactor"),
    "explain": ("explain", "how does", "where is", "what does", "what is"),
}
_SOCIAL = {"thanks", "thank", "you", "hi", "hello", "ok", "okay", "great", "yes", "cool", "perfect"}


class Classification(NamedTuple):
    kind: str
    evidence: tuple[str, ...]
    follow_up: bool


def classify(prompt: str) -> Classification:
    words = re.findall(r"\w+", prompt[:1000].lower())
    if words and _SOCIAL.issuperset(words):
        return Classification("chat", ("only social words",), False)
    follow_up = len(words) < 12 and not {"same", "still", "that", "it", "again"}.isdisjoint(words)
    text = f" {' '.join(words)} "
    for kind, phrases in _PHRASES.items():
        if found := tuple(f'says "{phrase}"' for phrase in phrases if f" {phrase} " in text):
            return Classification(kind, found, follow_up)
    return Classification("general", ("no cue for another kind",), follow_up)
