"""Turn code and prose into search terms, the same way for files and for queries."""

import re
from functools import lru_cache

MAX_WORD_LENGTH = 64

_ASCII_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9]{3,}")
_PART = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_FIRST_UNSPACED_SCRIPT = "\u2e80"

STOP_WORDS = frozenset(
    """a about after again also am an and any are as at be because been before being both but by can could
    did do does doesn doing don for from had has have he her here his how i if in into is isn it its just let
    me might more most much must my no nor not now of on only or other our please shall she should so some
    such than thank thanks that the their them then there these they this those to too us ve very was we were
    what when where which while who why will with would you your
    def self return elif else var func fn const""".split()  # noqa: SIM905
)

_SUFFIXES = (
    *(("ization", "iz"), ("isation", "iz"), ("ations", "at"), ("ation", "at"), ("ators", "at")),
    *(("ator", "at"), ("ctions", "ct"), ("ction", "ct"), ("ies", "y"), ("ied", "y"), ("sses", "ss")),
    *(("ings", ""), ("ing", ""), ("ers", ""), ("er", ""), ("ed", ""), ("ly", "")),
    *(("ss", "ss"), ("us", "us"), ("es", ""), ("s", ""), ("e", "")),
)
_SUFFIXES_BY_END = {
    end: [pair for pair in _SUFFIXES if pair[0][-1] == end] for end in {s[-1] for s, _ in _SUFFIXES}
}
_MIN_STEM_LENGTH = 3


def words_of(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return [piece for word in re.findall(r"\w+", text) for piece in _split_scripts(word)]


def term_text(text: str) -> str:
    """The terms of `text` in order, joined by spaces."""
    return " ".join(filter(None, map(_word_terms, words_of(text))))


def terms_of(text: str) -> list[str]:
    return term_text(text).split()


def parts_of(name: str) -> set[str]:
    """The terms of a name's words, without the one for the whole: `retry` and `queu` for `retryQueue`."""
    return {term for word in words_of(name) for term in _word_terms(word).split()[_is_compound(word) :]}


def _is_compound(word: str) -> bool:
    return len(_PART.findall(word) if word.isascii() else word.split("_")) > 1


def whole_term(word: str) -> str:
    """One term for all spellings of a name: `bulk_create`, `bulkCreate` and `BulkCreate`."""
    return stem(word.replace("_", "").replace("-", "").lower())


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Fold English inflections. The result need not be a word, only the same for related ones."""
    for suffix, replacement in _SUFFIXES_BY_END.get(word[-1:], ()):
        if word.endswith(suffix):
            base = word[: -len(suffix)] + replacement
            if len(base) < _MIN_STEM_LENGTH or (not replacement and suffix != "s" and len(base) < 4):
                continue
            if suffix[0] in "ei" and not replacement and base[-1] == base[-2] and base[-1] not in "lsz":
                return base[:-1]
            return stem(base) if base.endswith("er") else base
    return word


@lru_cache(maxsize=200_000)
def _word_terms(word: str) -> str:
    if len(word) > MAX_WORD_LENGTH:
        return ""
    parts = [part.lower() for part in _PART.findall(word)] if word.isascii() else word.lower().split("_")
    terms = [stem(part) for part in parts if len(part) > 1 and part not in STOP_WORDS]
    return " ".join([whole_term(word), *terms] if len(parts) > 1 else terms)


def is_unspaced(word: str) -> bool:
    return max(word) >= _FIRST_UNSPACED_SCRIPT


def _split_scripts(word: str) -> list[str]:
    """Chinese, Japanese and Korean put no space around a name, and are matched by character pairs."""
    if not is_unspaced(word):
        return _ASCII_WORD.findall(word) if word.isascii() else [word]
    pairs = [word[i : i + 2] for i in range(len(word) - 1) if min(word[i : i + 2]) >= _FIRST_UNSPACED_SCRIPT]
    return _ASCII_WORD.findall(word) + pairs
