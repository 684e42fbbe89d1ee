"""A pack's lists from beyond the graph: tests, documents, history and what the team has written down."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from sg_ide.index.store import Index, Symbol
from sg_ide.index.terms import terms_of
from sg_ide.masking import mask_secrets
from sg_ide.navigation.pack import Item
from sg_ide.navigation.surroundings import interleaved, signature_line
from sg_ide.plurals import counted
from sg_ide.quoting import single_line
from sg_ide.retrieval.graph import likely_tests
from sg_ide.retrieval.search import Results, search
from sg_ide.runtime.code import overlap

if TYPE_CHECKING:
    from sg_ide.retrieval.git_log import Commit

TEST_CANDIDATES = 30
MAX_HISTORY_FILES = 3
# Of the best hit's score.
OTHER_SCORE = 0.05
DOC_SCORE = 0.2
MIN_SHARE_TOGETHER = 0.2
TEXT_CHARACTERS = 500
DOC_CHARACTERS = 140


class Sources:
    def __init__(self, index: Index, task: str, targets: list[Symbol], results: Results) -> None:
        self._index = index
        self._task = task
        self._targets = targets
        self._results = results
        self._terms = set(results.terms)
        self._paths = list(dict.fromkeys(target.path for target in targets))

    def tests(self) -> Iterator[Item]:
        """Those that call a target or are named after it; failing that, those that match the task."""
        found = [
            sorted(likely_tests(self._index, target, TEST_CANDIDATES), key=lambda test: -self._shared(test))
            for target in self._targets
        ]
        for test, target in interleaved(
            [(test, t) for test in tests] for t, tests in zip(self._targets, found, strict=True)
        ):
            if self._index.lines(test.path):
                yield Item(
                    "tests", f"{test.location} {test.qualified}", test, reasons=(f"tests {target.qualified}",)
                )
        if self._targets and not found[0]:
            for hit in search(self._index, self._task, 3, ("test",)).hits:
                if self._index.lines(hit.symbol.path):
                    text = f"{hit.symbol.location} {hit.symbol.qualified} (matches the task)"
                    yield Item("tests", text, hit.symbol, reasons=hit.reasons)

    def docs(self) -> Iterator[Item]:
        results = search(self._index, self._task, 12, ("doc",))
        seen: set[str] = set()
        for hit in [] if results.weak else results.hits:
            lines = self._index.lines(hit.symbol.path)
            if lines and hit.score >= DOC_SCORE and hit.symbol.path not in seen:
                seen.add(hit.symbol.path)
                own = lines[hit.symbol.start_line - 1 : hit.symbol.end_line]
                quote = max(own, key=lambda line: len(self._terms.intersection(terms_of(line))), default="")
                title = "" if hit.symbol.kind == "block" else f" {hit.symbol.qualified}"
                text = f"{hit.symbol.location}{title}: {single_line(quote, DOC_CHARACTERS)}"
                yield Item("docs", text, hit.symbol, reasons=hit.reasons)

    def others(self) -> Iterator[Item]:
        """The next best hits, in files that the targets are not in first."""
        hits = [
            hit
            for hit in self._results.hits
            if hit.score >= OTHER_SCORE and hit.symbol.role != "doc"
            if not any(overlap(hit.symbol, target) for target in self._targets)
        ]
        in_file = Counter(self._paths)
        turns = []
        for hit in hits:
            turns.append(min(in_file[hit.symbol.path], 2))
            in_file[hit.symbol.path] += 1
        for _, hit in sorted(zip(turns, hits, strict=True), key=lambda pair: -pair[1].score / 3 ** pair[0]):
            if self._index.lines(hit.symbol.path):
                yield Item("others", signature_line(hit.symbol), hit.symbol, reasons=hit.reasons)

    def areas(self) -> Iterator[Item]:
        weights: dict[str, float] = {}
        files: dict[str, dict[str, None]] = {}
        for hit in self._results.hits:
            if hit.score >= OTHER_SCORE and hit.symbol.role == "source":
                folder, name = posixpath.split(hit.symbol.path)
                weights[folder] = weights.get(folder, 0) + hit.score
                files.setdefault(folder, {})[name] = None
        for folder in sorted(weights, key=lambda folder: -weights[folder]):
            yield Item("areas", f"{folder or '.'}/: {', '.join(list(files[folder])[:6])}")

    def together(self) -> Iterator[Item]:
        from sg_ide.retrieval.git_log import partners_of

        found = ([(p, path) for p in partners_of(self._commits, [path])] for path in self._paths)
        for partner, path in interleaved(found):
            is_new = partner.path not in self._paths and self._index.has_file(partner.path)
            if is_new and partner.together >= MIN_SHARE_TOGETHER * partner.of:
                text = f"{partner.path}, in {partner.together} of {counted(partner.of, 'commit')} to {path}"
                yield Item("together", text, path=partner.path)

    def commits(self) -> Iterator[Item]:
        for commit in self._commits:
            if names := [posixpath.basename(path) for path in self._paths if path in commit.fields]:
                yield Item("commits", f"{commit.id[:8]} {commit.date} {commit.subject} ({', '.join(names)})")

    def decisions(self) -> Iterator[Item]:
        from sg_ide.memory.constraints import CONFIRMATION
        from sg_ide.memory.decisions import search_decisions

        for decision in search_decisions(self._index.root, self._task):
            if not decision.text.startswith(CONFIRMATION):
                yield Item("decisions", single_line(mask_secrets(decision.dated_text), TEXT_CHARACTERS))

    def constraints(self) -> Iterator[Item]:
        from sg_ide.memory.constraints import list_constraints
        from sg_ide.memory.globs import matches_any

        for rule in list_constraints(self._index.root):
            if rule.confirmed and (not rule.paths or matches_any(rule.paths, self._paths)):
                yield Item("constraints", mask_secrets(rule.scoped_text))

    @cached_property
    def _commits(self) -> list["Commit"]:
        from sg_ide.retrieval.git_log import quick_history

        return quick_history(self._index.root, self._paths[:MAX_HISTORY_FILES])

    def _shared(self, symbol: Symbol) -> int:
        return len(self._terms.intersection(terms_of(symbol.qualified)))
