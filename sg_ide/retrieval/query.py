"""Read a prompt: its words, and the names, paths and stack frames that it mentions."""

import re
from collections import defaultdict

from sg_ide.index.file_types import has_known_type
from sg_ide.index.terms import STOP_WORDS, terms_of
from sg_ide.records import NamedTuple

# A pasted log is read at both ends, where the request and the error are.
HEAD_CHARACTERS = 7_000
TAIL_CHARACTERS = 3_000
MAX_HEADLINE_CHARACTERS = 300
MAX_NAMES = 80
MAX_PATHS = 40
CODE_LINE_WEIGHT = 0.4

AS_CODE, CAPITALIZED, PLAIN = 1.0, 0.6, 0.3

# Words about the request and not about its subject.
_REQUEST_TERMS = frozenset(
    terms_of(
        "fix fixes bug issue problem feat feature chore perf refactor implement support add allow make need "
        "want work wrong incorrect incorrectly correctly properly improve instead seems like think look use "
        "using used explain tell code function description"
    )
)
_CHUNK = re.compile(r"[\w`.:/\\#$@-]+\(?", re.ASCII)
# Comments, addresses and headings, which come from issue forms and say nothing of the code.
_BOILERPLATE = r"(?s:<!--.{0,1000}?-->)|https?://\S+|\n#{2,6} [^\n]{0,40}(?=\n)"
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_FRAME_TAIL = r"""(?:"?, line |:line |:|\()(\d{1,7})(?:(?:, in |:in [`'](?:[\w:]+[#.])?| in )(\w+))?"""


class Name(NamedTuple):
    text: str
    qualifier: str
    """What stood before it, as `QuerySet` in `QuerySet.filter`."""
    spelling: float
    """How surely it is meant as a name."""
    in_headline: bool


class PathMention(NamedTuple):
    parts: tuple[str, ...]
    is_module: bool
    """Written with dots or colons, so without an extension and perhaps ending in a member."""
    in_headline: bool
    line: int = 0
    function: str = ""


class Query(NamedTuple):
    headline: str
    body: str
    headline_terms: list[str]
    body_terms: dict[str, float]
    """Each counted once per line, and less on a line of code or output."""
    names: list[Name]
    paths: list[PathMention]
    """Stack frames, which have a line, are listed innermost first."""


def parse_query(text: str) -> Query:
    text = text.strip().encode("utf-8", "replace").decode()
    if len(text) > HEAD_CHARACTERS + TAIL_CHARACTERS:
        text = f"{text[:HEAD_CHARACTERS]}\n{text[-TAIL_CHARACTERS:]}"
    headline = text.partition("\n")[0]
    if len(headline) > MAX_HEADLINE_CHARACTERS:
        headline = headline[:MAX_HEADLINE_CHARACTERS].rpartition(" ")[0]
    body = text[len(headline) :]

    names: dict[tuple[str, str], Name] = {}
    paths: dict[PathMention, None] = {}
    for part, in_headline in ((headline, True), (body, False)):
        for match in _CHUNK.finditer(part):
            _read_chunk(match, in_headline, names, paths)
    ordered_paths = list(paths)
    if "most recent call last" in text or '", line ' in text:
        ordered_paths.reverse()

    headline_terms = terms_of(headline)
    return Query(
        headline=headline,
        body=body,
        headline_terms=[term for term in headline_terms if term not in _REQUEST_TERMS] or headline_terms,
        body_terms=_count_terms(re.sub(_BOILERPLATE, " ", body) if body else ""),
        names=sorted(names.values(), key=lambda name: (not name.in_headline, -name.spelling))[:MAX_NAMES],
        paths=sorted(ordered_paths, key=lambda path: path.is_module)[:MAX_PATHS],
    )


def _count_terms(body: str) -> dict[str, float]:
    counts: dict[str, float] = defaultdict(float)
    for line in dict.fromkeys(body.split("\n")):
        weight = 1.0 if is_prose(line) else CODE_LINE_WEIGHT
        for term in set(terms_of(line)) - _REQUEST_TERMS:
            counts[term] += weight
    return dict(counts)


def is_prose(line: str) -> bool:
    words = line.split()
    plain = sum(word.rstrip(".,").isalpha() for word in words)
    return len(words) >= 4 and plain > len(words) / 2 and words[0] not in ("from", "import")


def _read_chunk(
    match: re.Match[str],
    in_headline: bool,
    names: dict[tuple[str, str], Name],
    paths: dict[PathMention, None],
) -> None:
    chunk = match[0]
    if len(chunk) > 300 or (not in_headline and chunk.isalpha() and chunk.islower()):
        return
    if mention := _file_mention(match, in_headline):
        paths[mention] = None
        return
    words = _NAME.findall(chunk)
    if "://" in chunk or not words:
        return
    parts = tuple(part for part in chunk.strip("`@").rstrip("`.:").split("/") if part.strip("."))
    if in_headline and parts and (len(parts) > 1 or "." in parts[0]):
        # It may be a script, or a file of a type that we do not know.
        paths[PathMention(parts, False, True)] = None
    is_chain = len(words) > 1 and "-" not in chunk
    if is_chain:
        paths[PathMention(tuple(words), True, in_headline)] = None
    is_marked = (
        "`" in chunk or chunk.endswith("(") or (is_chain and "/" not in chunk and not _is_task_name(chunk))
    )
    for position, word in enumerate(words):
        spelling = _spelling(word, is_marked)
        if len(word) < 2 or (
            spelling < AS_CODE and (word.lower() in STOP_WORDS or not _counts(word, in_headline))
        ):
            continue
        key = (word, words[position - 1] if is_chain and position else "")
        if key not in names or (names[key].spelling < spelling and names[key].in_headline == in_headline):
            names[key] = Name(*key, spelling, in_headline)


def _is_task_name(chunk: str) -> bool:
    """As in `npm run build:app`."""
    return chunk.islower() and "::" not in chunk and "." not in chunk.rstrip(".")


def _counts(word: str, in_headline: bool) -> bool:
    return (in_headline or word[0].isupper()) and not _REQUEST_TERMS.issuperset(terms_of(word))


def _spelling(word: str, is_marked: bool) -> float:
    if is_marked or "_" in word or (not word[1:].islower() and not word.isupper()):
        return AS_CODE
    return CAPITALIZED if word[0].isupper() else PLAIN


def _file_mention(match: re.Match[str], in_headline: bool) -> PathMention | None:
    chunk = match[0]
    if "." not in chunk:
        return None
    *folders, last = chunk.replace("\\", "/").split("/")
    name = last.lstrip("`@").partition(":")[0].partition("#")[0].rstrip("`.(")
    if "." not in name.lstrip(".") or not has_known_type(name):
        return None
    if not folders and chunk.endswith("(") and not match.string[match.end() : match.end() + 1].isdigit():
        return None  # A call such as `response.json()`.
    parts = (*(folder.strip("`@") for folder in folders if folder.strip("`@.")), name)
    frame = re.compile(_FRAME_TAIL).match(
        match.string, match.end() - len(last) + last.index(name) + len(name)
    )
    if frame is None:
        return PathMention(parts, False, in_headline)
    return PathMention(parts, False, in_headline, int(frame[1]), frame[2] or "")
