"""Two judgements made by rule: whether a prompt may be small talk, and whether it is a follow-up."""

from itertools import pairwise

from sg_ide.context.classify.grammar import QUESTIONS, VERBS, Reading
from sg_ide.context.classify.prose import CODE, TEST_CODE, Prose
from sg_ide.context.classify.vocabulary import UNKNOWN, Term

_CODE_NOUNS = frozenset(("thing", "part", "parts", "code", "cosmetic", "other"))
_SUBJECTS = _CODE_NOUNS | {UNKNOWN, "tech", "structure", "migration", "wide", "changes"}
_FILLER = frozenset(("social", "smalltalk", "article", "is", "not", "link", "to", "and", "it", "this"))
_COMPLAINTS = frozenset(("fails", "broken", "expected", "doesnt", "should", "but", "cause", "wish"))
_MAX_UNKNOWN_IN_CHAT = 3
_MAX_FOLLOW_UP_TERMS = 20
_MAX_FOLLOW_UP_SUBJECTS = 3


def may_be_chat(prose: Prose, readings: list[Reading]) -> bool:
    """Work taken for chat gets no code, so chat needs a sign for it and none against, weights aside."""
    terms = _all_terms(readings)
    cues = {term.cue for term in terms}
    if prose.has_paste or prose.has_failure or _names_code(terms):
        return False
    if any(reading.head.cue in VERBS for reading in readings):
        return False
    if "opinion" in cues:
        return not _is_about_this_code(terms)
    unknown = sum(map(_is_unknown_word, terms))
    if unknown > (_MAX_UNKNOWN_IN_CHAT if "social" in cues else 0):
        return False
    return all(map(_is_small_talk, readings))


def is_follow_up(prose: Prose, readings: list[Reading]) -> bool:
    terms = _all_terms(readings)
    cues = [term.cue for term in terms]
    if len(terms) > _MAX_FOLLOW_UP_TERMS:
        return False
    subjects = sum(cue in _SUBJECTS for cue in cues)
    says_little = subjects <= _MAX_FOLLOW_UP_SUBJECTS
    if "resume" in cues or ("again" in cues and says_little):
        return True
    if cues[-2:] in (["to", "it"], ["link", "it"]) and "and" not in cues:
        return True
    if prose.has_paste or _names_code(terms) or not says_little:
        return False
    pointer = next((at for at, cue in enumerate(cues) if cue == "it" or cues[at:] == ["this"]), None)
    # A pronoun after a noun points at that noun: "load the file and parse it".
    if pointer is not None and _SUBJECTS.isdisjoint(cues[:pointer]):
        return True
    continues = "now" in cues[:3] or "and" in cues[:2]
    return continues or (subjects == 0 and len(terms) <= 3)


def _is_small_talk(reading: Reading) -> bool:
    cues = {term.cue for term in reading.terms if term.cue != UNKNOWN or _is_unknown_word(term)}
    if reading.head.cue in QUESTIONS:
        return bool(cues) and cues <= {"social", "smalltalk", "article"}
    if cues <= _FILLER:
        return True
    if cues & _COMPLAINTS or (reading.asks and "social" not in cues):
        return False
    if "social" not in cues:
        return bool(cues & {"smalltalk", "it"}) and cues <= _FILLER | {UNKNOWN, "odd"}
    if _is_social_word_a_modifier(reading.terms):
        return False
    # "Thanks for the review" names past work; "ok now the footer" names the next.
    return not cues & {"now", "again", "polite", "want"} or cues <= _FILLER | {"now", "again", "polite"}


def _is_social_word_a_modifier(terms: list[Term]) -> bool:
    """Whether it sits in a sentence about something else, as in "the welcome banner greets everyone"."""
    at = [term.cue for term in terms].index("social")
    is_inside = at > 0 and at < len(terms) - 1 and terms[at - 1].cue not in ("smalltalk", "is", "it")
    return is_inside or any(term.cue in _CODE_NOUNS or term.cue == "acts" for term in terms[at + 1 : at + 3])


def _is_about_this_code(terms: list[Term]) -> bool:
    if any(term.cue in ("changes", "we", "this") or term.text == "here" for term in terms):
        return True
    return any(first.text in ("the", "my") and second.cue != "social" for first, second in pairwise(terms))


def _is_unknown_word(term: Term) -> bool:
    return term.cue == UNKNOWN and any(map(str.isalpha, term.text))


def _all_terms(readings: list[Reading]) -> list[Term]:
    return [term for reading in readings for term in (reading.head, *reading.terms) if term.text]


def _names_code(terms: list[Term]) -> bool:
    return any(term.text in (CODE, TEST_CODE) for term in terms)
