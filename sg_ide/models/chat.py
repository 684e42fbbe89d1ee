"""Send one prompt to a tier's model and stream its answer."""

import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from sg_ide.errors import SgError
from sg_ide.models.clients import explained_failures, open_client
from sg_ide.models.endpoints import Endpoint, require_ready
from sg_ide.models.providers import PROVIDERS
from sg_ide.tokens import estimate_tokens

MAX_REPLY_CHARACTERS = 1_000_000
OLLAMA_DEFAULT_CONTEXT = 4096
# Our count of tokens is an estimate, and code often has more.
OLLAMA_SAFE_SHARE = 0.8

_EARLY_STOPS = {
    **dict.fromkeys(("length", "max_tokens"), "The answer was cut off at the limit on output tokens."),
    **dict.fromkeys(("content_filter", "refusal"), "The provider's filter stopped the answer."),
    "model_context_window_exceeded": "The answer was cut off where the model's context was full.",
}

OnText = Callable[[str], None]


class EmptyReplyError(SgError):
    """The model ended its turn without any text."""


class Reply(NamedTuple):
    text: str
    notices: tuple[str, ...]


class _Piece(NamedTuple):
    text: str | None = None
    stop_reason: str | None = None


class Chat:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = require_ready(endpoint)
        self._client = open_client(endpoint)

    def send(self, instructions: str, prompt: str, on_text: OnText = lambda text: None) -> Reply:
        """Every prompt is masked here, whatever its source."""
        endpoint = self.endpoint
        stream = _STREAMS[PROVIDERS[endpoint.provider].protocol]
        parts, length, stop_reason = [], 0, ""
        with explained_failures(endpoint):
            for piece in stream(self._client, endpoint, instructions, _encodable(endpoint.masked(prompt))):
                stop_reason = str(piece.stop_reason or stop_reason)
                text = _encodable(piece.text or "")
                length += len(text)
                if length > MAX_REPLY_CHARACTERS:
                    raise SgError(f"The answer passed the limit of {MAX_REPLY_CHARACTERS:,} characters.")
                parts.append(text)
                on_text(text)
        answer = "".join(parts).strip()
        notices: tuple[str, ...] = (_EARLY_STOPS[stop_reason],) if stop_reason in _EARLY_STOPS else ()
        if not answer:
            cause = notices[0] if notices else "Try again, or check the address and the model."
            raise EmptyReplyError(f"{endpoint.label} sent an empty reply. {cause}")
        if not stop_reason:
            raise SgError(f"{endpoint.url} broke off before the end of its answer.", "Try again.")
        if endpoint.provider == "ollama":
            notices += _ollama_notices(estimate_tokens(instructions + _encodable(prompt) + answer))
        return Reply(endpoint.masked(answer), notices)


def _ollama_notices(tokens: int) -> tuple[str, ...]:
    """Ollama drops what does not fit without a word, and a request to this API cannot ask for more room."""
    setting = os.environ.get("OLLAMA_CONTEXT_LENGTH", "").strip()
    context = int(setting) if setting.isdecimal() else OLLAMA_DEFAULT_CONTEXT
    if tokens <= context * OLLAMA_SAFE_SHARE:
        return ()
    return (
        f"The prompt and the answer have about {tokens:,} tokens, and Ollama may have kept only {context:,}. "
        "Raise OLLAMA_CONTEXT_LENGTH, for its server and here, or lower --budget.",
    )


def _encodable(text: str) -> str:
    """Arguments in a legacy encoding, and JSON escapes, can bring half of a surrogate pair."""
    return text.encode(errors="replace").decode()


def _anthropic_stream(client: Any, endpoint: Endpoint, instructions: str, prompt: str) -> Iterator[_Piece]:
    with client.messages.create(
        model=endpoint.model,
        max_tokens=endpoint.max_tokens,
        system=instructions,
        messages=[{"role": "user", "content": prompt}],
        stream=True,
    ) as events:
        for event in events:
            if event.type == "content_block_delta" and event.delta.type == "text_delta":
                yield _Piece(text=event.delta.text)
            elif event.type == "message_delta":
                yield _Piece(stop_reason=event.delta.stop_reason)


def _openai_stream(client: Any, endpoint: Endpoint, instructions: str, prompt: str) -> Iterator[_Piece]:
    # No output limit is sent: compatible servers disagree on its name, and none requires it.
    with client.chat.completions.create(
        model=endpoint.model,
        messages=[{"role": "system", "content": instructions}, {"role": "user", "content": prompt}],
        stream=True,
    ) as chunks:
        for chunk in chunks:
            for choice in chunk.choices or ():
                yield _Piece(choice.delta.content if choice.delta else None, choice.finish_reason)


_STREAMS = {"anthropic": _anthropic_stream, "openai": _openai_stream}
