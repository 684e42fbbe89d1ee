"""Signs that the agent will open a file. Each gives some files a value from 0 to 1."""

import math
from collections.abc import Callable, Mapping

from sg_ide.context.predict.situation import PROMPT_CHARS, Situation, thinned
from sg_ide.context.subject import is_chore
from sg_ide.index.git_facts import uncommitted_paths
from sg_ide.retrieval.neighbours import linked_files
from sg_ide.retrieval.path_table import PathScores

MAX_DOCUMENTS = 3
MAX_FOLDER_FILES = 40
MAX_COUNTERPARTS = 4
# The end of an answer, where the agent says what it would do next.
OFFER_CHARS = 800
# The fit saw hardly a turn with fewer, so it cannot tell that a tiny repository makes each file likely.
FEW_CANDIDATES = 25

Signal = Callable[[Situation], PathScores]


def named_first(now: Situation) -> PathScores:
    """One file that is named alone is a surer sign than one among many."""
    return {path: score / len(now.by_path) ** 0.5 for path, score in now.by_path.items()}


def in_named_document(now: Situation) -> PathScores:
    documents = [path for path in now.by_path if path.endswith(".md")][:MAX_DOCUMENTS]
    texts = ("\n".join(now.index.lines(path) or ())[:PROMPT_CHARS] for path in documents)
    return thinned(now.paths.named_by_path("\n".join(texts)))


def match_share(now: Situation) -> PathScores:
    total = sum(now.matches.values())
    return {path: (score / total) ** 0.5 for path, score in now.matches.items()}


def match_rank(now: Situation) -> PathScores:
    ranked = sorted(now.matches, key=lambda path: -now.matches[path])
    return {path: 1 / (1 + rank) ** 0.5 for rank, path in enumerate(ranked)}


def recently_committed(now: Situation) -> PathScores:
    scores: PathScores = {}
    for age, (_, paths) in enumerate(now.git.get("commits", [])[:12]):
        for path in paths:
            scores[path] = max(scores.get(path, 0), 0.75**age * min(1, 8 / len(paths)) ** 0.5)
    return scores


def committed_for_such_words(now: Situation) -> PathScores:
    terms = set(now.terms)
    commits = [(terms.intersection(subject.split()), paths) for subject, paths in now.git.get("commits", ())]
    counts = {term: sum(term in shared for shared, _ in commits if shared) for term in terms}
    sums: PathScores = {}
    for shared, paths in commits:
        if shared and paths:
            worth = sum(counts[term] ** -0.5 for term in shared) / (len(paths) * (2 + len(terms))) ** 0.5
            for path in paths:
                sums[path] = sums.get(path, 0) + worth
    return _squashed(sums)


def changes_with_subject(now: Situation) -> PathScores:
    sums: PathScores = {}
    for seed, strength in now.pointed_at.items():
        commits = [paths for _, paths in now.git.get("commits", ()) if seed in paths]
        for paths in commits:
            worth = strength / (len(commits) + 1) / len(paths) ** 0.3
            for path in paths:
                sums[path] = sums.get(path, 0) + worth * (path != seed)
    return _squashed(sums)


def uncommitted(now: Situation) -> PathScores:
    paths = [path for path in uncommitted_paths(now.index.db, now.git) if path not in now.recall.edited]
    return {path: 0.8**age for age, path in enumerate(paths)}


def _mentioned(how: str) -> Signal:
    return lambda now: now.mentioned(how)


def beside_open(now: Situation) -> PathScores:
    seeds = now.in_hand
    folders: dict[str, list[str]] = {}
    for seed in seeds:
        folders.setdefault(seed.rpartition("/")[0], []).append(seed)
    sums: PathScores = {}
    for own in folders.values():
        if len(paths := now.paths.beside(own[0])) < MAX_FOLDER_FILES:
            sums |= dict.fromkeys(paths, sum(map(seeds.__getitem__, own)) / max(1, len(paths)) ** 0.5)
    return _squashed(sums)


