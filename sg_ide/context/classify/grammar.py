"""Finds what each clause does: its leading verb or question word, and the terms that this governs."""

from sg_ide.context.classify.prose import Clause, is_unspaced
from sg_ide.context.classify.vocabulary import UNKNOWN, Term, find_terms, lexicon
from sg_ide.records import NamedTuple

CHANGE_VERBS = frozenset(("write", "edit", "ensure", "show", "run", "resume", "want"))
RESHAPE_VERBS = frozenset(("design", "migrate", "refactor", "move", "plan"))
READ_VERBS = frozenset(("review", "check", "find", "explain", "tell"))
VERBS = CHANGE_VERBS | RESHAPE_VERBS | READ_VERBS | {"fix", "probe", "test", "mock"}
QUESTIONS = frozenset(
    ("why", "whychose", "how", "howto", "what", "where", "whether", "advice", "past", "opinion")
)
STATEMENT = "statement"

_HEADS = VERBS | QUESTIONS
_OPENERS = frozenset(("polite", "social", "now", "and", "but", "want"))
_FINITE = frozenset(("is", "acts", "fails", "doesnt", "should"))
_NOUNS = frozenset((UNKNOWN, "thing", "code", "part"))
# Words that name a kind of prompt, and also things in a product: "the review page", "test users".
_KIND_WORDS = frozenset(
    ("test", "tests", "review", "design", "fix", "explain", "structure", "chose", "bug", "error")
)
_ASKING_VERBS = frozenset(("check", "tell", "explain", "plan"))
_INDIRECT = (["why"], ["whychose"], ["how"], ["where"])
_AUXILIARIES = frozenset(("is", "are", "does", "did", "was", "were", "has", "can", "will", "should"))


class Reading(NamedTuple):
    head: Term
    terms: list[Term]  # every other term of the clause, in order
    governed: list[Term]  # those after the head
    asks: bool


def read_clause(clause: Clause, english: bool) -> Reading:
    terms = _demote_modifiers(find_terms(clause.words, english), english)
    start = next((at for at, term in enumerate(terms) if term.cue not in _OPENERS), len(terms))
    at = _english_head(terms, start) if english else _foreign_head(terms)
    if at is None:
        at = next((at for at, term in enumerate(terms[:start]) if term.cue == "want"), None)
    if at is None:
        return Reading(Term(STATEMENT, ""), terms, terms[start:], clause.asks)
    if terms[at].cue in _ASKING_VERBS and [term.cue for term in terms[at + 1 : at + 2]] in _INDIRECT:
        at += 1  # "check why it hangs" is the question "why"
    cue, text = terms[at]
    if cue not in _HEADS:
        cue = "advice" if cue == "should" else "whether" if text in _AUXILIARIES else "edit"
    before, after = terms[:at], terms[at + 1 :]
    # Where the verb comes last, its object comes just before it.
    is_last = not english and all(term.cue in (UNKNOWN, "polite", "smalltalk") for term in after)
    governed = before[::-1] + after if is_last and at > start else after
    return Reading(Term(cue, text), before + after, governed, clause.asks)


def _demote_modifiers(terms: list[Term], english: bool) -> list[Term]:
    cues = ["", "", *(term.cue for term in terms), ""]
    demoted = []
    for at, term in enumerate(terms):
        second_last, last, _, following = cues[at : at + 4]
        modifies_next = following == "thing" and (last not in ("", *_OPENERS) or is_unspaced(term.text[0]))
        modifies_last = not english and (second_last, last) == ("thing", "link")
        is_modifier = term.cue in _KIND_WORDS and (modifies_next or modifies_last)
        demoted.append(Term("other", term.text) if is_modifier else term)
    return demoted


def _english_head(terms: list[Term], start: int) -> int | None:
    if start == len(terms):
        return None
    first = terms[start]
    following = [term.cue for term in terms[start + 1 : start + 4]]
    if first.cue in QUESTIONS or first.text in _AUXILIARIES:
        return start
    if first.cue in VERBS:
        return None if first.cue not in ("ensure", "explain", "tell") and _is_subject(following) else start
    if first.cue == "not" and following and following[0] in VERBS:
        return start + 1
    asked = next(
        (at for at in range(start, len(terms)) if terms[at].cue in ("explain", "why", "whychose")), None
    )
    if asked is not None and first.cue == "smalltalk":
        return asked
    if start and terms[start - 1].cue == "polite" and first.cue == UNKNOWN and first.text.endswith("ing"):
        return start
    # An unlisted verb shows by its place: "embiggen the logo".
    is_plain = first.cue == UNKNOWN and not first.text.endswith(("ing", "ed", "s", "ly"))
    return start if is_plain and following[:1] in (["article"], ["this"], ["it"]) else None


def _is_subject(following: list[str]) -> bool:
    """Whether a word that could be a verb opens a statement, as in "export button is gone"."""
    return next((cue for cue in following if cue not in _NOUNS), "") in _FINITE


def _foreign_head(terms: list[Term]) -> int | None:
    """Word order varies, so any verb or question word may lead; the most telling one is taken."""
    heads = [at for at, term in enumerate(terms) if term.cue in QUESTIONS or _is_foreign_order(terms, at)]
    if not heads:
        return 0 if [term.cue for term in terms[:2]] == [UNKNOWN, "article"] else None
    is_verb_final = any("\u3040" <= term.text[-1] <= "\u30ff" or term.text[-1] >= "\uac00" for term in terms)
    if is_verb_final:
        heads.reverse()
    return min(heads, key=lambda at: (terms[at].cue != "why", terms[at].cue in ("tell", "run", "want")))


def _is_foreign_order(terms: list[Term], at: int) -> bool:
    cue, text = terms[at]
    if cue not in VERBS or cue == "test":
        return False
    # A borrowed word such as "deploy" is a noun, and a negated verb describes rather than orders.
    is_borrowed = cue in CHANGE_VERBS and text in lexicon("english")
    if terms[0].cue == "article" and cue in CHANGE_VERBS and at < len(terms) - 1:
        return False  # the clause has a subject
    return at == 0 or not (is_borrowed or terms[at - 1].cue in ("not", "fails", "doesnt"))
