"""The yardstick: `rank-bm25` with identifiers whole and split, and without tests, docs or examples."""

import re
from typing import Any

from rank_bm25 import BM25Okapi

from sg_ide.evaluation.metrics import RESULTS_READ
from sg_ide.index.facts import CALLABLE_KINDS
from sg_ide.index.store import Index
from sg_ide.retrieval.inventory import all_files

_NAME = re.compile(r"[A-Za-z_]\w+")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


class Baseline:
    def __init__(self, index: Index, *, whole_files: bool) -> None:
        self._keys: list[tuple[str, str]] = []
        texts = []
        for path, language, role, _ in all_files(index):
            if role != "source" or language == "code":
                continue
            lines = index.lines(path) or []
            spans = [("", 1, len(lines))] if whole_files else _function_spans(index, path)
            for name, start, end in spans:
                self._keys.append((path, name))
                texts.append(_words("\n".join([path, name, *lines[start - 1 : end]])))
        self._bm25 = BM25Okapi(texts) if texts else None
        # The library scans every document for each word of each query; a word's scores do not change.
        self._scores_of_word: dict[str, Any] = {}

    def rank(self, query: str) -> list[tuple[str, str]]:
        words = [word for word in _words(query) if self._bm25 and word in self._bm25.idf]
        if self._bm25 is None or not words:
            return []
        for word in set(words) - self._scores_of_word.keys():
            self._scores_of_word[word] = self._bm25.get_scores([word]).astype("float32")
        scores: Any = sum(self._scores_of_word[word] for word in words)
        return [self._keys[position] for position in (-scores).argsort(kind="stable")[:RESULTS_READ]]


def _function_spans(index: Index, path: str) -> list[tuple[str, int, int]]:
    return [
        (s.qualified, s.start_line, s.end_line) for s in index.symbols_in(path) if s.kind in CALLABLE_KINDS
    ]


def _words(text: str) -> list[str]:
    words = []
    for name in _NAME.findall(text):
        parts = _PART.findall(name)
        words += [part.lower() for part in parts if len(part) > 1] + [name.lower()] * (len(parts) > 1)
    return words
