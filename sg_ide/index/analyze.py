"""Turn one file into the rows that the index stores."""

import json
import posixpath
import re
import zlib
from itertools import groupby
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.index.exclusions import file_content_reason
from sg_ide.index.facts import NO_OWNER, PART_KINDS, Definition, ParsedFile
from sg_ide.index.file_types import for_parser, read_indexed, typed_path
from sg_ide.index.notebooks import is_notebook, prose_sections
from sg_ide.index.parsing.languages import LanguageRow, row_of
from sg_ide.index.parsing.parse import parse_file
from sg_ide.index.roles import Role, is_generated, role_of
from sg_ide.index.routes.read import packed_routes
from sg_ide.index.schema import MAX_SYMBOLS_PER_FILE, NAME_MARK
from sg_ide.index.source import MAX_FILE_BYTES, digest_of
from sg_ide.index.terms import term_text, terms_of
from sg_ide.masking import mask_secrets

WINDOW_LINES = 40
BLOCK_NAME = "(top level)"

_COMMENT_STARTS = ("//", "/*", "*", "#", "-- ", "@doc", "@spec")
# The words of these names would raise a stylesheet above the code that it styles.
_NAMELESS = {"block", *PART_KINDS}
_PREAMBLE = re.compile(
    r"(?:package|import|from|use|using|namespace|require\w*|include|module|impl|extension|__all__)\b"
    r"""|[\w\s.,'"/-]*[)\]{};:]*$|\} from\b"""
)
_BRANCH = re.compile(r"\n[ \t]*(?:\} else |el|els)?(?:if|unless|case|match|when|guard|except|catch|rescue)\b")


class Documents(NamedTuple):
    """A file's full-text rows: one for its path and unowned lines, and one per symbol.

    Stored too, because a contentless table before SQLite 3.43 forgets a row only by its text.
    """

    file: str
    symbols: list[str]
    branches: int

    def pack(self) -> bytes:
        return zlib.compress(json.dumps(self).encode(), 1)

    @classmethod
    def unpack(cls, packed: bytes) -> "Documents":
        return cls(*json.loads(zlib.decompress(packed)))


class AnalyzedFile(NamedTuple):
    path: str
    language: str
    role: Role
    digest: str
    line_count: int
    is_masked: bool
    parsed: ParsedFile
    symbol_digests: list[str]
    documents: Documents
    packed_documents: bytes
    routes: str | None


class SkippedFile(NamedTuple):
    path: str
    reason: str


def analyze_file(root: str, path: str) -> AnalyzedFile | SkippedFile:
    original = read_indexed(root, path)
    if original is None:
        return SkippedFile(path, "not a notebook that can be read" if is_notebook(path) else "unreadable")
    if len(original) > MAX_FILE_BYTES:
        return SkippedFile(path, f"more than {MAX_FILE_BYTES:,} characters in its cells")
    if reason := file_content_reason(original, path):
        return SkippedFile(path, reason)
    row = row_of(typed := typed_path(path, original))
    language, comment_starts = row.name, row.comment_starts or _COMMENT_STARTS
    text = mask_secrets(original, typed)
    role: Role = "generated" if is_generated(path, language, text) else role_of(path, language)
    try:
        parsed = parse_indexed(path, text)
        routes = None if role == "test" else packed_routes(path, text, parsed)
    except SgError as error:
        return SkippedFile(path, str(error))
    except Exception as error:  # One bad file never fails a build.
        return SkippedFile(path, f"the parser failed: {type(error).__name__}")
    lines = text.removesuffix("\n").split("\n")
    owners = _line_owners(parsed.definitions, lines, comment_starts)
    definitions = parsed.definitions + _claim_blocks(parsed.definitions, lines, owners, row)
    if len(definitions) > MAX_SYMBOLS_PER_FILE:
        return SkippedFile(path, f"more than {MAX_SYMBOLS_PER_FILE:,} definitions")
    documents = _documents(path, definitions, lines, owners)
    return AnalyzedFile(
        path=path,
        language=language,
        role=role,
        digest=digest_of(original),
        line_count=len(lines),
        is_masked=text != original,
        parsed=parsed._replace(definitions=definitions),
        symbol_digests=[digest_of("\n".join(lines[d.start_line - 1 : d.end_line])) for d in definitions],
        documents=documents,
        packed_documents=documents.pack(),
        routes=routes,
    )


