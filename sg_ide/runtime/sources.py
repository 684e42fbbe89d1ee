"""What a route can ask for. Each source gives items for a prompt within a room of bytes."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from sg_ide.errors import SgError
from sg_ide.index.store import Index, Symbol
from sg_ide.memory.documents import read_markdown
from sg_ide.quoting import fence
from sg_ide.retrieval.search import Results, search
from sg_ide.runtime.code import BODY_SCORE, body_item, line_item, overlap
from sg_ide.runtime.items import Item

MAX_CALLERS = 3
MAX_TESTS = 2
MAX_CHANGES = 15
MAX_CHANGED_BODIES = 3
MAX_DESIGN_SECTIONS = 2
MAX_DECISIONS = 5
TEST_BODY_BYTES = 1_000

_DESIGN_WORDS = ("adr", "architect", "design", "decision", "rfc")
_WHOLE_PROJECT_WORDS = (
    *("project", "repo", "codebase", "code base", "overview", "big picture", "this app", "entry point"),
    *("projekt", "proyecto", "projet", "progetto", "проект", "项目", "プロジェクト", "프로젝트"),
)


class Request:
    def __init__(self, root: str, prompt: str, kind: str, index: Index | None, results: Results) -> None:
        self.root = root
        self.prompt = prompt
        self.kind = kind
        self.index = index
        self.results = results
        close = [hit.symbol for hit in results.hits[:2] if hit.score >= BODY_SCORE * results.hits[0].score]
        self.subjects = [] if results.weak else close
        """The symbols that the prompt is about, whose callers and tests are wanted."""


Source = Callable[[Request, int], Iterable[Item]]


def callers(request: Request, _room: int) -> Iterator[Item]:
    from sg_ide.retrieval import graph

    if index := request.index:
        limit = MAX_CALLERS * (2 if request.kind == "review" else 1)
        lines = (
            line_item("callers", link.symbol, f"calls {subject.qualified}", f" → {subject.qualified}")
            for subject in request.subjects
            for link in graph.callers(index, subject, MAX_CALLERS)
            if link.symbol.role != "test" or request.kind == "review"
            if link.symbol not in request.subjects and index.lines(link.symbol.path)
        )
        yield from islice(lines, limit)


def tests(request: Request, room: int) -> Iterator[Item]:
    from sg_ide.retrieval.graph import likely_tests

    if not (index := request.index):
        return
    is_asked_for = request.kind == "test"
    limit = MAX_TESTS * (2 if is_asked_for else 1)
    targets = [subject for subject in request.subjects if subject.role != "test"]
    found = [(test, f"tests {t.qualified}") for t in targets[:1] for test in likely_tests(index, t, limit)]
    if is_asked_for and not found and request.results.hits:
        hits = search(index, request.prompt, limit, roles=("test",)).hits
        found = [(hit.symbol, "a test that matches the prompt") for hit in hits]
    for position, (test, reason) in enumerate(found):
        # One whole test shows the house style to whoever writes the next.
        size = min(room, TEST_BODY_BYTES) if is_asked_for and position == 0 else 0
        body = body_item(index, test, request.results.terms, size, reason, "test code") if size else None
        if index.lines(test.path):
            yield body or line_item("tests", test, reason)


def changes(request: Request, room: int) -> Iterator[Item]:
    from sg_ide.retrieval.changes import changed_symbols

    if not (index := request.index):
        return
    rank = {hit.symbol.target: position for position, hit in enumerate(request.results.hits)}
    found = [c for c in changed_symbols(index) if c.symbol is None or index.lines(c.path)]
    found.sort(
        key=lambda c: (
            c.symbol is None,
            rank.get(c.symbol.target, len(rank)) if c.symbol else 0,
            bool(c.symbol and c.symbol.role != "source"),
        )
    )
    shown: list[Symbol] = []
    share = room // (min(len(found), MAX_CHANGED_BODIES) + 1)
    for change in found[:MAX_CHANGES]:
        symbol, reason = change.symbol, f"{change.status} in the working tree or branch"
        name = (
            f"{change.path} {change.qualified}" if symbol is None else f"{symbol.location} {change.qualified}"
        )
        yield Item("changes", f"change {name}", f"{change.status}: {name}", reason, change.path)
        if symbol and len(shown) < MAX_CHANGED_BODIES and not any(overlap(symbol, s) for s in shown):
            shown.append(symbol)
            yield from filter(None, [body_item(index, symbol, request.results.terms, share, reason)])
    if len(found) > MAX_CHANGES:
        yield Item("changes", "more changes", f"and {len(found) - MAX_CHANGES} more", "too many to list")
    request.subjects = shown or request.subjects


def decisions(request: Request, room: int) -> Iterator[Item]:
    from sg_ide.index.matching import telling_words
    from sg_ide.memory.decisions import search_decisions
    from sg_ide.runtime.documents import decision_items

    # "What have we decided so far?" has no subject, and asks for the newest.
    query = request.prompt if telling_words(request.prompt) else ""
    found = search_decisions(request.root, query, MAX_DECISIONS)
    yield from decision_items(request.root, found, "matches the prompt" if query else "recent")
    yield from _design_sections(request, room // 2) if query and not found else ()


def architecture(request: Request, room: int) -> Iterable[Item]:
    own = document(".sg/architecture.md", request, room, only_matching=True)
    return own or _design_sections(request, room)


def project(request: Request, room: int) -> Iterable[Item]:
    lowered = request.prompt[:300].lower().replace("report", "").replace("repro", "")
    if any(word in lowered for word in _WHOLE_PROJECT_WORDS):
        written = document(".sg/project.md", request, room) or document(".sg/map.md", request, room)
        return written or overview(request, room)
    return document(".sg/project.md", request, room // 2)


def overview(request: Request, _room: int) -> Iterator[Item]:
    from sg_ide.memory.log import checksum
    from sg_ide.reports.code import overview_report
    from sg_ide.retrieval.graph import central_symbols

    if index := request.index:
        summary = overview_report(index, 0).text
        central = [line_item("", s, "").text for s in central_symbols(index, 8) if index.lines(s.path)]
        body = "\n".join([summary, *["Central symbols:"] * bool(central), *central])
        text = f"Overview:\n{fence(body)}"
        yield Item("documents", "overview", text, "asks about the project", "", checksum(text), "overview")


def document(path: str, request: Request, room: int, *, only_matching: bool = False) -> list[Item]:
    """A file in `.sg/`, or an indexed one: a clone's routes cannot reach ignored or secret files."""
    folder, name = posixpath.split(path := posixpath.normpath(path.replace("\\", "/")))
    if folder == ".sg" and name.endswith(".md"):
        text = read_markdown(request.root, path)
    elif request.index and (lines := request.index.lines(path)):
        text = "\n".join(lines)
    else:
        raise SgError(f"The route {path!r} is neither a source ({', '.join(SOURCES)}) nor an indexed file.")
    if not text:
        return []
    from sg_ide.runtime.documents import section_items

    return section_items(path, text, request.prompt, room, only_matching=only_matching)


def _design_sections(request: Request, room: int) -> Iterator[Item]:
    if not (index := request.index):
        return
    results = search(index, request.prompt, 20, roles=("doc",))
    sections = [
        hit.symbol
        for hit in results.hits
        if any(word in f"{hit.symbol.path} {hit.symbol.qualified}".lower() for word in _DESIGN_WORDS)
    ][:MAX_DESIGN_SECTIONS]
    for section in sections:
        share, reason = room // len(sections), "a design document that matches the prompt"
        yield from filter(None, [body_item(index, section, results.terms, share, reason, "documents")])


SOURCES: dict[str, Source] = {
    "callers": callers,
    "tests": tests,
    "changes": changes,
    "decisions": decisions,
    "architecture": architecture,
    "project": project,
    "overview": overview,
}