def counterpart_of_open(now: Situation) -> PathScores:
    scores: PathScores = {}
    for seed, strength in now.in_hand.items():
        paths = now.paths.counterparts(seed)
        for path in paths if len(paths) <= MAX_COUNTERPARTS else ():
            scores[path] = max(scores.get(path, 0), strength / len(paths))
    return scores


def _squashed(sums: PathScores) -> PathScores:
    return {path: math.tanh(total) for path, total in sums.items()}


FILE_SIGNS: dict[str, tuple[Signal, str]] = {
    "named": (lambda now: now.by_path, "the prompt names it"),
    "named_first": (named_first, "the prompt names it"),
    "defines_name": (lambda now: now.by_symbol, "it defines a name in the prompt"),
    "on_screen": (lambda now: now.paths.named_by_path(now.request.on_screen), "it is open in the editor"),
    "in_named_document": (in_named_document, "a document in the prompt names it"),
    "name_words": (lambda now: now.paths.sharing_words(now.terms), "its name has the prompt's words"),
    "match_share": (match_share, "it matches the prompt"),
    "match_rank": (match_rank, "it matches the prompt"),
    "in_answer": (_mentioned("answer"), "the agent named it"),
    "symbol_in_answer": (_mentioned("symbol"), "the agent named a symbol in it"),
    "in_plan": (_mentioned("plan"), "the agent's plan names it"),
    "in_report": (_mentioned("report"), "a subagent or a summary named it"),
    "in_output": (_mentioned("output"), "a command's output named it"),
    "in_earlier_prompt": (_mentioned("prompt"), "an earlier prompt named it"),
    "symbol_in_earlier_prompt": (_mentioned("prompt symbol"), "an earlier prompt named a symbol in it"),
    "delegated": (_mentioned("delegated"), "a subagent opened it"),
    "lost": (_mentioned("lost"), "the agent had it before compaction"),
    "earlier_conversations": (_mentioned("earlier"), "earlier conversations worked on it"),
    "uses_open": (
        lambda now: _squashed(linked_files(now.index, now.in_hand, "users")),
        "it uses an open file",
    ),
    "used_by_open": (
        lambda now: _squashed(linked_files(now.index, now.in_hand, "used")),
        "an open file uses it",
    ),
    "beside_open": (beside_open, "it lies beside an open file"),
    "counterpart_of_open": (counterpart_of_open, "it goes with an open file"),
    "used_by_subject": (
        lambda now: _squashed(linked_files(now.index, now.pointed_at, "used")),
        "the prompt's subject uses it",
    ),
    "changes_with_subject": (changes_with_subject, "it changes with the prompt's subject"),
    "recently_committed": (recently_committed, "it was in the last commits"),
    "committed_for_such_words": (committed_for_such_words, "commits with such words changed it"),
    "uncommitted": (uncommitted, "it has uncommitted changes"),
}
"""By the name of its weight: each signal, and the reason that `why` gives for it."""


def turn_signs(now: Situation, files: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """What is the same for each of the candidate `files`: the prompt, and where the conversation stands."""
    request, recall, text = now.request, now.recall, now.request.text
    offered = now.paths.named_by_path(now.last_answer[-OFFER_CHARS:])
    return {
        "base": 1.0,
        "plans": request.kind == "architecture",
        "tests": request.kind == "test",
        "prompts": math.log1p(min(len(recall.prompts), 15)),
        "follow_up": request.is_follow_up,
        "chore": is_chore(text) or is_chore(request.command),
        "long": len(text) > 1_000,
        "length": math.log1p(min(len(text), 4_000)) / 8,
        "confidence": now.results.confidence,
        "candidates": math.log1p(max(len(files), FEW_CANDIDATES)) / 4,
        "names_new_file": max(
            (sureness for path, sureness in now.by_path.items() if path in files), default=0
        ),
        "open_files": math.log1p(len(recall.open_files)) / 3,
        "has_edited": any(file.is_edited for file in recall.open_files.values()),
        "answer_length": math.log1p(len(now.last_answer)) / 8,
        "answer_names_new_file": max(
            (sureness for path, sureness in offered.items() if path in files), default=0
        ),
    }
