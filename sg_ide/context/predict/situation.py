"""Everything that the forecast reads about one prompt, each part worked out once."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sg_ide.context.recall import Recall
from sg_ide.context.request import PromptRequest
from sg_ide.index.git_facts import GitFacts
from sg_ide.index.store import Index
from sg_ide.index.terms import terms_of
from sg_ide.memory.log import Activity, Mentions
from sg_ide.retrieval.path_table import PathScores, PathTable
from sg_ide.retrieval.results import Results

if TYPE_CHECKING:
    from sg_ide.retrieval.within_files import WordSearch

PROMPT_CHARS = 20_000
OPENING_CHARS = 600
ANSWER_CHARS = 1_500
# Of each kind of text in the last turn, this much of its end is searched for names.
TEXT_CHARS = {"answer": 10_000, "plan": 10_000, "report": 10_000, "output": 6_000}
MAX_MENTIONS = 30
MAX_SEEDS = 10


class Situation:
    def __init__(
        self,
        index: Index,
        request: PromptRequest,
        recall: Recall,
        texts: Sequence[Activity],
        results: Results,
    ) -> None:
        self.index, self.request, self.recall, self.results = index, request, recall, results
        self.paths = PathTable(index, recall.open_files)
        self.said = {
            kind: "\n".join(each.text for each in texts if each.kind == kind)[-size:]
            for kind, size in TEXT_CHARS.items()
        }
        self.last_answer = next((each.text for each in reversed(texts) if each.kind == "answer"), "")
        self.by_path = self.paths.named_by_path(request.text[:PROMPT_CHARS])
        self.by_symbol = self.paths.named_by_symbol(request.text[:PROMPT_CHARS])
        self.terms = list(dict.fromkeys(terms_of(request.text[:OPENING_CHARS]))) if results.hits else []

    @cached_property
    def new_mentions(self) -> Mentions:
        """Where the last turn spoke of files. The log keeps this, and none of the text."""
        said, by_path = self.said, self.paths.named_by_path
        found = {
            "answer": by_path(said["answer"]),
            "plan": by_path(said["plan"]),
            "report": thinned(by_path(said["report"])),
            "output": thinned(by_path(said["output"])),
            "symbol": self.paths.named_by_symbol(f"{said['report']} {said['plan']} {said['answer']}"),
        }
        return {how: _rounded(paths) for how, paths in found.items() if paths}

    @property
    def prompt_mentions(self) -> Mentions:
        found = {"prompt": self.by_path, "prompt symbol": self.by_symbol}
        return {how: _rounded(paths) for how, paths in found.items() if paths}

    def mentioned(self, how: str) -> PathScores:
        earlier, new = self.recall.mentions.get(how, {}), self.new_mentions.get(how, {})
        return {path: max(earlier.get(path, 0), new.get(path, 0)) for path in earlier.keys() | new.keys()}

    @cached_property
    def words(self) -> "WordSearch":
        """For the prompt's words together with the end of the last answer, to which a reply refers."""
        from sg_ide.retrieval.within_files import WordSearch

        text = self.request.text if self.results.hits else ""
        if self.last_answer and len(text) < OPENING_CHARS:
            text = f"{' '.join(text[:200].split())}\n{self.last_answer[-ANSWER_CHARS:]}"
        return WordSearch(self.index, text)

    @cached_property
    def matches(self) -> PathScores:
        """Each file's best hit, as a share of the best."""
        return {hit.symbol.path: hit.score for hit in reversed(self.results.hits)}

    @cached_property
    def in_hand(self) -> PathScores:
        """The files that the agent has open. The last ones count most, and an edit more than a read."""
        latest = list(reversed(self.recall.open_files.items()))[:MAX_SEEDS]
        return {path: (1 if file.is_edited else 0.5) * 0.85**age for age, (path, file) in enumerate(latest)}

    @cached_property
    def pointed_at(self) -> PathScores:
        """The files that the prompt names or plainly matches."""
        scores = {path: (self.results.confidence * s) ** 2 for path, s in self.matches.items() if s > 0.3}
        for path, score in (*((p, 0.7 * s) for p, s in self.by_symbol.items()), *self.by_path.items()):
            scores[path] = max(scores.get(path, 0), score)
        return strongest_paths(scores, MAX_SEEDS)

    @property
    def git(self) -> GitFacts:
        return self.index.git_facts


def strongest_paths(scores: PathScores, count: int) -> PathScores:
    return dict(sorted(scores.items(), key=lambda pair: (-pair[1], pair[0]))[:count])


def thinned(scores: PathScores) -> PathScores:
    """A text that names many files says less about each."""
    share = min(1.0, 4 / max(1, len(scores))) ** 0.5
    return {path: score * share for path, score in scores.items()}


def _rounded(scores: PathScores) -> PathScores:
    return {path: round(score, 2) for path, score in strongest_paths(scores, MAX_MENTIONS).items()}
