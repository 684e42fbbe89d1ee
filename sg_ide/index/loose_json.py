"""JSON as editors and TypeScript read it: with comments and trailing commas."""

import json
import re

_COMMENT = r'(?s)("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)'
_TRAILING_COMMA = r'("(?:[^"\\\n]|\\.)*+"?)|,(?=\s*+[\]}])'


def parse_loose_json(text: str) -> object:
    """None for a file with nothing in it. Raises `ValueError` or `RecursionError`."""
    try:
        return json.loads(text)
    except ValueError:
        plain = re.sub(_TRAILING_COMMA, r"\1", re.sub(_COMMENT, r"\1", text))
    return json.loads(plain) if plain.strip() else None
