"""Two judgements made by rule: whether a prompt may be small talk, and whether it is a follow-up."""

from sg_ide.runtime.classify.grammar import VERBS, Reading
from sg_ide.runtime.classify.prose import CODE, TEST_CODE, Prose
from sg_ide.runtime.classify.vocabulary import UNKNOWN, Term

_SUBJECTS = frozenset((UNKNOWN, "thing", "part", "parts", "code", "other"))
_WORK = frozenset(("fails", "broken", "expected", "getting", "should"))
_MAX_FOLLOW_UP_TERMS = 20


def may_be_chat(prose: Prose, readings: list[Reading]) -> bool:
    """Work taken for chat gets no code, so chat needs a sign for it and none against, whatever the weights."""
    terms = _all_terms(readings)
    cues = {term.cue for term in terms}
    if prose.has_paste or prose.has_failure or _names_code(terms):
        return False
    if any(reading.head.cue in VERBS and reading.governed for reading in readings):
        return False
    if "opinion" in cues:
        return cues.isdisjoint(("changes", "we")) and not ("this" in cues and "code" in cues)
    if not cues.isdisjoint(_WORK):
        return False
    unknown = [term.text for term in terms if term.cue == UNKNOWN and any(map(str.isalpha, term.text))]
    if "social" in cues:
        return len(unknown) * 2 <= len(terms)
    return not unknown and cues <= {UNKNOWN, "smalltalk", "not", "article", "what", "is", "it", "statement"}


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
    pointer = next((at for at, cue in enumerate(cues) if cue in ("it", "this")), None)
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
