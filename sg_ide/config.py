"""Read `.sg/config.toml`. `schemas/config.schema.json` describes it."""

from typing import Any

from sg_ide.errors import SgError
from sg_ide.repo import read_document

CONFIG_PATH = ".sg/config.toml"
FORMAT_VERSION = 1

Config = dict[str, Any]


def read_config(root: str) -> Config:
    """The settings as written, unchecked: validation takes longer than the hook has."""
    text = read_document(root, CONFIG_PATH)
    if text is None:
        return {}
    import tomllib

    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SgError(f"{CONFIG_PATH} is not valid TOML: {error}") from error


def setting(config: Config, section: str, key: str, default: Any) -> Any:
    """One value, or `default` where it is missing or has another type."""
    table = config.get(section)
    value = table.get(key) if isinstance(table, dict) else None
    return value if type(value) is type(default) else default
