"""Turns words of any listed language into cues: `fails`, `why`, `tests` and so on."""

import os
from functools import cache
from typing import NamedTuple

from sg_ide.runtime.classify.prose import is_unspaced

UNKNOWN = "unknown"
_MAX_WORDS = 5
_MAX_LETTERS = 9
_MIN_STEM = 3


class Term(NamedTuple):
    cue: str
    text: str


def read_data(name: str) -> list[str]:
    """The lines of a data file of this package, without comments."""
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        return [line for line in file.read().splitlines() if line and line[0] != "#"]


@cache
def lexicon(name: str) -> dict[str, str]:
    cues: dict[str, str] = {}
    for line in read_data(f"lexicon/{name}.txt"):
        cue, _, phrases = line.partition(": ")
        cues.update(dict.fromkeys(phrases.split(", "), cue))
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
    english = sum(len(word) > 2 and word in lexicon("english") for word in words)
    if english * 3 > len(words):
        return True
    foreign = [term for term in find_terms(words, english=False) if term.cue != UNKNOWN]
    return english > sum(term.text not in lexicon("english") for term in foreign)


def _longest_phrase(words: list[str], english: bool) -> Term:
    if words[0][0] >= "\u0370":
        lexicons = [lexicon("alphabets")]
    else:
        lexicons = [lexicon("english")] if english else [lexicon("latin"), lexicon("english")]
    for count in range(len(words), 0, -1):
        phrase = " ".join(words[:count])
        shortest = max(_MIN_STEM, len(phrase) - min(len(words[count - 1]) - 1, _MAX_LETTERS))
        stems = [phrase[:size] + "*" for size in range(len(phrase), shortest - 1, -1)] if count < 3 else []
        for key in (phrase, *stems):
            for cues in lexicons:
                if key in cues:
                    return Term(cues[key], phrase)
    return Term(UNKNOWN, words[0])


def _unspaced_terms(run: str) -> list[Term]:
    cues = lexicon("unspaced")
    terms: list[Term] = []
    start = 0
    while start < len(run):
        pieces = (run[start : start + size] for size in range(_MAX_LETTERS, 0, -1))
        piece = next((piece for piece in pieces if piece in cues), run[start])
        if piece not in cues and terms and terms[-1].cue == UNKNOWN:
            terms[-1] = Term(UNKNOWN, terms[-1].text + piece)
        else:
            terms.append(Term(cues.get(piece, UNKNOWN), piece))
        start += len(piece)
    return terms
