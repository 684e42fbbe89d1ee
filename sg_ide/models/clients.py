"""The providers' own client libraries, which do the retrying, and their failures as messages."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sg_ide.errors import SgError
from sg_ide.models.endpoints import Endpoint
from sg_ide.models.providers import PROVIDERS

RETRIES = 2
MAX_DETAIL_CHARACTERS = 300

# Given no key at all, the libraries would look for one that was meant for another server.
_NO_KEY = "none"


def open_client(endpoint: Endpoint, retries: int = RETRIES) -> Any:
    library = _library(endpoint)
    client_class = library.Anthropic if library.__name__ == "anthropic" else library.OpenAI
    return client_class(
        base_url=endpoint.url,
        api_key=endpoint.key.text or _NO_KEY,
        timeout=endpoint.timeout,
        max_retries=retries,
        # A redirect would take the code to a server that the user did not name.
        http_client=library.DefaultHttpxClient(follow_redirects=False),
    )


@contextmanager
def explained_failures(endpoint: Endpoint) -> Iterator[None]:
    """Turn what a request, or reading its reply, raises into an `SgError` that holds no key."""
    import httpx2

    library = _library(endpoint)
    try:
        yield
    except (library.APITimeoutError, httpx2.TimeoutException):
        message = f"did not answer within {endpoint.timeout:g} s. Try again later, or raise `timeout`."
    except (library.APIConnectionError, httpx2.TransportError) as error:
        cause = _short(endpoint, error.__cause__ or error)
        message = f"could not be reached, or the connection broke ({cause}). Check the server and `url`."
    except library.APIError as error:
        message = _refusal(endpoint, getattr(error, "status_code", 200), error.body or error.message)
    except (ValueError, AttributeError, TypeError, httpx2.DecodingError):
        # The libraries pass a reply of the wrong shape on unchecked.
        message = f"sent a reply that is not in the {library.__name__} format. Check `provider` and `url`."
    else:
        return
    raise SgError(f"{endpoint.url} {message}")


def _library(endpoint: Endpoint) -> Any:
    return importlib.import_module(PROVIDERS[endpoint.provider].protocol)


def _refusal(endpoint: Endpoint, status: int, body: object) -> str:
    for field in ("error", "message"):
        body = body.get(field, body) if isinstance(body, dict) else body
    detail = _short(endpoint, body)
    if status == 200:
        return f"failed in the middle of its reply: {detail}. Try again."
    return f"answered {status}: {detail}. {_advice(endpoint, status)}"


def _advice(endpoint: Endpoint, status: int) -> str:
    if status in (401, 403):
        if endpoint.key_variable:
            return f"Check the key in {endpoint.key_variable}."
        return "It wants a key: export one, and name its variable with `sg-ide config set key_variable NAME`."
    if status == 429:
        return "The rate limit or the quota is used up. Try again later."
    if status >= 500:
        return "The server is overloaded or failing. Try again later."
    if status < 400:
        return "Redirects are not followed: set `url` to the final address."
    return f"Check the address, the model ({endpoint.model}) and the size of the request."


def _short(endpoint: Endpoint, detail: object) -> str:
    """A server's words on one line. Servers quote a wrong key back."""
    line = " ".join(endpoint.masked(str(detail)).split())[:MAX_DETAIL_CHARACTERS]
    return "".join(filter(str.isprintable, line)).rstrip(".")
