"""Read and search the stored summaries. One is found by its code's hash, so an edit retires it."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.index.store import Index, Symbol
from sg_ide.index.terms import terms_of
from sg_ide.masking import mask_secrets
from sg_ide.retrieval.inventory import symbols_with_digests
from sg_ide.retrieval.model_cache import SUMMARIES, newest_summaries

MAX_SUMMARY_CHARACTERS = 200
MAX_SUMMARIES = 20_000
MAX_QUERY_CHARACTERS = 2_000
MIN_COVERAGE = 0.6


class SummaryMatch(NamedTuple):
    symbol: Symbol
    coverage: float
    """The share of the query's terms that the summary and the name hold between them."""


def stored_summaries(root: str) -> dict[str, str]:
    """Summaries by `Symbol.digest`; the newest, if there are more than the limit."""
    if not SUMMARIES.exists(root):
        return {}
    with SUMMARIES.opened(root) as db:
        rows = newest_summaries(db, MAX_SUMMARY_CHARACTERS, MAX_SUMMARIES)
        return {digest: one_line(summary) for digest, summary in rows}


def summary_reader(root: str) -> Callable[[Symbol], str | None]:
    """A cache that cannot be read gives none. The search reports it."""
    try:
        summaries = stored_summaries(root)
    except (SgError, OSError):
        summaries = {}
    return lambda symbol: summaries.get(symbol.digest)


def one_line(text: str) -> str:
    """The first line of prose in `text`, fit to be shown beside a result."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    first = next((line for line in lines if line and not line.startswith("```")), "")
    line = mask_secrets(first if first.isprintable() else "".join(filter(str.isprintable, first)))
    return line if len(line) <= MAX_SUMMARY_CHARACTERS else f"{line[: MAX_SUMMARY_CHARACTERS - 1]}…"


def match_summaries(
    index: Index, summaries: dict[str, str], query: str, roles: Collection[str] | None
) -> list[SummaryMatch]:
    """The symbols whose summary holds most of the query, best first."""
    wanted = set(terms_of(query[:MAX_QUERY_CHARACTERS]))
    found = {digest: shared for digest, text in summaries.items() if (shared := wanted & {*terms_of(text)})}
    if not found:
        return []
    matches = []
    for symbol in symbols_with_digests(index, found):
        coverage = len(found[symbol.digest] | wanted.intersection(terms_of(symbol.qualified))) / len(wanted)
        if coverage >= MIN_COVERAGE and (not roles or symbol.role in roles):
            matches.append(SummaryMatch(symbol, coverage))
    return sorted(matches, key=lambda match: (-match.coverage, match.symbol.location))
