"""Build a pack: where to start a task, the code that it concerns, and what surrounds that code."""

import contextlib
from collections.abc import Iterable, Iterator
from itertools import islice

from sg_ide.context.classify import classify
from sg_ide.context.pack import DEFAULT_BUDGET, TARGETS, Pack
from sg_ide.context.pack_fit import fitted
from sg_ide.context.pieces import Piece
from sg_ide.context.profiles import PACK_PROFILE_OF_KIND, PACK_PROFILES, Profile
from sg_ide.context.remarks import Remarker, Summaries, remarks_from, with_noted_symbols
from sg_ide.context.sources import pieces_from
from sg_ide.context.sources.code import line_piece
from sg_ide.context.sources.constraints import TeamConstraints
from sg_ide.context.task import NO_RESULTS, Task
from sg_ide.context.tier import choose_tier
from sg_ide.errors import SgError
from sg_ide.index.file_types import noted
from sg_ide.index.store import Index
from sg_ide.masking import mask_secrets
from sg_ide.plurals import counted
from sg_ide.quoting import single_line
from sg_ide.retrieval.connected import connected_targets
from sg_ide.retrieval.notebook import Notebook
from sg_ide.retrieval.reach import BlastRadius, blast_radius
from sg_ide.retrieval.results import Hit
from sg_ide.retrieval.search import Searcher, search
from sg_ide.standpoint import Standpoint

MIN_BUDGET = 200
MAX_BUDGET = 200_000
MAX_TASK_CHARACTERS = 1_000_000
CANDIDATES = 30
TITLE_CHARACTERS = 100
MAX_WEAK_TARGETS = 2


def build_pack(
    index: Index,
    text: str,
    *,
    profile: str | None = None,
    budget: int = DEFAULT_BUDGET,
    searcher: Searcher = search,
    summaries: Summaries | None = None,
    standpoint: Standpoint | None = None,
) -> Pack:
    """`budget` is in estimated tokens. With no `profile`, the task's kind chooses one."""
    text = _checked(text, profile, budget)
    kind, evidence, _ = classify(text)
    name = next((name for name in PACK_PROFILES if name == profile), PACK_PROFILE_OF_KIND[kind])
    task, notebook = Task(index.root, text, kind, PACK_PROFILES[name], index, NO_RESULTS), Notebook(index)
    if kind != "chat" or profile:
        task.results = with_noted_symbols(searcher(index, text, CANDIDATES), notebook, text, CANDIDATES)
    # A larger budget buys more pieces, as well as more of each one's code.
    scale = min(3, 1 + budget // (2 * DEFAULT_BUDGET))
    hits = _choose_targets(task, task.profile.targets * scale)
    radius, usage = blast_radius(index, task.targets)
    reasons = (
        f"{kind}: {', '.join(evidence)}",
        *(f"{h.symbol.target}: {'; '.join(h.reasons)}" for h in hits),
    )
    title = single_line(mask_secrets(text.partition("\n")[0][:2_000]).lstrip("# "), TITLE_CHARACTERS)
    empty = Pack(title, kind, name, task.results, choose_tier(task, name, radius), reasons, budget, radius)

    remarks_on = remarks_from(notebook, summaries)
    lists = {
        "constraints": TeamConstraints(index.root, text, standpoint=standpoint).wanted(task.paths),
        "start": [
            Piece("start", noted(f"{s.location} {s.qualified}", s.caveats), symbol=s) for s, *_ in hits[:1]
        ],
        TARGETS: [_target(hit, task.profile)._replace(remarks=remarks_on(hit.symbol)) for hit in hits],
    }
    listed: set[object] = set()
    for source, count in task.profile.sources.items():
        found = pieces_from(source, task, 0) if hits or source in ("changes", "decisions", "docs") else ()
        lists[source] = list(islice(_unlisted(found, listed, remarks_on), count and count * scale))
    lists["blast"] = [Piece("blast", f"{_blast_line(radius)} {usage.doubt}".rstrip())] if hits else []
    return fitted(index, empty, lists, standpoint or Standpoint(index.root, index.root))


def _checked(text: str, profile: str | None, budget: int) -> str:
    if len(text) > MAX_TASK_CHARACTERS:
        raise SgError(f"The task is longer than the limit of {MAX_TASK_CHARACTERS:,} characters.")
    if profile is not None and profile not in PACK_PROFILES:
        raise SgError(f"There is no profile {profile}.", f"The profiles are {', '.join(PACK_PROFILES)}.")
    if not MIN_BUDGET <= budget <= MAX_BUDGET:
        raise SgError(f"The budget must be from {MIN_BUDGET} to {MAX_BUDGET:,} tokens.")
    text = text.encode(errors="replace").decode().lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise SgError("The task is empty.", "Say what is to be done.")
    return text.strip()


def _choose_targets(task: Task, count: int) -> list[Hit]:
    """The hits to show. In a review, every changed symbol is a target of the sources."""
    if "changes" in task.profile.sources:
        from sg_ide.context.sources.changes import work_under_review

        with contextlib.suppress(SgError):
            task.review = work_under_review(task)
    hits = task.review.hits if task.review else []
    hits = hits or connected_targets(
        task.index, task.results.hits, MAX_WEAK_TARGETS if task.results.weak else count
    )
    if task.review and task.review.changes:
        task.results = task.results._replace(confidence=1.0, weak=False)
    task.targets = [hit.symbol for hit in hits]
    return hits[:count]


def _target(hit: Hit, profile: Profile) -> Piece:
    piece = line_piece(
        TARGETS, hit.symbol, hit.reasons, f": {single_line(hit.symbol.doc, 200)}" * bool(hit.symbol.doc)
    )
    return piece._replace(line=piece.label) if profile.code_share else piece


def _unlisted(pieces: Iterable[Piece], listed: set[object], remarks_on: Remarker) -> Iterator[Piece]:
    """A symbol or a file is named in one list only, and there with its notes."""
    for piece in pieces:
        subject = None if piece.section in ("chains", "changes") else piece.symbol
        key = subject.id if subject else piece.line if piece.symbol else piece.key or piece.path or piece.line
        if key not in listed:
            listed.add(key)
            yield piece._replace(remarks=remarks_on(subject)) if subject else piece


def _blast_line(radius: BlastRadius) -> str:
    others = f" Other references in {counted(radius.references, 'symbol')}."
    guesses = f" {radius.guessed_callers:,} more may call it, by a guess."
    return (
        (
            f"Outside the targets themselves, {counted(radius.direct_callers, 'direct caller')} "
            f"in {counted(radius.direct_files, 'file')}. "
            f"Within two calls: {counted(radius.callers, 'caller')} in {counted(radius.files, 'file')}, "
            f"and {counted(radius.tests, 'test')} in {counted(radius.test_files, 'file')}."
        )
        + guesses * bool(radius.guessed_callers)
        + others * bool(radius.references)
    )
