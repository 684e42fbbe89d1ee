"""Build a route pack: where to start a task, the code that it concerns, and what surrounds that code."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from sg_ide.context.classify import classify
from sg_ide.errors import SgError
from sg_ide.index.store import Index
from sg_ide.masking import mask_secrets
from sg_ide.navigation.fitting import fitted
from sg_ide.navigation.pack import DEFAULT_BUDGET, TARGETS, BlastRadius, Item, Pack
from sg_ide.navigation.profiles import PROFILE_OF_KIND, PROFILES, Profile
from sg_ide.navigation.review import Review, work_under_review
from sg_ide.navigation.selection import connected_targets
from sg_ide.navigation.sources import Sources
from sg_ide.navigation.surroundings import Surroundings, blast_radius, signature_line
from sg_ide.navigation.tier import choose_tier
from sg_ide.plurals import counted
from sg_ide.quoting import single_line
from sg_ide.retrieval.notebook import Notebook
from sg_ide.retrieval.remarks import Remarker, Summaries, remarks_from, with_noted_symbols
from sg_ide.retrieval.search import Hit, Results, Searcher, search

MIN_BUDGET = 200
MAX_BUDGET = 200_000
MAX_TASK_CHARACTERS = 1_000_000
CANDIDATES = 30
TITLE_CHARACTERS = 100
MAX_WEAK_TARGETS = 2


def build_pack(
    index: Index,
    task: str,
    *,
    profile: str | None = None,
    budget: int = DEFAULT_BUDGET,
    searcher: Searcher = search,
    summaries: Summaries | None = None,
) -> Pack:
    """`budget` is in estimated tokens. With no `profile`, the task's kind chooses one."""
    task = _checked(task, profile, budget)
    kind, evidence, _ = classify(task)
    chosen = PROFILES[profile or PROFILE_OF_KIND[kind]]
    notebook = Notebook(index)
    results = Results([], 0, True, ())
    if kind != "chat" or profile:
        results = with_noted_symbols(searcher(index, task, CANDIDATES), notebook, task, CANDIDATES)
    review = work_under_review(index, task, results) if "changes" in chosen.sections else Review()
    count = chosen.targets * _scale(budget)
    hits = list(review.hits[:count]) or connected_targets(
        index, results.hits, MAX_WEAK_TARGETS if results.weak else count
    )
    if review.changes:
        results = results._replace(confidence=1.0, weak=False)
    radius = blast_radius(index, [hit.symbol for hit in review.hits or hits])
    tier = choose_tier(
        task, kind, chosen, weak=results.weak, caller_files=radius.direct_files, changed_files=review.files
    )
    reasons = [f"{kind}: {', '.join(evidence)}"]
    reasons += [f"{hit.symbol.target}: {'; '.join(hit.reasons)}" for hit in hits]
    title = single_line(mask_secrets(task.partition("\n")[0][:2_000]).lstrip("# "), TITLE_CHARACTERS)
    empty = Pack(
        title,
        kind,
        chosen.name,
        results.confidence,
        results.weak,
        *tier,
        tuple(reasons),
        budget,
        blast_radius=radius,
        notices=results.notices,
    )
    lists = _lists(index, task, chosen, hits, results, review, _scale(budget))
    lists["blast"] = list(_blast(radius)) if hits else []
    remarks_on = remarks_from(notebook, summaries)
    return fitted(index, empty, _with_remarks(lists, remarks_on), results.terms)


def _checked(task: str, profile: str | None, budget: int) -> str:
    if len(task) > MAX_TASK_CHARACTERS:
        raise SgError(f"The task is longer than the limit of {MAX_TASK_CHARACTERS:,} characters.")
    if profile is not None and profile not in PROFILES:
        raise SgError(f"There is no profile {profile}.", f"The profiles are {', '.join(PROFILES)}.")
    if not MIN_BUDGET <= budget <= MAX_BUDGET:
        raise SgError(f"The budget must be from {MIN_BUDGET} to {MAX_BUDGET:,} tokens.")
    task = (
        task.encode(errors="replace")
        .decode()
        .lstrip("\ufeff")
        .replace("\r\n", "\n")
        .replace("\r", "\n")
        .strip()
    )
    if not task:
        raise SgError("The task is empty.", "Say what is to be done.")
    return task


def _scale(budget: int) -> int:
    """A larger budget buys more items, as well as more of each one's code."""
    return min(3, 1 + budget // (2 * DEFAULT_BUDGET))


def _lists(
    index: Index, task: str, profile: Profile, hits: list[Hit], results: Results, review: Review, scale: int
) -> dict[str, list[Item]]:
    targets = [hit.symbol for hit in hits]
    around = Surroundings(index, [hit.symbol for hit in review.hits] or targets, results)
    sources = Sources(index, task, targets, results)
    finders: dict[str, Callable[[], Iterable[Item]]] = {
        "changes": lambda: review.changes,
        "chains": around.chains,
        "callers": lambda: [*review.broken, *around.callers()] if review.broken else around.callers(),
        "callees": around.callees,
        "overrides": around.overrides,
        "tests": sources.tests,
        "docs": sources.docs,
        "decisions": sources.decisions,
        "areas": sources.areas,
        "others": sources.others,
        "together": sources.together,
        "commits": sources.commits,
    }
    lists = {
        "constraints": list(sources.constraints()),
        "start": [Item("start", f"{s.location} {s.qualified}", s) for s in targets[:1]],
        TARGETS: [_target(hit, profile) for hit in hits],
    }
    listed: set[object] = set()
    for name, length in profile.sections.items():
        found = finders[name]() if hits or review.changes or name in ("decisions", "docs") else ()
        lists[name] = list(islice(_unlisted(found, listed), length * scale))
    return lists


def _target(hit: Hit, profile: Profile) -> Item:
    symbol = hit.symbol
    if profile.code_share:
        return Item(TARGETS, f"{symbol.location} {symbol.qualified}", symbol, reasons=hit.reasons)
    purpose = f": {single_line(symbol.doc, 200)}" if symbol.doc else ""
    return Item(TARGETS, signature_line(symbol) + purpose, symbol, reasons=hit.reasons)


def _unlisted(items: Iterable[Item], listed: set[object]) -> Iterator[Item]:
    """A symbol or a file is named in one list only."""
    for item in items:
        is_aside = item.section in ("chains", "changes")
        key = item.symbol.id if item.symbol and not is_aside else item.path or item.text
        if key not in listed:
            listed.add(key)
            yield item


def _with_remarks(lists: dict[str, list[Item]], remarks_on: Remarker) -> dict[str, list[Item]]:
    return {
        name: [
            item._replace(remarks=remarks_on(item.symbol))
            if item.symbol and name not in ("start", "chains", "changes")
            else item
            for item in items
        ]
        for name, items in lists.items()
    }


def _blast(radius: BlastRadius) -> Iterator[Item]:
    text = (
        f"{counted(radius.direct_callers, 'direct caller')} in {counted(radius.direct_files, 'file')}. "
        f"Within two calls: {counted(radius.callers, 'caller')} in {counted(radius.files, 'file')}, "
        f"and {counted(radius.tests, 'test')} in {counted(radius.test_files, 'file')}."
    )
    guesses = (
        f" {radius.guessed_callers:,} more may call it, going by name." if radius.guessed_callers else ""
    )
    yield Item("blast", text + guesses)
