"""What the graph says of the targets: how they are reached, what they use, and what tests them."""

from collections.abc import Iterator
from functools import lru_cache, partial

from sg_ide.context.fit import interleaved
from sg_ide.context.pieces import Piece
from sg_ide.context.sources.code import body_piece, line_piece
from sg_ide.context.task import Task
from sg_ide.index.file_types import noted
from sg_ide.index.linking.tables import EXTERNAL, GUESSED_STAGES, INHERIT, UNIQUE
from sg_ide.index.store import Symbol
from sg_ide.index.terms import terms_of, words_of
from sg_ide.quoting import single_line
from sg_ide.retrieval import graph
from sg_ide.retrieval.graph import Link
from sg_ide.retrieval.search import search

MAX_LINKS = 60
MAX_USERS = 15
MAX_CHAIN_CALLERS = 4
TEST_CANDIDATES = 30
MAX_MATCHING_TESTS = 3
TEST_BODY_BYTES = 1_000
SITE_CHARS = 110


def callers(task: Task, _room: int) -> Iterator[Piece]:
    """With the line that makes the call, which shows how the target is used."""
    yield from task.review.broken if task.review else ()
    for target, link in interleaved([(t, link) for link in _callers_of(task, t)] for t in task.targets):
        lines, caller = task.index.lines(link.symbol.path), link.symbol
        if lines and caller not in task.targets:
            site = single_line("".join(lines[link.line - 1 : link.line]), SITE_CHARS)
            about = "" if target.name in site else f" → {target.qualified}"
            place = noted(f"{caller.path}:{link.line} {caller.qualified}", caller.caveats)
            line = f"{place}{about}{_if_guess(link)}: {site}"
            yield line_piece("callers", caller, (f"uses {target.qualified}",))._replace(line=line)


def users(task: Task, _room: int) -> Iterator[Piece]:
    """Every line that has the name of what the task asks about: calls, imports and other uses alike."""
    words = set(words_of(task.text))
    subject = next((hit.symbol for hit in task.results.hits if hit.symbol.name in words), None)
    if subject is None:
        return
    places = graph.lines_using(task.index, subject)
    for path, number, text in places[:MAX_USERS]:
        line = f"{noted(f'{path}:{number}', task.index.caveats_of(path))} {single_line(text, SITE_CHARS)}"
        yield Piece("users", line, (f"has the name {subject.name}",), path, line)
    if len(places) > MAX_USERS or not places:
        line = f"{len(places[:MAX_USERS])} of {len(places)} lines that have the name {subject.name}"
        yield Piece("users", line, ("says how many there are",), key=line)


def callees(task: Task, _room: int) -> Iterator[Piece]:
    found = (graph.callees(task.index, target, MAX_LINKS) for target in task.targets)
    for link in interleaved(sorted(links, key=partial(_distance, task)) for links in found):
        if link.symbol not in task.targets and task.index.lines(link.symbol.path):
            yield line_piece("callees", link.symbol, suffix=_if_guess(link))


def overrides(task: Task, _room: int) -> Iterator[Piece]:
    """The same method in base types and subtypes, which a change often has to follow."""
    found = ([(t, *each) for each in graph.overrides(task.index, t, MAX_LINKS)] for t in task.targets)
    for target, symbol, is_base in interleaved(found):
        if symbol not in task.targets and task.index.lines(symbol.path):
            piece, verb = line_piece("overrides", symbol), "is overridden by" if is_base else "overrides"
            yield piece._replace(line=f"{piece.label} {verb} {target.qualified}")


def chains(task: Task, _room: int) -> Iterator[Piece]:
    """For each target, a path to it from further out. A `?` marks a call that is a guess."""
    covered: set[int] = set()
    found = [(target, _chain_to(task, target)) for target in task.targets]
    for target, links in sorted(found, key=lambda pair: -len(pair[1])):
        if len(links) > 1 and target.id not in covered:
            covered |= {link.symbol.id for link in links}
            steps = [
                f"{s.qualified} ({s.path}:{line}) →{'?' * (stage in GUESSED_STAGES)}"
                for s, _, stage, line in links
            ]
            yield Piece("chains", " ".join([*steps, target.qualified]), symbol=target)


def tests(task: Task, room: int) -> Iterator[Piece]:
    """Those that call a target or are named after it; failing that, those that match the task."""
    is_brief, is_asked_for = task.profile.is_brief, task.kind == "test"
    targets = [target for target in task.targets if target.role != "test"][: 1 if is_brief else None]
    lists = [[(test, f"tests {target.qualified}") for test in _tests_of(task, target)] for target in targets]
    found = list(interleaved(lists))
    if task.targets and not any(lists[:1]) and (is_asked_for or not is_brief):
        hits = search(task.index, task.text, MAX_MATCHING_TESTS, roles=("test",)).hits
        found += [(hit.symbol, "a test that matches the prompt") for hit in hits]
    for position, (test, reason) in enumerate(found):
        piece, body = line_piece("tests", test, (reason,)), None
        if is_brief and is_asked_for and position == 0:
            # One whole test shows the house style to whoever writes the next.
            example = piece._replace(section="test code")
            body = body_piece(task.index, example, task.results.terms, room)
            body = body if body and body.size <= TEST_BODY_BYTES and body.version == test.digest else None
        if task.index.lines(test.path):
            yield body or piece._replace(line=piece.label)


def _tests_of(task: Task, target: Symbol) -> list[Symbol]:
    found = graph.likely_tests(task.index, target, TEST_CANDIDATES)
    return sorted(found, key=lambda test: -_shared_terms(task, test.qualified))


def _chain_to(task: Task, target: Symbol) -> list[Link]:
    chain: list[Link] = []
    while len(chain) < MAX_CHAIN_CALLERS:
        seen = [target, *(link.symbol for link in chain)]
        options = [
            link
            for link in _callers_of(task, chain[0].symbol if chain else target)
            if link.symbol not in seen and link.kind != INHERIT and link.symbol.role == target.role
        ]
        if not options or not task.index.lines(options[0].symbol.path):
            break
        chain.insert(0, options[0])
    return chain


@lru_cache(maxsize=64)
def _callers_of(task: Task, symbol: Symbol) -> list[Link]:
    links = [link for link in graph.callers(task.index, symbol, MAX_LINKS) if link.symbol.role != "test"]
    return sorted(links, key=partial(_distance, task))


def _distance(task: Task, link: Link) -> tuple[bool, bool, float, int]:
    """Certain edges first, and among them what the task is most about."""
    symbol = link.symbol
    score = next((hit.score for hit in task.results.hits if hit.symbol.id == symbol.id), 0)
    shared = _shared_terms(task, f"{symbol.qualified} {symbol.path}")
    return symbol.role != "source", link.stage in GUESSED_STAGES, -score, -shared


def _shared_terms(task: Task, text: str) -> int:
    return len(set(task.results.terms).intersection(terms_of(text)))


def _if_guess(link: Link) -> str:
    if link.stage == EXTERNAL:
        return " (from another tool's graph)"
    return " (a guess, by name)" if link.stage == UNIQUE else ""
