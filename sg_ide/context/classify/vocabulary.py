"""Turns words of any listed language into cues: `fails`, `why`, `tests` and so on."""

import os
from functools import cache
from itertools import repeat

from sg_ide.context.classify.prose import is_unspaced
from sg_ide.records import NamedTuple

UNKNOWN = "unknown"
_FIRST_NON_LATIN = "\u0370"
_MAX_WORDS = 5
_MAX_LETTERS = 9
_MIN_STEM = 3
_MAX_ENDING = 7
_MAX_STEM_WORDS = 2
_LANGUAGE_SAMPLE = 25


class Term(NamedTuple):
    cue: str
    text: str


def read_data(name: str) -> str:
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        return file.read()


@cache
def lexicon(name: str) -> dict[str, str]:
    cues: dict[str, str] = {}
    for line in read_data(f"lexicon/{name}.txt").split("\n"):
        if line and not line.startswith("#"):
            cue, _, phrases = line.partition(": ")
            cues.update(zip(phrases.split(", "), repeat(cue)))
    return cues


def find_terms(words: list[str], english: bool) -> list[Term]:
    terms: list[Term] = []
    start = 0
    while start < len(words):
        end = start
        while end < len(words) and is_unspaced(words[end][0]):
            end += 1
        if end > start:
            terms += _unspaced_terms("".join(words[start:end]))
            start = end
        else:
            term = _longest_phrase(words[start : start + _MAX_WORDS], english)
            terms.append(term)
            start += term.text.count(" ") + 1
    return terms


def is_english(words: list[str]) -> bool:
    """Whether English explains the words at least as well as the other languages in Latin script."""
    words = words[:_LANGUAGE_SAMPLE]
    telling = [word for word in words if len(word) > 2]
    english = sum(word in lexicon("english") for word in telling)
    if english * 2 > len(telling):
        return True
    if any(word[0] >= _FIRST_NON_LATIN for word in words):
        return False
    foreign = [term for term in find_terms(words, english=False) if term.cue != UNKNOWN]
    others = sum(term.text not in lexicon("english") for term in foreign)
    return english > others or (others == 0 and "".join(words).isascii())


def _longest_phrase(words: list[str], english: bool) -> Term:
    if words[0][0] >= _FIRST_NON_LATIN:
        lexicons = [lexicon("alphabets")]
    else:
        lexicons = [lexicon("english")] if english else [lexicon("latin"), lexicon("english")]
    for count in range(len(words), 0, -1):
        phrase = " ".join(words[:count])
        for key in _spellings(phrase) if count <= _MAX_STEM_WORDS else (phrase,):
            for cues in lexicons:
                if key in cues:
                    return Term(cues[key], phrase)
    return Term(UNKNOWN, words[0])


def _spellings(phrase: str) -> list[str]:
    """The phrase, then each stem of its last word, longest first."""
    shortest = max(phrase.rfind(" ") + 1 + _MIN_STEM, len(phrase) - _MAX_ENDING)
    return [phrase] + [phrase[:size] + "*" for size in range(len(phrase), shortest - 1, -1)]


def _unspaced_terms(run: str) -> list[Term]:
    cues = lexicon("unspaced")
    terms: list[Term] = []
    start = 0
    while start < len(run):
        piece = run[start : start + _MAX_LETTERS]
        while len(piece) > 1 and piece not in cues:
            piece = piece[:-1]
        if piece not in cues and terms and terms[-1].cue == UNKNOWN:
            terms[-1] = Term(UNKNOWN, terms[-1].text + piece)
        else:
            terms.append(Term(cues.get(piece, UNKNOWN), piece))
        start += len(piece)
    return terms
