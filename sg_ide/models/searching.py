"""Search with whatever the user has added to it: embeddings, stored summaries, or nothing."""

import os
from collections.abc import Collection

from sg_ide.errors import SgError
from sg_ide.index.store import Index
from sg_ide.models.endpoints import endpoint_for, require_ready
from sg_ide.models.fusion import fuse
from sg_ide.models.providers import EMBEDDINGS
from sg_ide.models.summaries import match_summaries, stored_summaries
from sg_ide.models.user_config import load_settings
from sg_ide.plurals import counted
from sg_ide.retrieval.results import Hit, Results
from sg_ide.retrieval.search import Searcher, search

FUSED_DEPTH = 50
DENSE_WEIGHT = 0.3
# Under 1, so that a summary alone never displaces the best match in the code itself.
SUMMARY_WEIGHT = 0.9


def configured_searcher(root: str) -> Searcher:
    """`search`, with this user's additions. One that fails is left out, and `Results.notices` says so."""

    def searcher(
        index: Index,
        query: str,
        limit: int = 10,
        roles: Collection[str] | None = None,
        focus: Collection[str] = (),
    ) -> Results:
        notices: list[str] = []
        summaries = _summaries(root, notices)
        described = match_summaries(index, summaries, query, roles)[:FUSED_DEPTH]
        similar = _similar(index, query, notices) if not roles or "source" in roles else []
        is_fused = bool(described or similar)
        results = search(index, query, max(limit, FUSED_DEPTH) if is_fused else limit, roles, focus)
        if is_fused:
            by_summary = [Hit(match.symbol, match.coverage, ("its summary matches",)) for match in described]
            rankings = (results.hits, 1.0), (similar, DENSE_WEIGHT), (by_summary, SUMMARY_WEIGHT)
            results = results._replace(hits=fuse(rankings)[:limit])
        if described:
            results = results._replace(confidence=max(results.confidence, described[0].coverage), weak=False)
        return results._replace(notices=(*results.notices, *notices)) if notices else results

    return searcher


def _summaries(root: str, notices: list[str]) -> dict[str, str]:
    try:
        return stored_summaries(root)
    except (SgError, OSError) as error:
        notices.append(f"Searched without summaries. {error}")
        return {}


def _similar(index: Index, query: str, notices: list[str]) -> list[Hit]:
    try:
        endpoint = endpoint_for(EMBEDDINGS, load_settings(os.environ), os.environ)
        if not endpoint.provider or not query.strip():
            return []
        require_ready(endpoint)
        from sg_ide.models.dense import nearest
        from sg_ide.models.embedders import embedder_for_search

        found = nearest(index, embedder_for_search(endpoint), query, FUSED_DEPTH)
    except (SgError, OSError) as error:
        notices.append(f"Ranked without embeddings. {error}")
        return []
    if found.missing:
        notices.append(f"No embedding yet for {counted(found.missing, 'symbol')}. Run `sg-ide warm`.")
    return found.hits
