"""Two judgements made by rule: whether a prompt may be small talk, and whether it is a follow-up."""

from itertools import pairwise

from sg_ide.runtime.classify.grammar import QUESTIONS, VERBS, Reading
from sg_ide.runtime.classify.prose import CODE, TEST_CODE, Prose
from sg_ide.runtime.classify.vocabulary import UNKNOWN, Term

_CODE_NOUNS = frozenset(("thing", "part", "parts", "code", "cosmetic", "other"))
_SUBJECTS = _CODE_NOUNS | {UNKNOWN}
_WORK = frozenset(("fails", "broken", "expected", "doesnt", "should", "but"))
_MAX_UNKNOWN_IN_CHAT = 3
_MAX_FOLLOW_UP_TERMS = 20


def may_be_chat(prose: Prose, readings: list[Reading]) -> bool:
    """Work taken for chat gets no code, so chat needs a sign for it and none against, weights aside."""
    terms = _all_terms(readings)
    cues = {term.cue for term in terms}
    if prose.has_paste or prose.has_failure or _names_code(terms):
        return False
    if any(reading.head.cue in VERBS and reading.governed for reading in readings):
        return False
    if "opinion" in cues:
        return cues.isdisjoint(("changes", "we", "this")) and not _has_definite_subject(terms)
    if any(map(_is_work, readings)):
        return False
    unknown = [term for term in terms if term.cue == UNKNOWN and any(map(str.isalpha, term.text))]
    if "social" in cues:
        return len(unknown) <= _MAX_UNKNOWN_IN_CHAT and len(unknown) * 2 <= len(terms)
    return not unknown and cues <= {UNKNOWN, "smalltalk", "not", "article", "what", "is"}


def _is_work(reading: Reading) -> bool:
    cues = {term.cue for term in reading.terms}
    if reading.head.cue in QUESTIONS and not cues <= {"social", "smalltalk", "article", "is"}:
        return True
    if "social" in cues and not reading.asks:
        return not cues.isdisjoint(_WORK) or ("now" in cues and not cues.isdisjoint(_CODE_NOUNS))
    return not cues.isdisjoint(_WORK | _CODE_NOUNS | {"error", "bug", "again", "odd"})


def _has_definite_subject(terms: list[Term]) -> bool:
    """Whether it speaks of "the cache" or "my parser", which are in this repository."""
    return any(first.text in ("the", "my") and second.cue in _SUBJECTS for first, second in pairwise(terms))


def is_follow_up(prose: Prose, readings: list[Reading]) -> bool:
    terms = _all_terms(readings)
    cues = [term.cue for term in terms]
    if len(terms) > _MAX_FOLLOW_UP_TERMS:
        return False
    subjects = sum(cue in _SUBJECTS for cue in cues)
    if "resume" in cues or ("again" in cues and subjects <= 3):
        return True
    if prose.has_paste or _names_code(terms):
        return False
    pointer = next((at for at, cue in enumerate(cues) if cue == "it" or cues[at:] == ["this"]), None)
    # A pronoun after a noun points at that noun: "load the file and parse it".
    if pointer is not None and _SUBJECTS.isdisjoint(cues[:pointer]) and subjects <= 3:
        return True
    if "now" in cues[:3] and subjects <= 2:
        return True
    return subjects == 0 and len(terms) <= 4 and "changes" not in cues and "wide" not in cues


def _all_terms(readings: list[Reading]) -> list[Term]:
    return [term for reading in readings for term in (reading.head, *reading.terms) if term.text]


def _names_code(terms: list[Term]) -> bool:
    return any(term.text in (CODE, TEST_CODE) for term in terms)