def parse_indexed(path: str, text: str) -> ParsedFile:
    """As `parse_file`, and for scripts and notebooks too."""
    parsed = parse_file(*for_parser(path, text))
    prose = prose_sections(text) if is_notebook(path) else []
    return parsed._replace(definitions=parsed.definitions + prose)


def _line_owners(definitions: list[Definition], lines: list[str], comments: tuple[str, ...]) -> list[int]:
    """For each line, the innermost definition that holds it or that it is the comment above."""
    owners = [NO_OWNER] * len(lines)
    for position, definition in enumerate(definitions):
        if not _has_own_words(definition, definitions):
            continue
        start = min(definition.start_line, len(lines)) - 1
        while (
            start > 0
            and owners[start - 1] == definition.parent
            and lines[start - 1].lstrip().startswith(comments)
        ):
            start -= 1
        end = min(definition.end_line, len(lines))
        owners[start:end] = [position] * (end - start)
    return owners


def _has_own_words(definition: Definition, definitions: list[Definition]) -> bool:
    """A part takes no lines from the code around it, and a dependency is too short to be found by words."""
    if definition.kind not in PART_KINDS:
        return True
    is_in_code = definition.parent != NO_OWNER and definitions[definition.parent].kind not in PART_KINDS
    return not is_in_code and definition.kind != "dependency"


def _claim_blocks(
    definitions: list[Definition], lines: list[str], owners: list[int], row: LanguageRow
) -> list[Definition]:
    """Windows over the lines that no definition owns, which become those lines' owners."""
    blocks: list[Definition] = []
    has_code = any(definition.kind not in PART_KINDS for definition in definitions)
    for owner, run in groupby(range(len(lines)), key=list(owners).__getitem__):
        if owner != NO_OWNER:
            continue
        numbers = [number for number in run if lines[number].strip()]
        if has_code:
            numbers = _without_preamble(numbers, lines, row)
        elif definitions and len(numbers) == 1:
            continue  # What opens or closes a group of parts, as `jobs:` does.
        for offset in range(0, len(numbers), WINDOW_LINES):
            start, end = numbers[offset], numbers[offset : offset + WINDOW_LINES][-1] + 1
            owners[start:end] = [len(definitions) + len(blocks)] * (end - start)
            blocks.append(
                Definition(BLOCK_NAME, BLOCK_NAME, "block", start + 1, end, lines[start].strip()[:120])
            )
    return blocks


def _without_preamble(numbers: list[int], lines: list[str], row: LanguageRow) -> list[int]:
    """Drop leading comments and imports, which would make a result of every licence header."""
    for position, number in enumerate(numbers):
        line = lines[number].strip()[:200]
        if line.startswith(row.comment_starts or _COMMENT_STARTS):
            continue
        if row.is_script or ("require(" not in line and not _PREAMBLE.match(line)):
            return numbers[position:]
    return []


def _documents(path: str, definitions: list[Definition], lines: list[str], owners: list[int]) -> Documents:
    owned: list[list[str]] = [[] for _ in range(len(definitions) + 1)]
    for owner, line in zip(owners, lines, strict=True):
        owned[owner].append(line)
    bodies = [term_text("\n".join(own_lines)) for own_lines in owned]
    symbols = [
        _document("" if definition.kind in _NAMELESS else definition.qualified, body)
        for definition, body in zip(definitions, bodies, strict=False)
    ]
    branches = len(_BRANCH.findall("\n".join(lines)))
    return Documents(_document(posixpath.splitext(path)[0], bodies[NO_OWNER]), symbols, branches)


def _document(name: str, body_terms: str) -> str:
    return name_terms(name) + body_terms


def name_terms(name: str) -> str:
    return "".join(f"{NAME_MARK}{term} " for term in dict.fromkeys(terms_of(name)))
