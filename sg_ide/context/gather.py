"""Follow the hook's profile through the index and the documents."""

import sqlite3
from collections.abc import Callable, Collection
from functools import partial
from itertools import islice

from sg_ide.context.classify import PromptKind
from sg_ide.context.fit import within
from sg_ide.context.pieces import Piece
from sg_ide.context.profiles import Profile
from sg_ide.context.recall import Recall
from sg_ide.context.sources import pieces_from
from sg_ide.context.sources.code import BODY_SCORE, code_pieces
from sg_ide.context.subject import has_subject, wants_last_subject
from sg_ide.context.task import NO_INDEX, NO_RESULTS, Task
from sg_ide.deadline import finishes_by
from sg_ide.errors import SgError
from sg_ide.index.background import refresh_in_background
from sg_ide.index.freshness import has_late_changes, index_for_prompt
from sg_ide.index.problems import index_problems, is_damage, note_index_failure
from sg_ide.index.store import Index
from sg_ide.retrieval.confidence import NO_MATCH, WEAK_MATCH
from sg_ide.retrieval.search import Results, search

MAX_HITS = 50
REPORT_CHARS = 250
EARLIER_PROMPT_CHARS = 300
SOURCE_SHARE = 0.55
# The headings and fences around what is gathered.
FRAME_BYTES = 200

IndexOpener = Callable[[Collection[str]], Index | None]
"""Gives the index, having checked the paths passed to it for changes."""


class Gathering:
    """`pieces` grows as the work goes on, so a deadline can take what is there."""

    def __init__(self, root: str, prompt: str, kind: PromptKind, recall: Recall, is_follow_up: bool) -> None:
        self.pieces: list[Piece] = []
        self.passed_over: list[Piece] = []
        self.problems: list[str] = []
        self._root = root
        self._prompt = prompt
        self._kind = kind
        self._recall = recall
        self._is_follow_up = is_follow_up

    def run(self, profile: Profile, room: int, deadline: float | None) -> None:
        """Without a deadline the index is first brought up to date, however long that takes."""
        if deadline is None:
            from sg_ide.index.current import current_index

            self._run_with(lambda _suspects: current_index(self._root), profile, room)
            return
        open_index = partial(index_for_prompt, self._root, deadline)
        try:
            if not finishes_by(deadline, partial(self._run_with, open_index, profile, room)):
                self.problems.append("The deadline passed, so the prompt got what was ready.")
        except Exception as error:
            # The hook's boundary, drawn here so that a fault in retrieval leaves the constraints standing.
            from sg_ide.failures import note_failure

            self.problems.append(note_failure(self._root, error))

    def _run_with(self, open_index: IndexOpener, profile: Profile, room: int) -> None:
        try:
            stale = self._run_on(open_index(self._recall.focus()), profile, room)
            if has_late_changes(self._root) or stale:
                # The change may be a rule that withholds what was found.
                self.pieces, self.passed_over = [], []
                self._run_on(open_index(stale), profile, room)
        except (sqlite3.DatabaseError, SgError, OSError) as error:
            self._run_on(None, profile, room)
            self.problems.append(f"The index could not be read: {error}")
            if is_damage(error):
                note_index_failure(self._root, error)
                refresh_in_background(self._root)

    def _run_on(self, index: Index | None, profile: Profile, room: int) -> set[str]:
        """Returns the files found to differ from the index."""
        self.pieces, self.passed_over = [], []
        self.problems = [] if index else [NO_INDEX]
        try:
            self.problems += map(str, index_problems(self._root, index))
            results = self._search(index) if index else NO_RESULTS
            if results.confidence < NO_MATCH:
                results = NO_RESULTS
            task = Task(self._root, self._prompt, self._kind, profile, index, results)
            close = [
                hit.symbol for hit in results.hits[:2] if hit.score >= BODY_SCORE * results.hits[0].score
            ]
            task.targets = [] if results.weak else close
            room -= FRAME_BYTES
            for name in profile.sources:
                if name != "code":
                    room -= self._take(name, task, int(room * SOURCE_SHARE))
            if index:
                self._take_code(index, results, room)
            return index.stale_paths if index else set()
        finally:
            if index:
                index.close()

    def _search(self, index: Index) -> Results:
        is_pointed = has_subject(self._prompt, self._kind)
        leans_back = self._is_follow_up if is_pointed else wants_last_subject(self._prompt, self._kind)
        turns = [turn for turn in self._recall.turns if leans_back and has_subject(turn.prompt, "general")]
        focus = self._recall.focus() if turns else []
        own = search(index, self._prompt, MAX_HITS, focus=focus) if is_pointed else NO_RESULTS
        if not turns:
            return own
        earlier = " ".join(turn.prompt[:EARLIER_PROMPT_CHARS] for turn in reversed(turns[-2:]))
        before = search(index, turns[-1].prompt[:EARLIER_PROMPT_CHARS], MAX_HITS, focus=focus)
        both = search(index, f"{self._prompt if is_pointed else ''} {earlier}", MAX_HITS, focus=focus)
        # The new subject, if there is one, leads; the earlier prompts say what "the same" means.
        hits = {hit.symbol.id: hit for hit in ([] if own.weak else own.hits[:1])}
        for hit in (*before.hits[:1], *both.hits):
            hits.setdefault(hit.symbol.id, hit._replace(reasons=("follows the last prompts", *hit.reasons)))
        confidence = max(own.confidence, before.confidence, both.confidence)
        return Results(list(hits.values()), confidence, confidence < WEAK_MATCH, both.terms)

    def _take(self, name: str, task: Task, room: int) -> int:
        try:
            offered = list(
                {
                    piece.key: piece
                    for piece in islice(pieces_from(name, task, room), task.profile.sources[name])
                }.values()
            )
        except (SgError, OSError) as error:
            self.problems += [str(error)] * (str(error) not in self.problems)
            return 0
        taken = within(offered, room)
        self.pieces += taken
        self.passed_over += [piece for piece in offered if piece not in taken]
        return sum(piece.size for piece in taken)

    def _take_code(self, index: Index, results: Results, room: int) -> None:
        bodies = {piece.key for piece in self.pieces}
        hits = [hit for hit in results.hits if hit.symbol.target not in bodies]
        has_changes = any(piece.section == "changes" for piece in self.pieces)
        # "Review my changes" is about those, whatever else its words happen to match.
        if has_changes and results.weak:
            return
        is_report = len(self._prompt) > REPORT_CHARS
        for piece in code_pieces(index, results._replace(hits=hits), room, is_report):
            if piece.key not in bodies:
                self.pieces = [*(old for old in self.pieces if old.key != f"line {piece.key}"), piece]
