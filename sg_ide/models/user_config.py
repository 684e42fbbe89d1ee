"""The user's model settings, from their own file and environment. A repository has no say in them."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict
from urllib.parse import urlsplit

import platformdirs

from sg_ide.errors import SgError
from sg_ide.masking import mask_secrets
from sg_ide.models.providers import CHAT_PROVIDERS, EMBEDDING_PROVIDERS, EMBEDDINGS, TIERS

MAX_FILE_BYTES = 64_000
MAX_VALUE_CHARACTERS = 500
OFF = "off"

_FIELDS = ("provider", "model", "url", "key_variable")
_NUMBER_LIMITS = {"timeout": 3_600, "max_tokens": 1_000_000}
NAMES = (*_FIELDS, *_NUMBER_LIMITS, *(f"{use}.{field}" for use in (*TIERS, EMBEDDINGS) for field in _FIELDS))

_KEYS_STAY_OUT = "Keys are never stored: export the key, and name its variable with `key_variable`."


class Setting(TypedDict):
    value: str
    source: str
    """`file`, or the environment variable's name."""


ModelSettings = dict[str, Setting]


def settings_path() -> Path:
    return platformdirs.user_config_path("sg-ide", appauthor=False) / "config.toml"


def variable_of(name: str) -> str:
    return f"SG_IDE_{name.upper().replace('.', '_')}"


def load_settings(environ: Mapping[str, str]) -> ModelSettings:
    """Checked values by dotted name. The environment overrides the file."""
    path = settings_path()
    settings = {name: Setting(value=value, source="file") for name, value in _file_values(path).items()}
    for name in NAMES:
        variable = variable_of(name)
        if environ.get(variable, "").strip():
            try:
                settings[name] = Setting(value=checked_value(name, environ[variable]), source=variable)
            except SgError as error:
                raise SgError(f"{variable}: {error}") from None
    return settings


def read_settings_text(path: Path) -> str:
    """The file as written, BOM and line ends included."""
    if not path.is_file():
        return ""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise SgError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError as error:
        raise SgError(f"{path} is not UTF-8 text (byte {error.start}).", "Save it as UTF-8.") from None


def parse_settings(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise SgError(f"{path} is not valid TOML: {error}") from None


def folded(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def checked_name(written: str) -> str:
    name = folded(written)
    if name in NAMES:
        return name
    if name.endswith(("key", "token")):
        raise SgError(_KEYS_STAY_OUT)
    close = difflib.get_close_matches(name[:80], NAMES, n=1, cutoff=0.4)
    hint = f"Did you mean `{close[0]}`?" if close else "`sg-ide config --help` lists the settings."
    raise SgError(f"There is no setting {mask_secrets(written)[:80]!r}. {hint}")


def checked_value(name: str, written: str) -> str:
    """The value in its plain form. No message repeats it, since it may be a key in the wrong place."""
    value = written.strip()
    field = name.rpartition(".")[2]
    if not value or len(value) > MAX_VALUE_CHARACTERS or not value.isprintable():
        raise SgError(f"`{name}` takes one line of 1 to {MAX_VALUE_CHARACTERS} characters.")
    if mask_secrets(value) != value:
        raise SgError(f"The value of `{name}` seems to hold a key. {_KEYS_STAY_OUT}")
    if field == "provider":
        allowed = (*EMBEDDING_PROVIDERS, OFF) if name.startswith(EMBEDDINGS) else CHAT_PROVIDERS
        if value.lower() not in allowed:
            raise SgError(f"`{name}` takes one of: {', '.join(allowed)}.")
        return value.lower()
    if field == "url":
        return checked_url(f"`{name}`", value)
    if field == "key_variable" and not re.fullmatch(r"[A-Z_][A-Z0-9_]{0,79}", value):
        raise SgError(f"`{name}` takes a variable's name in capitals, such as MY_API_KEY, and not the key.")
    if field in _NUMBER_LIMITS and not (value.isdecimal() and 1 <= int(value) <= _NUMBER_LIMITS[field]):
        raise SgError(f"`{name}` takes a whole number from 1 to {_NUMBER_LIMITS[field]:,}.")
    return value


def checked_url(label: str, url: str) -> str:
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or " " in url:
        raise SgError(f"{label} takes an address such as http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise SgError(f"{label} cannot hold a user, a password or a query. {_KEYS_STAY_OUT}")
    return url.rstrip("/")


def _file_values(path: Path) -> dict[str, str]:
    pairs: list[tuple[str, Any]] = []
    for key, value in parse_settings(read_settings_text(path), path).items():
        is_table = isinstance(value, dict)
        pairs += [(f"{key}.{field}", inner) for field, inner in value.items()] if is_table else [(key, value)]
    values: dict[str, str] = {}
    try:
        for written_name, value in pairs:
            name = checked_name(written_name)
            if name in values:
                raise SgError(f"`{name}` is set twice.")
            if type(value) not in (str, int):
                raise SgError(f"`{name}` takes {'a whole number' if name in _NUMBER_LIMITS else 'text'}.")
            values[name] = checked_value(name, str(value))
    except SgError as error:
        raise SgError(f"{path}: {error}") from None
    return values
