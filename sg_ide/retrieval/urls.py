"""URLs in a text, and how well one fits a route's pattern."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sg_ide.records import NamedTuple

VARIABLE = "{}"
"""A segment that the text leaves open, as in `/carts/:id` and `/carts/${id}`."""
MAX_SEGMENTS = 16
MAX_MISSING_PREFIX = 3

_URL = (
    r"(?:\b(?P<method>GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\W{1,4}?|(?<![\w/.~@:*\\<})\]-]))"
    r"(?P<host>https?://[^\s/]{1,200}|localhost(?::\d+)?|\d+(?:\.\d+){3}(?::\d+)?|:\d{2,5}|\$\{?\w+\}?"
    r"|(?:[\w-]{1,60}\.){1,5}(?![jt]s/|py/)[a-z]{2,6}(?::\d+)?(?=/)|(?=api/|v\d/))?"
    r"(?P<path>(?(host)/?|/)[\w~%@.:$<>{}\[\]=+/-]{0,500})"
)
_LOCAL_HOST = r"localhost|127\.0\.0\.1|0\.0\.0\.0|:\d+$|\.(?:test|local)$|^\$"
_NOT_AN_APPLICATION = r"[./](?:docs?|developers?|github\w*|gitlab|bitbucket|stackoverflow|npmjs|pypi)\."
_ON_DISK = r"/(?:Users|home|root|tmp|private|var|usr|etc|opt|mnt|dev|bin)/[^/]+/|/(?:tmp|dev|etc|bin)/"
_USUAL_PREFIX = r"api|v\d+|app|rest|[a-z]{2}(?:-[a-zA-Z]{2})?|\{\}"
_FILE_NAME = r".*\.(?!json$|html$|xml$|rss$|csv$|com$|org$|net$)[a-z]{1,6}(?::\d+)*"


class Url(NamedTuple):
    method: str
    segments: tuple[str, ...]
    is_own: bool
    """Whether a method or a local host shows that the application serves it."""
    offset: int = 0


def urls_in(text: str) -> Iterator[Url]:
    for found in re.finditer(_URL, text):
        method, host, path = found["method"] or "", found["host"] or "", found["path"].rstrip(".:]>")
        is_own = bool(method or re.search(_LOCAL_HOST, host))
        if is_own or not (re.search(_NOT_AN_APPLICATION, f"/{host}") if host else re.match(_ON_DISK, path)):
            segments = segments_of(path)
            if segments or (is_own and path):
                yield Url(method, segments, is_own, found.start())


def whole_url(text: str) -> Url | None:
    """`/carts/7`, `post /carts` or `https://shop.example/carts?page=2`, typed as a command's argument."""
    found = re.fullmatch(
        r"(?i)(?:([a-z]{3,7})\s+)?(?:(?:https?://|localhost)[^/\s]*|(?=/))([^\s?#]*)\S*", text
    )
    return found and Url((found[1] or "").upper(), segments_of(found[2]), is_own=True)


def segments_of(path: str) -> tuple[str, ...]:
    parts = [part for part in path.split("/") if part][:MAX_SEGMENTS]
    return tuple(VARIABLE if part[0] in ":<[$" or "{" in part else part for part in parts)


def fit(url: Url, pattern: str) -> float:
    """0 for none. Literal segments count most, and a prefix that only one side has counts against it."""
    parts, segments = tuple(filter(None, pattern.split("/")))[: 2 * MAX_SEGMENTS], url.segments
    is_open = pattern[:1] != "/"
    parts = parts[is_open:]
    if segments and re.fullmatch(_FILE_NAME, segments[-1]) and not (url.is_own or segments[-1] in parts):
        return 0
    whole = _score(segments, parts)
    best = whole + 0.5 if whole >= 1 or (whole >= 0 and url.is_own and not is_open) else 0
    for cut in range(1, MAX_MISSING_PREFIX + 1):
        for prefix, score in (
            (segments[:cut], _score(segments[cut:], parts) if cut < len(segments) else 0),
            (parts[:cut], _score(segments, parts[cut:]) if cut < len(parts) and not is_open else 0),
        ):
            is_usual = all(re.fullmatch(_USUAL_PREFIX, each) for each in prefix) or (is_open and url.is_own)
            if score >= (1 if is_usual else 2 if cut == 1 or is_open else 3) or (url.is_own and score >= 1.1):
                best = max(best, score - cut / 100)
    return best


@lru_cache(maxsize=4_096)
def _score(segments: tuple[str, ...], parts: tuple[str, ...]) -> float:
    """About the number of literal segments that match, or below zero if the two differ."""
    if not parts:
        return -MAX_SEGMENTS * 2 if segments else 0
    part, rest = parts[0], parts[1:]
    if part.startswith("{") and part.endswith(("*}", "?}")):
        most = len(segments) if part.endswith("*}") else min(1, len(segments))
        return max(_score(segments[taken:], rest) for taken in range(most + 1))
    worth = _worth(segments[0], part, is_last=len(segments) == 1) if segments else 0
    return worth + _score(segments[1:], rest) if worth else -MAX_SEGMENTS * 2


def _worth(segment: str, part: str, *, is_last: bool) -> float:
    if "{" not in part:
        is_same = segment.lower() == part.lower()
        return 1.05 if is_same else 1 if is_last and segment.rpartition(".")[0] == part else 0
    first, *_, last = re.split(r"\{[^}]*\}", part) if "}" in part else (part, "")
    if not (first or last):
        return 0.06
    is_around = segment.startswith(first) and segment.endswith(last) and len(segment) > len(first + last)
    return 1 if is_around else 0.01 * (segment == VARIABLE)
