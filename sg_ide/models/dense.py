"""Embed the source symbols, and find those nearest in meaning to a query."""

import sqlite3
from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from sg_ide.errors import SgError
from sg_ide.index.store import Index, Symbol
from sg_ide.models.embedders import Embedder
from sg_ide.models.local_model import Vectors
from sg_ide.retrieval.inventory import source_symbols
from sg_ide.retrieval.model_cache import VECTORS, delete_vectors, read_vectors
from sg_ide.retrieval.results import Hit

BATCH_SIZE = 32
MAX_TEXT_CHARACTERS = 2_000
MAX_SYMBOLS_EMBEDDED_IN_SEARCH = 64
MIN_SIMILARITY = 0.2

# Part of each hash, so that a change to `_text_of` retires the old vectors.
_TEXT_VERSION = 1
_STORED_TYPE = np.dtype("<f2")


class Warmed(NamedTuple):
    symbols: int
    cached: int
    embedded: int


class Nearest(NamedTuple):
    hits: list[Hit]
    missing: int
    """Symbols that have no vector, and so could not be found."""


def warm(index: Index, embedder: Embedder, progress: Callable[[int, int], None]) -> Warmed:
    """Each batch is saved as it is done, so the next run resumes an interrupted one."""
    digests = _source_digests(index)
    with VECTORS.opened(index.root) as db:
        stored = read_vectors(db, embedder.identity)
        missing = {symbol_id: digest for symbol_id, digest in digests.items() if digest not in stored}
        embedded = _fill(index, db, embedder, missing, progress)
        # Other branches' vectors are worth keeping until they outnumber this one's.
        unused = stored.keys() - digests.values()
        if len(unused) > len(digests):
            delete_vectors(db, embedder.identity, unused)
    return Warmed(len(digests), len(digests) - len(missing), embedded)


def nearest(index: Index, embedder: Embedder, query: str, limit: int) -> Nearest:
    digests = _source_digests(index)
    if not digests:
        return Nearest([], 0)
    with VECTORS.opened(index.root) as db:
        stored = read_vectors(db, embedder.identity)
        missing = {symbol_id: digest for symbol_id, digest in digests.items() if digest not in stored}
        # A search never sends code to a server. With a local model it keeps up with edits.
        if embedder.is_local and 0 < len(missing) <= MAX_SYMBOLS_EMBEDDED_IN_SEARCH:
            _fill(index, db, embedder, missing, lambda done, total: None)
            stored = read_vectors(db, embedder.identity)
    vectors = {symbol_id: stored[digest] for symbol_id, digest in digests.items() if digest in stored}
    # Fusing a small part of the code would favour whatever happened to be embedded first.
    if 2 * len(vectors) < len(digests):
        raise SgError(
            f"Only {len(vectors):,} of {len(digests):,} symbols are embedded.", "Run `sg-ide warm`."
        )
    text = query.strip()[:MAX_TEXT_CHARACTERS].encode(errors="replace").decode()
    similarity = _similarity(list(vectors.values()), _unit_length(embedder.embed([text]))[0])
    ids = list(vectors)
    order = np.argsort(-similarity, kind="stable")[:limit]
    scores = {ids[row]: float(similarity[row]) for row in order if similarity[row] >= MIN_SIMILARITY}
    hits = [Hit(symbol, scores[symbol.id], ("close in meaning",)) for symbol in index.symbols(scores)]
    return Nearest(hits, len(digests) - len(vectors))


def _source_digests(index: Index) -> dict[int, str]:
    """For each symbol, a hash of all that its text is made from."""
    return {
        symbol_id: blake2b(f"{_TEXT_VERSION} {path} {name} {code}".encode(), digest_size=12).hexdigest()
        for symbol_id, path, name, code in source_symbols(index)
    }


def _fill(
    index: Index,
    db: sqlite3.Connection,
    embedder: Embedder,
    digests: dict[int, str],
    progress: Callable[[int, int], None],
) -> int:
    ids, embedded = list(digests), 0
    for start in range(0, len(ids), BATCH_SIZE):
        progress(start, len(ids))
        symbols = index.symbols(ids[start : start + BATCH_SIZE])
        texts = {symbol.id: text for symbol in symbols if (text := _text_of(index, symbol))}
        if not texts:
            continue
        vectors = _unit_length(embedder.embed(list(texts.values()))).astype(_STORED_TYPE)
        rows = [(embedder.identity, digests[i], v.tobytes()) for i, v in zip(texts, vectors, strict=True)]
        VECTORS.save(db, rows)
        embedded += len(rows)
    return embedded


def _text_of(index: Index, symbol: Symbol) -> str | None:
    """None if the file has changed since it was indexed."""
    lines = index.lines(symbol.path)
    if lines is None:
        return None
    body = "\n".join(line.strip() for line in lines[symbol.start_line - 1 : symbol.end_line])
    return f"{symbol.path} {symbol.qualified}\n{body}"[:MAX_TEXT_CHARACTERS]


def _unit_length(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def _similarity(stored: Sequence[bytes], query: Vectors) -> Vectors:
    if any(len(vector) != len(query) * _STORED_TYPE.itemsize for vector in stored):
        raise SgError(
            "The cached vectors do not fit this model.",
            f"Delete .sg/local/{VECTORS.name}.db and warm again.",
        )
    matrix = np.frombuffer(b"".join(stored), _STORED_TYPE).reshape(len(stored), len(query))
    return np.nan_to_num(matrix.astype(np.float32), posinf=0, neginf=0) @ query
