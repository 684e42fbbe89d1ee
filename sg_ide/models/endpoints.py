"""Which server and model each tier uses, and what is still missing before it can be called."""

import importlib.util
from collections.abc import Mapping
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.masking import MASK, mask_secrets
from sg_ide.models.providers import CHAT_PROVIDERS, EMBEDDINGS, LOCAL, PROVIDERS, TIERS
from sg_ide.models.user_config import OFF, ModelSettings, checked_url

DEFAULT_TIMEOUT_SECONDS = 120
DEFAULT_MAX_TOKENS = 16_000

# Local servers take any word as a key, and masking a short one would damage ordinary text.
_MIN_SECRET_LENGTH = 12
_EXTRA_MODULES = {
    "llm": ("anthropic", "openai"),
    "dense": ("huggingface_hub", "numpy", "onnxruntime", "openai", "tokenizers"),
}


class Key:
    """Holds a key so that printing an endpoint, or a traceback's variables, does not show it."""

    def __init__(self, text: str = "") -> None:
        self.text = text


class Endpoint(NamedTuple):
    use: str
    """A tier, or `embeddings`."""
    provider: str = ""
    model: str = ""
    url: str = ""
    key_variable: str = ""
    key: Key = Key()
    timeout: float = DEFAULT_TIMEOUT_SECONDS
    max_tokens: int = DEFAULT_MAX_TOKENS

    @property
    def label(self) -> str:
        return f"{self.model or 'no model'} ({self.url or self.provider})" if self.provider else "not set"

    def masked(self, text: str) -> str:
        """`text` without this key, or anything else that looks like a secret."""
        is_secret = len(self.key.text) >= _MIN_SECRET_LENGTH
        return mask_secrets(text.replace(self.key.text, MASK) if is_secret else text)


def endpoint_for(use: str, settings: ModelSettings, environ: Mapping[str, str]) -> Endpoint:
    values = {name: setting["value"] for name, setting in settings.items()}
    name = values.get(f"{use}.provider") or (values.get("provider") if use in TIERS else None)
    if name is None or name == OFF:
        return Endpoint(use)
    provider = PROVIDERS[name]
    # One provider's address and key are never lent to another.
    shared = values if name == values.get("provider") else {}
    url = values.get(f"{use}.url") or shared.get("url")
    if not url and (gateway := environ.get(provider.url_variable, "").strip()):
        url = checked_url(provider.url_variable, gateway)
    key_variable = values.get(f"{use}.key_variable") or shared.get("key_variable") or provider.key_variable
    if use in TIERS:
        usual_model = shared.get("model") or provider.tier_models[TIERS.index(use)]
    else:
        usual_model = provider.embedding_model
    model = values.get(f"{use}.model") or usual_model
    if name == LOCAL:
        return Endpoint(use, name, model)
    return Endpoint(
        use,
        name,
        model,
        url or provider.url,
        key_variable,
        Key(environ.get(key_variable, "").strip()),
        int(values.get("timeout", DEFAULT_TIMEOUT_SECONDS)),
        int(values.get("max_tokens", DEFAULT_MAX_TOKENS)),
    )


def missing_steps(endpoint: Endpoint) -> list[str]:
    """What the user has yet to install or set. Nothing is imported and no server is asked."""
    extra = "dense" if endpoint.use == EMBEDDINGS else "llm"
    steps = []
    if not all(map(importlib.util.find_spec, _EXTRA_MODULES[extra])):
        steps.append(
            f"Install sg-ide[{extra}]: in its clone, run `pip install '.[{extra}]'`, or the same with "
            "`uv tool install --force` or `pipx install --force`."
        )
    return steps + _missing_settings(endpoint)


def require_ready(endpoint: Endpoint) -> Endpoint:
    if steps := missing_steps(endpoint):
        subject = "Embeddings are" if endpoint.use == EMBEDDINGS else f"The {endpoint.use} tier is"
        raise SgError(" ".join([f"{subject} not set up.", *steps]))
    return endpoint


def _missing_settings(endpoint: Endpoint) -> list[str]:
    use, key = endpoint.use, endpoint.key.text
    if not endpoint.provider and use == EMBEDDINGS:
        return ["Turn them on: `sg-ide config set embeddings.provider local`."]
    if not endpoint.provider:
        return [f"Name a provider: `sg-ide config set provider {'|'.join(CHAT_PROVIDERS)}`."]
    steps = []
    if not endpoint.url and endpoint.provider != LOCAL:
        steps.append(f"Give the server's address: `sg-ide config set {use}.url URL`.")
    if not endpoint.model:
        steps.append(f"Name a model: `sg-ide config set {use}.model NAME`.")
    if endpoint.key_variable and not key:
        steps.append(f"Put your key in the environment variable {endpoint.key_variable}.")
    elif not (key.isascii() and key.isprintable()):
        steps.append(f"Set {endpoint.key_variable} again: it holds a character that no key has.")
    return steps
