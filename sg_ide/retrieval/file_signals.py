"""Signals that choose the file. Each gives candidates a value from 0 to about 1."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable

from sg_ide.index.terms import terms_of
from sg_ide.retrieval.evidence import Evidence
from sg_ide.retrieval.scores import Scores, best_per_file, relative, strongest

# Near 0 only a file's best symbol counts; higher, its runners-up add to it.
SOFTNESS = 0.08
SYMBOLS_SUMMED = 20
# Files whose logarithm of a chance is this far below the best are all alike.
LIKELIHOOD_RANGE = 15
MIN_SHORT_FORM = 4
# In commits.
HALF_WORTH_AGE = 20


def file_text(evidence: Evidence) -> Scores:
    return relative(evidence.lexicon.file_scores)


def best_symbols(evidence: Evidence) -> Scores:
    scores = evidence.text_scores
    return {
        file: SOFTNESS * math.log1p(sum(math.expm1(scores[s] / SOFTNESS) for s in own[:SYMBOLS_SUMMED]))
        for file, own in evidence.matches_by_file.items()
    }


def headline_in_names(evidence: Evidence) -> Scores:
    scores: Scores = defaultdict(float)
    for term in evidence.lexicon.weights:
        if share := evidence.lexicon.headline_share(term):
            for file in evidence.lexicon.files_defining(term).intersection(evidence.files):
                scores[file] += share
    return relative(scores)


def headline_in_symbol(evidence: Evidence) -> Scores:
    """Words that meet in one symbol say more than the same words spread over a file."""
    return best_per_file(evidence.symbol_matches.coverage)


def headline_likelihood(evidence: Evidence) -> Scores:
    """Unlike BM25, it counts a missing word against a file, and a word's every repeat for it."""
    scores = evidence.lexicon.headline_likelihoods(evidence.files)
    best = max(scores.values(), default=0.0)
    return {file: max(0.0, 1 + (score - best) / LIKELIHOOD_RANGE) for file, score in scores.items()}


def file_name(evidence: Evidence) -> Scores:
    return evidence.stems_in_headline


def name_unsaid(evidence: Evidence) -> Scores:
    """A prompt about the cart means `cart.ts` sooner than `cart-export-dialog.ts`."""
    said = {*terms_of(evidence.query.headline), *evidence.query.body_terms}
    return {file: min(len(terms - said), 3) / 3 for file, terms in evidence.name_terms.items()}


def scope_in_path(evidence: Evidence) -> Scores:
    files = evidence.files.values() if evidence.scope else ()
    return {file.id: _share_among(evidence.scope, terms_of(file.path.rpartition(".")[0])) for file in files}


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


def changed_lately(evidence: Evidence) -> Scores:
    """Work returns to where it has been."""
    worths = (1 / (1 + age / HALF_WORTH_AGE) for age in range(len(evidence.index.commits)))
    return {file: value / 2 for file, value in _over_commits(evidence, worths).items()}


def changed_for_such_words(evidence: Evidence) -> Scores:
    """Commit subjects say in people's words what a file is for."""
    terms = set(evidence.query.headline_terms)
    shared = [
        terms.intersection(subject.split()) if paths else () for subject, paths in evidence.index.commits
    ]
    counts = Counter(term for own in shared for term in own)
    worth = {term: evidence.lexicon.rarity(term) / count**0.5 for term, count in counts.items()}
    return _over_commits(evidence, (math.fsum(map(worth.__getitem__, own)) for own in shared))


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


def _share_among(wanted: Collection[str], terms: Collection[str]) -> float:
    """A short form counts, as `auth` does for `authentication`."""
    found = (
        any(
            a == b or (min(len(a), len(b)) >= MIN_SHORT_FORM and (a.startswith(b) or b.startswith(a)))
            for b in terms
        )
        for a in wanted
    )
    return sum(found) / len(wanted)


def _over_commits(evidence: Evidence, worths: Iterable[float]) -> Scores:
    """Sum each commit's worth for the candidates that it changed. A wide commit says less of each."""
    ids = {file.path: file.id for file in evidence.files.values()}
    sums: Scores = defaultdict(float)
    for worth, (_, paths) in zip(worths, evidence.index.commits, strict=True):
        for path in ids.keys() & paths if worth else ():
            sums[ids[path]] += worth / len(paths) ** 0.5
    return {file: math.log1p(total) for file, total in sums.items()}


FILE_SIGNALS: dict[Callable[[Evidence], Scores], str] = {
    file_text: "",
    best_symbols: "",
    headline_in_names: "",
    headline_in_symbol: "",
    headline_likelihood: "",
    file_name: "its file is named",
    name_unsaid: "",
    scope_in_path: "",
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
    changed_lately: "",
    changed_for_such_words: "",
    branching: "",
    file_size: "",
    unparsed: "",
    focus: "its file is in use in this conversation",
}
"""Each with the reason that a result gives for it, if the reason would tell a reader anything."""
