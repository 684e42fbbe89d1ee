"""Signals that choose the file. Each gives candidates a value from 0 to about 1."""

import math
from collections import defaultdict
from collections.abc import Callable

from sg_ide.index.terms import terms_of
from sg_ide.retrieval.evidence import Evidence
from sg_ide.retrieval.scores import Scores, best_per_file, relative, strongest

# Near 0 only a file's best symbol counts; higher, its runners-up add to it.
SOFTNESS = 0.08
SYMBOLS_SUMMED = 20


def file_text(evidence: Evidence) -> Scores:
    return relative(evidence.lexicon.file_scores)


def best_symbols(evidence: Evidence) -> Scores:
    scores = evidence.text_scores
    return {
        file: SOFTNESS * math.log1p(sum(math.expm1(scores[s] / SOFTNESS) for s in own[:SYMBOLS_SUMMED]))
        for file, own in evidence.matches_by_file.items()
    }


def headline_in_text(evidence: Evidence) -> Scores:
    return _headline_shares(evidence, evidence.lexicon.files_with)


def headline_in_names(evidence: Evidence) -> Scores:
    return _headline_shares(evidence, evidence.lexicon.files_defining)


def file_name(evidence: Evidence) -> Scores:
    return evidence.stems_in_headline


def folder_in_headline(evidence: Evidence) -> Scores:
    share = evidence.lexicon.headline_share
    return relative(
        {
            file.id: sum(map(share, dict.fromkeys(terms_of(file.path.rpartition("/")[0]))))
            for file in evidence.files.values()
        }
    )


def path_in_body(evidence: Evidence) -> Scores:
    body = evidence.query.body_terms.keys()
    paths = {file.id: set(terms_of(file.path.rpartition(".")[0])) for file in evidence.files.values()}
    return {file: len(terms & body) / len(terms) for file, terms in paths.items() if terms}


def path_named(evidence: Evidence) -> Scores:
    return strongest(
        (file.id, file.strength)
        for file in evidence.named_files
        if not file.mention.is_module and not file.mention.line
    )


def defines_headline_name(evidence: Evidence) -> Scores:
    return best_per_file(evidence.named_in_headline)


def defines_qualified_name(evidence: Evidence) -> Scores:
    return best_per_file(evidence.qualified)


def defines_sole_subject(evidence: Evidence) -> Scores:
    return best_per_file(evidence.sole_subjects)


def file_on_trace(evidence: Evidence) -> Scores:
    return best_per_file(evidence.frames)


def file_quoted(evidence: Evidence) -> Scores:
    return {file: math.tanh(count) for file, count in best_per_file(evidence.quotes).items()}


def file_called(evidence: Evidence) -> Scores:
    return best_per_file(evidence.called)


def file_imported(evidence: Evidence) -> Scores:
    return evidence.imported


def branching(evidence: Evidence) -> Scores:
    """Changes go to logic more often than to declarations and data."""
    return {
        file: min(1.0, 20 * share) for file, share in evidence.lexicon.branch_shares(evidence.files).items()
    }


def file_size(evidence: Evidence) -> Scores:
    return {file.id: math.log(10 + min(file.line_count, 3000)) / 8 for file in evidence.files.values()}


def unparsed(evidence: Evidence) -> Scores:
    return {file.id: 1.0 for file in evidence.files.values() if file.language == "code"}


def focus(evidence: Evidence) -> Scores:
    return {file.id: 1.0 for file in evidence.files.values() if file.path in evidence.focus}


def _headline_shares(evidence: Evidence, holders: Callable[[str], set[int]]) -> Scores:
    scores: Scores = defaultdict(float)
    for term in evidence.lexicon.weights:
        if share := evidence.lexicon.headline_share(term):
            for file in holders(term).intersection(evidence.files):
                scores[file] += share
    return relative(scores)


FILE_SIGNALS: dict[Callable[[Evidence], Scores], str] = {
    file_text: "",
    best_symbols: "",
    headline_in_text: "",
    headline_in_names: "",
    file_name: "its file is named",
    folder_in_headline: "",
    path_in_body: "",
    path_named: "its file is named",
    defines_headline_name: "",
    defines_qualified_name: "",
    defines_sole_subject: "",
    file_on_trace: "",
    file_quoted: "",
    file_called: "",
    file_imported: "imported by a close match",
    branching: "",
    file_size: "",
    unparsed: "",
    focus: "its file is in use in this conversation",
}
"""Each with the reason that a result gives for it, if the reason would tell a reader anything."""
