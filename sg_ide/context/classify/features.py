"""The facts about a prompt that carry weight, each with the words that a person would point to."""

from itertools import pairwise

from sg_ide.context.classify.grammar import CHANGE_VERBS, QUESTIONS, RESHAPE_VERBS, STATEMENT, VERBS, Reading
from sg_ide.context.classify.prose import TEST_CODE, Prose
from sg_ide.context.classify.vocabulary import UNKNOWN, Term

Features = dict[str, str]

_LONG_PROMPT_TERMS = 45
_GLUE = frozenset((UNKNOWN, "article", "polite", "and", "now", "link", "other"))
# These carry some weight, but would explain nothing to a reader.
_UNTELLING = frozenset(("thing", "code", "is", "it", "this", "to", "from", "when", "smalltalk"))
_OBJECT_ENDS = frozenset(("link", "to", "from", "into", "when", "and"))
_TROUBLE = frozenset(("error", "bug", "fails", "broken", "doesnt", "getting", "expected", "cause"))


def find_features(prose: Prose, readings: list[Reading], english: bool) -> Features:
    main = next((reading for reading in readings if reading.head.cue != STATEMENT), None)
    features = {"always": ""}
    if prose.has_failure:
        features["failure"] = features[f"failure+{_mood(main) if main else STATEMENT}"] = "quotes an error"
    if prose.has_paste:
        features["paste"] = "has pasted code or output"
    if main:
        features[f"main:{main.head.cue}"] = _describe(main.head)
    else:
        features["main:none"] = "gives no order"
    size = sum(len(reading.terms) + 1 for reading in readings)
    if size > _LONG_PROMPT_TERMS:
        features["long"] = "reads like a report"
    elif not main:
        features[f"shape:{_shape(readings, english)}"] = ""
    for reading in readings:
        # In a long text, only the title and the orders say what is wanted; the rest is background.
        is_background = "long" in features and reading is not readings[0] and reading.head.cue == STATEMENT
        found = _background_features(reading) if is_background else _clause_features(reading)
        features = found | features
    if "trouble" in features and "cue:tests" in features:
        features["failing-tests"] = "speaks of failing tests"
    # What is said anywhere colours the main request: "Totals are wrong. Can you take a look?"
    for name in ("trouble", "cue:changes", "cue:tests", "cue:structure"):
        if name in features:
            features[f"{_mood(main) if main else STATEMENT}&{name}"] = features[name]
    return features


def _clause_features(reading: Reading) -> Features:
    head, mood = reading.head, _mood(reading)
    features = {f"mood:{mood}": _describe(head), f"head:{head.cue}": _describe(head)}
    if reading.asks:
        features[f"asks:{mood}"] = "is a question"
    if head.cue in QUESTIONS or head.cue in RESHAPE_VERBS:
        features[f"opens:{head.text}"] = _describe(head)
    if head.cue == "why" and reading.governed:
        features[f"opens:why {reading.governed[0].text}"] = _describe(head)
    terms = [term for term in reading.terms if term.cue not in _GLUE]
    for term in terms:
        said = _says(term)
        features[f"{mood}/{term.cue}"] = said
        if head.cue != STATEMENT:
            features[f"{head.cue}>{term.cue}"] = said
        # After "add" or "show", a failure is usually part of the feature that is wanted.
        if mood not in ("change", "condition") and head.cue not in ("test", "mock"):
            features[f"cue:{term.cue}"] = said
            if term.cue in _TROUBLE:
                features["trouble"] = said
    for first, second in pairwise(terms):
        features[f"{first.cue}+{second.cue}"] = _says(second)
    for term in _object(reading):
        features[f"object:{term.cue}"] = features[f"{mood}.object:{term.cue}"] = _says(term)
    return features


def _background_features(reading: Reading) -> Features:
    return {f"background/{term.cue}": _says(term) for term in reading.terms if term.cue not in _GLUE}


def _object(reading: Reading) -> list[Term]:
    """What the verb acts on: "tests" in "add tests for the page", but not in "add a page for tests"."""
    terms = []
    for term in reading.governed[:5]:
        if term.cue in _OBJECT_ENDS:
            break
        if term.cue not in _GLUE:
            terms.append(Term("tests", term.text) if term.cue == "test" else term)
    return terms


def _mood(reading: Reading) -> str:
    cue = reading.head.cue
    if cue in CHANGE_VERBS:
        return "change"
    if cue in RESHAPE_VERBS:
        return "reshape"
    if cue in ("review", "check", "find"):
        return "inspect"
    if cue in QUESTIONS or cue in ("explain", "tell") or (cue == STATEMENT and reading.asks):
        return "question"
    if cue in VERBS:
        return "order"
    return "condition" if reading.terms and reading.terms[0].cue == "when" else STATEMENT


def _shape(readings: list[Reading], english: bool) -> str:
    """With no order given, a sentence tends to report a symptom and a bare noun phrase to name a wish."""
    terms = [term for reading in readings for term in reading.terms]
    if all(term.cue == UNKNOWN for term in terms):
        return "unread"
    cues = {term.cue for term in terms}
    if cues & {"should", "wish"} and not cues & {"fails", "broken", "doesnt", "but", "acts"}:
        return "wish"
    if cues & _TROUBLE:
        return "sentence"
    # The endings tested below are English; elsewhere, a text with no order in it is taken for a sentence.
    if not english or terms[0].text in ("the", "my", "our"):
        return "sentence"
    for last, term in pairwise(terms):
        is_verb = (
            term.cue == UNKNOWN and term.text.endswith(("s", "ed")) and last.cue not in ("article", "link")
        )
        if is_verb or term.cue in ("is", "acts", "odd", "not"):
            return "sentence"
    return "phrase"


def _describe(head: Term) -> str:
    if head.cue == STATEMENT:
        return ""
    return f'asks "{head.text}"' if head.cue in QUESTIONS else f'asks to "{head.text}"'


def _says(term: Term) -> str:
    if term.text == TEST_CODE:
        return "names a test"
    return "" if term.cue in _UNTELLING else f'says "{term.text}"'
