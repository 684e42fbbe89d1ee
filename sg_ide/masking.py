"""Replace credentials in text, keeping every line where it was."""

import re

MASK = "[masked]"

_SECRET_WORDS = ("secret", "passw", "token", "api_key", "apikey", "api-key", "access_key", "private_key")
_SECRET_NAME = "(?i:" + "|".join(_SECRET_WORDS) + r")[\w-]{0,30}"
_HAS_DIGIT_AND_LETTER = r"(?=[^\s'\"]{0,200}?\d)(?=[^\s'\"]{0,200}?[A-Za-z])"

# Each pattern's first group is the secret. A pattern is compiled and run only on lines that hold one of
# its lower-case hints, which keeps the hook and the indexer fast.
_PATTERNS: tuple[tuple[tuple[str, ...], str], ...] = (
    (("akia", "asia"), r"\b((?:AKIA|ASIA)[0-9A-Z]{16})\b"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"\b(gh[pousr]_[A-Za-z0-9]{20,})"),
    (("github_pat_", "glpat-", "pypi-age"), r"\b((?:github_pat_|glpat-|pypi-AgE)[\w-]{20,})"),
    (("npm_", "hf_"), r"\b((?:npm|hf)_[A-Za-z0-9]{30,})"),
    (("sk-",), r"(?<![\w-])(sk-(?=[\w-]{0,200}?[\dA-Z])[\w-]{20,})"),
    (("k_live_", "k_test_", "whsec_"), r"\b((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})"),
    (("xox",), r"\b(xox[abeprs]-[A-Za-z0-9-]{10,})"),
    (("hooks.slack.com",), r"hooks\.slack\.com/services/([\w/]{20,})"),
    (("aiza",), r"\b(AIza[\w-]{30,})"),
    (("eyj",), r"(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})"),
    (("bearer ",), rf"(?i:bearer) {_HAS_DIGIT_AND_LETTER}([\w.~+/=-]{{20,}})"),
    (("://",), r"://[^\s:/@'\"]{0,100}:([^\s/@'\"${<%][^\s/@'\"]{2,200})@"),
    (
        _SECRET_WORDS,
        rf"{_SECRET_NAME}['\"]?\s{{0,20}}(?:: ?\w{{1,12}} )?(?::=|=>|[:=])\s{{0,20}}['\"]"
        rf"{_HAS_DIGIT_AND_LETTER}([^\s'\"${{<][^\s'\"]{{7,}})['\"]",
    ),
    # Without quotes only a value that cannot be an identifier or an expression counts.
    (
        _SECRET_WORDS,
        rf"{_SECRET_NAME}(?:=|: | is ){_HAS_DIGIT_AND_LETTER}"
        r"(?![a-z][a-z\d]*_[a-z\d_]*(?:\s|$))([\w+/=!@#-]{12,})(?=\s|$)",
    ),
)
_PRIVATE_KEY = r"(?s)PRIVATE KEY(?: BLOCK)?-----(.{40,10000}?)-----END"


def mask_secrets(text: str) -> str:
    if "PRIVATE KEY" in text:
        text = re.sub(_PRIVATE_KEY, _mask_key_lines, text)
    lowered = text.lower()
    candidates = [(hint, pattern) for hints, pattern in _PATTERNS for hint in hints if hint in lowered]
    if not candidates:
        return text
    lines = text.split("\n")
    lowered_lines = lowered.split("\n")
    for hint, pattern in candidates:
        for number in [number for number, line in enumerate(lowered_lines) if hint in line]:
            lines[number] = re.sub(pattern, _mask_group, lines[number])
    return "\n".join(lines)


def _mask_group(match: re.Match[str]) -> str:
    text = match.string
    return text[match.start() : match.start(1)] + MASK + text[match.end(1) : match.end()]


def _mask_key_lines(match: re.Match[str]) -> str:
    return re.sub(r"[A-Za-z0-9+/=]{16,}", MASK, match[0])
