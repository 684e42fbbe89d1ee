"""How surely a shelf holds what a prompt is about, from 0 to 1."""

from sg_ide.retrieval.evidence import Evidence
from sg_ide.retrieval.query import AS_CODE

NO_MATCH = 0.3
WEAK_MATCH = 0.5
# A long prompt cannot be found whole; this much BM25 score in one symbol is as good.
SURE_TEXT_SCORE = 40.0


def confidence_of(evidence: Evidence) -> float:
    """The strongest of: its words in one symbol, a name spelled as code, a file named, a frame, a quote."""
    matches = evidence.symbol_matches
    signs = [
        *matches.coverage.values(),
        *(score / SURE_TEXT_SCORE for score in matches.scores.values()),
        *(named.strength**0.5 for named in evidence.named_symbols if named.name.spelling == AS_CODE),
        *(file.strength**0.5 for file in evidence.named_files),
        *evidence.quotes.values(),
    ]
    return min(1.0, max(signs, default=0.0))
