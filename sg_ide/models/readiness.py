"""Whether the optional models could be used now. No server is asked and no model is loaded."""

from collections.abc import Mapping
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.models.endpoints import Endpoint, endpoint_for, missing_steps
from sg_ide.models.providers import EMBEDDINGS, TIERS
from sg_ide.models.user_config import load_settings


class Readiness(NamedTuple):
    name: str
    is_ready: bool
    detail: str


def readiness(environ: Mapping[str, str]) -> list[Readiness]:
    """A row for each tier and one for embeddings. Tiers that say the same share the row `models`."""
    try:
        settings = load_settings(environ)
        *tiers, embeddings = (_row(endpoint_for(use, settings, environ)) for use in (*TIERS, EMBEDDINGS))
    except SgError as error:
        return [Readiness("model settings", False, str(error))]
    if len({row.detail for row in tiers}) == 1:
        tiers = [tiers[0]._replace(name="models")]
    return [*tiers, embeddings]


def _row(endpoint: Endpoint) -> Readiness:
    steps = missing_steps(endpoint)
    detail = " ".join([f"{endpoint.label}.", *steps]) if steps else endpoint.label
    return Readiness(endpoint.use, not steps, detail)
