"""Turn texts into vectors, on this machine or through an OpenAI-compatible endpoint."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from sg_ide.errors import SgError
from sg_ide.models.clients import RETRIES, explained_failures, open_client
from sg_ide.models.endpoints import Endpoint
from sg_ide.models.local_model import Vectors, load_model, model_files
from sg_ide.models.providers import LOCAL

SEARCH_TIMEOUT_SECONDS = 5
MAX_DIMENSIONS = 8_192


class Embedder(Protocol):
    identity: str
    """Differs wherever the vectors could."""
    is_local: bool

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row for each text."""


class EndpointEmbedder:
    is_local = False

    def __init__(self, endpoint: Endpoint, retries: int = RETRIES) -> None:
        self.identity = f"{endpoint.url} {endpoint.model}"
        self._endpoint = endpoint
        self._retries = retries

    def embed(self, texts: Sequence[str]) -> Vectors:
        endpoint = self._endpoint
        with explained_failures(endpoint), open_client(endpoint, self._retries) as client:
            reply = client.embeddings.create(
                model=endpoint.model, input=list(map(endpoint.masked, texts)), encoding_format="float"
            )
            # Google leaves out an index of 0.
            rows = sorted(reply.data, key=lambda row: row.index or 0)
            vectors = np.array([row.embedding for row in rows], dtype=np.float32)
        is_whole = vectors.ndim == 2 and len(vectors) == len(texts) and np.isfinite(vectors).all()
        if not is_whole or not 0 < vectors.shape[1] <= MAX_DIMENSIONS:
            raise SgError(f"{endpoint.label} did not send one vector for each text.", "Check the model.")
        return vectors


def embedder_for_warming(endpoint: Endpoint) -> Embedder:
    if endpoint.provider != LOCAL:
        return EndpointEmbedder(endpoint)
    return load_model(model_files(endpoint.model, may_download=True))


def embedder_for_search(endpoint: Endpoint) -> Embedder:
    """Somebody is waiting, so this one downloads nothing, retries nothing and gives up soon."""
    if endpoint.provider != LOCAL:
        hurried = endpoint._replace(timeout=min(endpoint.timeout, SEARCH_TIMEOUT_SECONDS))
        return EndpointEmbedder(hurried, retries=0)
    return load_model(model_files(endpoint.model, may_download=False))
