"""Open the index, and gather what a prompt gets from the repository."""

import sqlite3
from collections.abc import Callable, Collection, Sequence
from itertools import islice

from sg_ide.context.choice import bodies, named_hits, pointers
from sg_ide.context.fit import within
from sg_ide.context.pieces import Piece
from sg_ide.context.predict import Guess, forecast
from sg_ide.context.predict.situation import Situation
from sg_ide.context.profiles import Profile
from sg_ide.context.recall import Recall
from sg_ide.context.request import PromptRequest
from sg_ide.context.sources import pieces_from
from sg_ide.context.subject import has_subject
from sg_ide.context.task import NO_INDEX, NO_RESULTS, Task
from sg_ide.errors import SgError
from sg_ide.index.background import refresh_in_background
from sg_ide.index.freshness import has_late_changes, index_for_prompt
from sg_ide.index.problems import index_problems, is_damage, note_index_failure
from sg_ide.index.source import read_source
from sg_ide.index.store import Index
from sg_ide.memory.log import Activity, Mentions

MAX_HITS = 40
# A read with no range is taken to reach this far.
WHOLE_READ_LINES = 2_000
SOURCE_SHARE = 0.55
# The headings and fences around what is gathered.
FRAME_BYTES = 200

IndexOpener = Callable[[Collection[str], Collection[str]], Index | None]
"""Gives the index. It checks the first paths for changes, and may lag behind the second."""


class Gathering:
    """`pieces` grows as the work goes on, so a deadline can take what is there."""

    def __init__(
        self, root: str, request: PromptRequest, recall: Recall, texts: Sequence[Activity], place: str
    ) -> None:
        """`place` is the folder in which the agent stands, from the root."""
        self.pieces: list[Piece] = []
        self.passed_over: list[Piece] = []
        self.guesses: list[Guess] = []
        self.mentions: Mentions = {}
        self.prompt_mentions: Mentions = {}
        self.problems: list[str] = []
        self._root, self._request, self._recall, self._texts = root, request, recall, texts
        self._place = place

    def run(self, profile: Profile, room: int, deadline: float | None) -> None:
        """Without a deadline the index is first brought up to date, however long that takes."""
        if deadline is None:
            from sg_ide.index.current import current_index

            self._run_with(lambda *_paths: current_index(self._root), profile, room)
        else:
            self._run_with(lambda *paths: index_for_prompt(self._root, deadline, *paths), profile, room)

    def _run_with(self, open_index: IndexOpener, profile: Profile, room: int) -> None:
        try:
            own_edits = [] if {"changes", "users"} & profile.sources.keys() else self._edits_that_can_wait()
            stale = self._run_on(open_index([*self._recall.focus(), *own_edits], own_edits), profile, room)
            if has_late_changes(self._root) or stale:
                # The change may be a rule that withholds what was found.
                self.pieces, self.passed_over = [], []
                self._run_on(open_index(stale, ()), profile, room)
        except (sqlite3.DatabaseError, SgError, OSError) as error:
            self._run_on(None, profile, room)
            self.problems.append(f"The index could not be read: {error}")
            if is_damage(error):
                note_index_failure(self._root, error)
                refresh_in_background(self._root)

    def _edits_that_can_wait(self) -> list[str]:
        """Parsing the agent's own edits doubles a prompt's time, mostly to learn what the agent knows."""
        words, opened, waiting = self._request.code_words, self._recall.open_files, []
        for path in self._recall.edited:
            is_read = path in opened and opened[path].has_lines(1, WHOLE_READ_LINES)
            text = "" if is_read or not words else read_source(self._root, path) or ""
            waiting += [path] * (not any(word in text for word in words))
        return waiting

    def _run_on(self, index: Index | None, profile: Profile, room: int) -> set[str]:
        """Returns the files found to differ from the index."""
        self.pieces, self.passed_over = [], []
        self.problems = [] if index else [NO_INDEX]
        text, kind = self._request.text, self._request.kind
        task = Task(self._root, text, kind, profile, index, NO_RESULTS)
        task.open_paths = self._recall.open_files
        if index is None:
            self.problems += map(str, index_problems(self._root, None))
            self._take_sources(task, room - FRAME_BYTES)
            return set()
        with index:
            index.asked_from = index.member_of(self._place)
            self.problems += map(str, index_problems(self._root, index))
            if has_subject(text, kind):
                from sg_ide.retrieval.search import search

                task.results = search(index, text, MAX_HITS)
            now = Situation(index, self._request, self._recall, self._texts, task.results)
            need, self.guesses = forecast(now)
            self.mentions, self.prompt_mentions = now.new_mentions, now.prompt_mentions
            task.targets = [hit.symbol for hit in named_hits(now)[:2]]
            room -= FRAME_BYTES + self._take_sources(task, room - FRAME_BYTES)
            # "Review my changes" is about those, whatever else its words happen to match.
            guesses = [] if task.review and task.review.changes else self.guesses
            for piece in bodies(now, (need, guesses), self.pieces, room):
                if not any(old.key == piece.key for old in self.pieces):
                    self.pieces = [*(old for old in self.pieces if old.key != f"line {piece.key}"), piece]
            self.pieces += list(pointers(now, guesses, self.pieces))
            return index.stale_paths

    def _take_sources(self, task: Task, room: int) -> int:
        """Returns the bytes taken."""
        sources = task.profile.sources
        if any(target.kind == "dependency" for target in task.targets):
            sources = {"importers": None, **sources}
        for name, count in sources.items():
            share = int(
                (room - sum(piece.size for piece in self.pieces)) * (1 if name == "changes" else SOURCE_SHARE)
            )
            try:
                is_idle = name == "code" or (name in ("callers", "tests") and not task.targets)
                found = () if is_idle else pieces_from(name, task, share)
                offered = list({p.key: p for p in islice(filter(self._is_news, found), count)}.values())
            except (SgError, OSError) as error:
                self.problems += [str(error)] * (str(error) not in self.problems)
                continue
            taken = within(offered, share)
            self.pieces += [piece._replace(is_repeat=self._was_sent(piece)) for piece in taken]
            self.passed_over += [piece for piece in offered if piece not in taken]
        return sum(piece.size for piece in self.pieces)

    def _is_news(self, piece: Piece) -> bool:
        """What was asked for is given anyway: a symbol's users, and the list of changes."""
        # An edit event alone does not say that the agent has read the code around the edit.
        is_open = piece.path in self._recall.open_files and (self._recall.is_observed or not piece.code)
        is_repeated_line = piece.code is None and piece.symbol is not None and self._was_sent(piece)
        return piece.section in ("users", "changes") or not (is_open or is_repeated_line)

    def _was_sent(self, piece: Piece) -> bool:
        copies = self._recall.copies(piece.key) if piece.version else ()
        return any(served.version == piece.version for served, _ in copies)
