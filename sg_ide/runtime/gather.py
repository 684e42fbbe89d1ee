"""Follow a prompt's route through the index and the documents."""

import sqlite3
from collections.abc import Callable, Collection, Sequence
from functools import partial

from sg_ide.errors import SgError
from sg_ide.index.background import refresh_in_background
from sg_ide.index.freshness import has_late_changes, index_for_prompt
from sg_ide.index.store import Index
from sg_ide.retrieval.confidence import NO_MATCH, WEAK_MATCH
from sg_ide.retrieval.search import Results, search
from sg_ide.runtime.budget import within
from sg_ide.runtime.code import code_items
from sg_ide.runtime.deadline import finishes_by
from sg_ide.runtime.items import Item
from sg_ide.runtime.recall import Recall
from sg_ide.runtime.sources import SOURCES, Request, document
from sg_ide.runtime.subject import has_subject, wants_last_subject

MAX_HITS = 50
REPORT_CHARS = 250
EARLIER_PROMPT_CHARS = 300
SOURCE_SHARE = 0.55
# The headings and fences around what is gathered.
FRAME_BYTES = 200

IndexOpener = Callable[[Collection[str]], Index | None]
"""Gives the index, having checked the paths passed to it for changes."""

_NO_RESULTS = Results([], 0.0, True, ())


class Gathering:
    """`items` grows as the work goes on, so a deadline can take what is there."""

    def __init__(self, root: str, prompt: str, kind: str, recall: Recall, is_follow_up: bool) -> None:
        self.items: list[Item] = []
        self.passed_over: list[Item] = []
        self.problems: list[str] = []
        self._root = root
        self._prompt = prompt
        self._kind = kind
        self._recall = recall
        self._is_follow_up = is_follow_up

    def run(self, route: Sequence[str], room: int, deadline: float | None) -> None:
        """Without a deadline the index is first brought up to date, however long that takes."""
        if deadline is None:
            from sg_ide.index.current import current_index

            self._run_with(lambda _suspects: current_index(self._root), route, room)
            return
        open_index = partial(index_for_prompt, self._root, deadline)
        try:
            if not finishes_by(deadline, partial(self._run_with, open_index, route, room)):
                self.problems.append("The deadline passed, so the prompt got what was ready.")
        except Exception as error:
            # The hook's boundary, drawn here so that a fault in retrieval leaves the constraints standing.
            from sg_ide.runtime.failures import note_failure

            self.problems.append(note_failure(self._root, error))

    def _run_with(self, open_index: IndexOpener, route: Sequence[str], room: int) -> None:
        try:
            stale = self._run_on(open_index(self._recall.focus()), route, room)
            if (has_late_changes(self._root) or stale) and (index := open_index(stale)):
                self._run_on(index, route, room)
        except (sqlite3.DatabaseError, SgError, OSError) as error:
            self._run_on(None, route, room)
            self.problems.append(f"The index could not be read: {error}")
            if type(error) is sqlite3.DatabaseError:
                refresh_in_background(self._root, force=True)

    def _run_on(self, index: Index | None, route: Sequence[str], room: int) -> set[str]:
        """Returns the files found to differ from the index."""
        self.items, self.passed_over = [], []
        self.problems = [] if index else ["No index was ready, so there is no code."]
        try:
            results = self._search(index) if index else _NO_RESULTS
            if results.confidence < NO_MATCH:
                results = _NO_RESULTS
            request = Request(self._root, self._prompt, self._kind, index, results)
            room -= FRAME_BYTES
            for name in route:
                if name != "code":
                    room -= self._take(name, request, int(room * SOURCE_SHARE))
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
        own = search(index, self._prompt, MAX_HITS, focus=focus) if is_pointed else _NO_RESULTS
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

    def _take(self, name: str, request: Request, room: int) -> int:
        source = SOURCES.get(name) or partial(document, name)
        try:
            offered = list({item.key: item for item in source(request, room)}.values())
        except (SgError, OSError) as error:
            self.problems.append(str(error))
            return 0
        taken = within(offered, room)
        self.items += taken
        self.passed_over += [item for item in offered if item not in taken]
        return sum(item.size for item in taken)

    def _take_code(self, index: Index, results: Results, room: int) -> None:
        bodies = {item.key for item in self.items}
        hits = [hit for hit in results.hits if hit.symbol.target not in bodies]
        has_changes = any(item.section == "changes" for item in self.items)
        # "Review my changes" is about those, whatever else its words happen to match.
        if has_changes and results.weak:
            return
        is_report = len(self._prompt) > REPORT_CHARS
        for item in code_items(index, results._replace(hits=hits), room, is_report):
            if item.key not in bodies:
                self.items = [*(old for old in self.items if old.key != f"line {item.key}"), item]
