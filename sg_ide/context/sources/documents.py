"""Sections of the project's documents, and the overview where nothing is written."""

import posixpath
from collections.abc import Iterable, Iterator
from itertools import pairwise

from sg_ide.context.fit import within
from sg_ide.context.pieces import Piece
from sg_ide.context.sources import SOURCES
from sg_ide.context.sources.code import body_piece, line_piece, signature_line
from sg_ide.context.task import Task
from sg_ide.errors import SgError
from sg_ide.index.matching import best_matches
from sg_ide.index.store import stored_deny_rules
from sg_ide.index.terms import terms_of
from sg_ide.masking import mask_secrets
from sg_ide.members import below
from sg_ide.memory.documents import read_markdown
from sg_ide.memory.log import checksum
from sg_ide.memory.markdown_blocks import blocks, split_lines
from sg_ide.multi_root import folders_of, keeper_of
from sg_ide.quoting import single_line
from sg_ide.retrieval.search import search

MAX_MATCHES = 3
MAX_SECTIONS = 12
MAX_DESIGN_SECTIONS = 2
# Of the best hit's score.
DOC_SCORE = 0.2
QUOTE_CHARS = 140
_FRAME_BYTES = 250

_DESIGN_WORDS = ("adr", "architect", "design", "decision", "rfc")
_WHOLE_PROJECT_WORDS = (
    *("project", "repo", "codebase", "code base", "overview", "big picture", "this app", "entry point"),
    *("projekt", "proyecto", "projet", "progetto", "проект", "项目", "プロジェクト", "프로젝트"),
)


def docs(task: Task, _room: int) -> Iterator[Piece]:
    """The best section of each document that matches, with its most telling line."""
    results, terms = search(task.index, task.text, 12, ("doc",)), set(task.results.terms)
    seen: set[str] = set()
    for section, score, reasons, _ in [] if results.weak else results.hits:
        lines = task.index.lines(section.path)
        if lines and score >= DOC_SCORE and section.path not in seen:
            seen.add(section.path)
            own = lines[section.start_line - 1 : section.end_line]
            quote = max(own, key=lambda line: len(terms.intersection(terms_of(line))), default="")
            piece = line_piece("docs", section, reasons)
            yield piece._replace(line=f"{piece.label}: {single_line(quote, QUOTE_CHARS)}")


def architecture(task: Task, room: int) -> Iterable[Piece]:
    written = document(".sg/architecture.md", task, room, only_matching=True)
    return written or (() if task.open_paths else design_sections(task, room))


def project(task: Task, room: int) -> Iterable[Piece]:
    lowered = task.text[:300].lower().replace("report", "").replace("repro", "")
    if any(word in lowered for word in _WHOLE_PROJECT_WORDS):
        written = document(".sg/project.md", task, room) or document(".sg/map.md", task, room)
        return written or (() if task.open_paths else overview(task, room))
    return document(".sg/project.md", task, room // 2)


def overview(task: Task, _room: int) -> Iterator[Piece]:
    from sg_ide.context.phrases import overview_lines
    from sg_ide.retrieval.graph import central_symbols
    from sg_ide.retrieval.overview import read_overview

    central = [signature_line(s) for s in central_symbols(task.index, 8) if task.index.lines(s.path)]
    body = "\n".join(
        [*overview_lines(read_overview(task.index)), *["Central symbols:"] * bool(central), *central]
    )
    reasons = ("asks about the project",)
    yield Piece("documents", "Overview:", reasons, "", "overview", checksum(body), "overview", code=body)


def design_sections(task: Task, room: int) -> Iterator[Piece]:
    results = search(task.index, task.text, 20, roles=("doc",)) if task.has_index else task.results
    sections = [
        hit.symbol
        for hit in results.hits
        if any(word in f"{hit.symbol.path} {hit.symbol.qualified}".lower() for word in _DESIGN_WORDS)
    ][:MAX_DESIGN_SECTIONS]
    for section in sections:
        piece = line_piece("documents", section, ("a design document that matches the prompt",))
        yield from filter(None, [body_piece(task.index, piece, results.terms, room // len(sections))])


def document(path: str, task: Task, room: int, *, only_matching: bool = False) -> list[Piece]:
    """The sections that match the task first. Where none does, the document from its start."""
    path = posixpath.normpath(path.replace("\\", "/"))
    # A route is a setting, and a multi-root has the settings of its first folder.
    member = next(iter(folders_of(task.root)), "")
    text, path = mask_secrets(_read(member, path, task), path), below(member, path)
    lines, parts = split_lines(text), list(blocks(text))
    starts = sorted({0, *(block.start for block in parts if block.kind == "heading")})
    silent = {n for b in parts if b.kind in ("heading", "comment") for n in range(b.start, b.end)}
    spans = [
        (start, end)
        for start, end in pairwise([*starts, len(lines)])
        if any(lines[number].strip() and number not in silent for number in range(start, end))
    ]
    matches = best_matches(task.text, ["".join(lines[start:end]) for start, end in spans], MAX_MATCHES)
    rest = [] if matches and only_matching else [at for at in range(len(spans)) if at not in matches]
    pieces = [
        _section(path, lines, starts, spans[at], room, "matches the prompt" if at in matches else "routed")
        for at in (matches + rest)[:MAX_SECTIONS]
    ]
    return within(filter(None, pieces), room)


def _headings_above(lines: list[str], starts: list[int], start: int) -> str:
    """A section under "Rejected" or "Never" means the opposite without it."""
    titles, rank = [], _rank(lines[start])
    for earlier in reversed(starts[: starts.index(start)]):
        if 0 < _rank(lines[earlier]) < rank:
            titles.append(single_line(lines[earlier].strip("# \r\n"), 60))
            rank = _rank(lines[earlier])
    return f" (under: {' > '.join(reversed(titles))})" if titles else ""


def _rank(line: str) -> int:
    return len(line.lstrip()) - len(line.lstrip().lstrip("#"))


def _read(member: str, path: str, task: Task) -> str:
    """A file in `.sg/`, or an indexed one: a clone's routes cannot reach ignored or secret files."""
    if posixpath.dirname(path) == ".sg" and path.endswith(".md"):
        text = read_markdown(keeper_of(task.root), path)
        return text and stored_deny_rules(keeper_of(task.root)).readable_part(path, text)
    if lines := task.index.lines(below(member, path)):
        return "\n".join(lines)
    raise SgError(f"The route {path!r} is neither a source ({', '.join(SOURCES)}) nor an indexed file.")


def _section(
    path: str, lines: list[str], starts: list[int], span: tuple[int, int], room: int, reason: str
) -> Piece | None:
    start, end = span
    above = _headings_above(lines, starts, start)
    whole = "".join(lines[start:end]).rstrip()
    shown = whole.encode()[: max(0, room - _FRAME_BYTES - len(above.encode()))].decode(errors="ignore")
    if not shown:
        return None
    if shown != whole:
        shown = f"{shown.rpartition(' ')[0] or shown} …"
    title, version = single_line(lines[start].strip("# \r\n"), 60), checksum(whole)
    place = f"{single_line(path, 150)}:{start + 1}-{start + len(split_lines(whole))}"
    key, label = f"{path} {title} {version}", f"{place} {title}"
    return Piece(
        "documents", place + above, (reason,), path, key, version, label, code=shown, language="markdown"
    )
