"""Secrets that are known by their own shape, or by their place in a URL or a command."""

import re
from collections.abc import Iterator

from sg_ide.masking.basics import Span

_ARGUMENT = r"""(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|(?!-)([^\s"'`;|\\)]{1,200}))"""
_SAME_COMMAND = r"(?:[^\n|;&]|(?<=\\)\n|(?<=\\\r)\n){0,200}?"
_LOGINS = r"(?:docker|podman|az|oc|cf|registry) login|\bmongo(?:sh|dump|restore)?(?= -| \w{1,40} -)"

# The last group that matches is the secret. These stand for themselves.
_TOKENS = {
    "aws": r"\b((?:AKIA|ASIA)[0-9A-Z]{16})\b",
    "github": r"\b(gh[pousr]_[A-Za-z0-9]{20,4000})",
    "forge": r"\b((?:github_pat_|glpat-|pypi-AgE)[\w-]{20,4000})",
    "registry": r"\b((?:npm|hf)_[A-Za-z0-9]{30,4000})",
    "model": r"(?<![\w-])(sk-(?=[\w-]{0,200}?[\dA-Z])[\w-]{20,4000})",
    "stripe": r"\b((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,4000})",
    "slack": r"\b(xox[abeprs]-[A-Za-z0-9-]{10,4000})",
    "webhook": r"hooks\.slack\.com/services/([\w/]{20,4000})",
    "google": r"\b(AIza[\w-]{30,4000})",
    "jwt": r"(?<![\w-])(eyJ[\w-]{8,4000}+\.eyJ[\w-]{8,16000}+\.[\w-]{8,4000})",
    "bearer": r"(?i:bearer) (?=[\w.~+/=-]{0,200}?\d)(?=[\d.-]{0,200}+[A-Za-z])([\w.~+/=-]{20,16000})",
}
# Here a placeholder may stand instead.
_PLACES = {
    "cookie": r"(?i:cookie: [^\n]{0,200}?(?:sess|sid|auth|jwt)[\w.-]{0,20}=)([\w.%+/=:-]{12,4000})",
    "url": r"""://[^\s:/?#'"]{0,100}+:(?!\d{1,5}[?#,;])([^\s/'"`]{3,200})@(?=[\w\[${%<])""",
    "oracle": r"""jdbc:oracle:\w{1,10}:\w{1,100}/([^\s@'"]{3,200})@""",
    "go mysql": r"""\w:([^\s:'"`]{3,200})@tcp\(""",
    "sql": (
        r"""(?:(?i:identified (?:with \w{1,40} )?by (?:password )?)\\?(?=['"])"""
        rf"|IDENTIFIED BY (?!PASSWORD|RANDOM)){_ARGUMENT}"
    ),
    "mysql": rf"""\b(?:mysql|mariadb)(?:-?dump|admin)?["',]{{0,2}}(?= ){_SAME_COMMAND}[ "']-p{_ARGUMENT}""",
    "client": (
        rf"(?:(?:{_LOGINS}){_SAME_COMMAND} -p (?!\d{{1,5}}:)|sshpass -p ?"
        rf"|sqlcmd{_SAME_COMMAND} -P ?|redis-cli{_SAME_COMMAND} -a ){_ARGUMENT}"
    ),
    "curl": rf"""curl(?= ){_SAME_COMMAND} (?:-u|--user)[ =]?[^\s:]{{1,100}}:([^\s"'`\\]{{3,200}})""",
    "chpasswd": r"""\w:([^\s"']{3,200})["']? ?\| ?(?:sudo )?chpasswd""",
    "pair": (
        r"(?:auth=|[bB]asicAuth|Credential|getConnection)\((?:[^,()\n]{1,200}, ?){1,2}"
        r"""["'](?=[^"'\n]{0,200}?\d)([^\s"']{6,200})["']\)"""
    ),
}
SHAPES = {
    **_TOKENS,
    **_PLACES,
    "private key": r"(?s)PRIVATE KEY(?: BLOCK)?-----(.{40,10000}?)(?=-----|\Z)",
}
_KEY_LINE = r"(?<!\\)(?:[A-Za-z0-9+/=]{40,10000}|(?<=\n)[A-Za-z0-9+/=]{4,39}(?=\r?\n-----END))"
# What a line must also hold, for the hints that are common.
_ALSO = {"url": "@", "mysql": " -", "client": " -", "curl": " -", "private key": "-----"}


def shaped_secrets(text: str, lowered: str, hints: list[tuple[str, str]]) -> Iterator[Span]:
    for shape, hint in hints:
        for start, end in _lines_with(lowered, hint):
            if _ALSO.get(shape, "") not in text[start:end]:
                continue
            if shape == "private key":
                yield from _key_lines(text)
                break
            for match in re.compile(SHAPES[shape]).finditer(text, start, end):
                group = match.lastindex or 0
                if shape in _TOKENS or not _stands_in(match[group]):
                    yield match.span(group)


def _lines_with(lowered: str, hint: str) -> Iterator[Span]:
    """Each with the lines that a backslash joins to it."""
    end = 0
    while (at := lowered.find(hint, end)) >= 0:
        end = lowered.find("\n", at) + 1 or len(lowered)
        while end < len(lowered) and lowered.endswith(("\\\n", "\\\r\n"), 0, end):
            end = lowered.find("\n", end) + 1 or len(lowered)
        yield lowered.rfind("\n", 0, at) + 1, end


def _stands_in(value: str) -> bool:
    from sg_ide.masking.values import is_placeholder

    return is_placeholder(value) or value.lower() in ("pass", "password", "passwd", "pwd", "token")


def _key_lines(text: str) -> Iterator[Span]:
    for block in re.finditer(SHAPES["private key"], text):
        if "-----END " in text[max(0, block.start() - 20) : block.start()]:
            continue
        for line in re.compile(_KEY_LINE).finditer(text, block.start(1), block.end(1) + len("-----END")):
            yield line.span()
