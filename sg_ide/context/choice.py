"""Let each file's chance choose between a body, a pointer and nothing."""

from collections.abc import Iterator, Sequence

from sg_ide.context.pieces import Piece
from sg_ide.context.predict import Forecast, Guess
from sg_ide.context.predict.situation import Situation
from sg_ide.context.sources.code import body_piece, line_piece, stretch_piece
from sg_ide.index.store import Symbol
from sg_ide.retrieval.results import Hit

# Code comes only if the turn is this likely to need a new file, or one file is this likely.
NEED_CHANCE, SURE_CHANCE = 0.67, 0.6
# Or if one has this chance, and more than all the others together.
FAIR_CHANCE = 0.25
# Or, before any file is open, if the best match has this share of all chances.
CLEAR_SHARE = 0.25
BODY_CHANCE = 0.15
POINTER_CHANCE, POINTER_CHANCE_BESIDE_CODE = 0.06, 0.1
MAX_BODIES = 4
MAX_NAMED_BODIES = 3
MAX_FILES = 6
# Without code, the pointers stay a glance.
GLANCE_BYTES = 290
# A guess may have these bytes, and more with the fourth power of its chance.
BODY_BYTES, BODY_BYTES_IF_CERTAIN = 450, 14_000
CLEAR_BYTES = 3_000
STRETCH_BYTES = 520
MIN_NAMED_BYTES = 300
# Of the best symbol in the file.
SYMBOL_SCORE = 0.5
MAX_SYMBOLS_PER_FILE = 3
# A long prompt's many words leave more than one reading open.
REPORT_CHARS = 250
REPORT_FILES = 10
PLAN_CHARS = 1_000
# Of two prompts' words, where one is the other sent again.
SAME_WORDS = 0.7


def named_hits(now: Situation) -> list[Hit]:
    """What the prompt points at by a name, a place or a message. A long one names much in passing."""
    hits: list[Hit] = []
    for hit in now.results.hits[: 1 if len(now.request.text) > PLAN_CHARS else None]:
        if hit.is_named and not any(hit.symbol.overlaps(other.symbol) for other in hits):
            hits.append(hit)
    return hits[:MAX_NAMED_BODIES]


def bodies(now: Situation, foreseen: Forecast, given: Sequence[Piece], room: int) -> Iterator[Piece]:
    """First what is named and unseen, whatever its chance, and then what is likely."""
    need, guesses = foreseen
    chances = {guess.path: guess for guess in guesses}
    shown = [piece.symbol for piece in given if piece.symbol and piece.code]
    for piece in _named_bodies(now, room):
        guess = chances.get(piece.path)
        shown += filter(None, [piece.symbol])
        room -= piece.size
        yield piece._replace(chance=guess.chance if guess else None)
    room -= GLANCE_BYTES
    likely = [guess for guess in guesses if guess.chance >= BODY_CHANCE][:MAX_BODIES]
    expected = sum(guess.chance for guess in guesses)
    stands_out = (
        bool(likely) and _is_best_match(now, likely[0]) and likely[0].chance >= CLEAR_SHARE * expected
    )
    is_sure = bool(likely) and likely[0].chance >= min(SURE_CHANCE, max(FAIR_CHANCE, expected / 2))
    if not (stands_out or is_sure or need >= NEED_CHANCE):
        return
    for guess in likely:
        is_plain = stands_out and guess is likely[0] and not now.results.weak
        allowance = max(BODY_BYTES + int(BODY_BYTES_IF_CERTAIN * guess.chance**4), CLEAR_BYTES * is_plain)
        for piece in _guessed_bodies(now, guess, allowance, room, [s for s in shown if s.path == guess.path]):
            room -= piece.size
            yield _unless_sent(now, piece)


def pointers(now: Situation, guesses: Sequence[Guess], given: Sequence[Piece]) -> Iterator[Piece]:
    """One line for each likely file that `given` does not name."""
    named = {piece.path for piece in given if piece.symbol}
    has_code = any(piece.code and not piece.is_repeat for piece in given)
    is_report = (
        len(now.request.text) > REPORT_CHARS
        and not now.recall.prompts
        # A trace names files whether or not the fault is in them.
        and (now.request.kind == "debug" or not now.by_path.keys() & named)
        and not now.results.weak
    )
    room = (
        float("inf")
        if has_code or is_report
        else GLANCE_BYTES - sum(len(p.label) for p in given if p.is_repeat)
    )
    least = POINTER_CHANCE_BESIDE_CODE if has_code else POINTER_CHANCE
    wanted = [(guess.path, MAX_FILES) for guess in guesses if guess.chance >= least]
    wanted += [(hit.symbol.path, REPORT_FILES) for hit in now.results.hits if is_report]
    by_path = {guess.path: guess for guess in guesses}
    for path, most in wanted:
        if path in named or len(named) >= most:
            continue
        _, chance, reasons = by_path.get(path, (path, None, ("it matches the prompt",)))
        if now.index.lines(path) and (symbol := _place_in(now, path)):
            piece = line_piece("pointers", symbol, reasons)
            piece = piece._replace(line=piece.label, chance=chance, version="")
            if piece.size <= room:
                named.add(path)
                room -= piece.size
                yield piece


def _place_in(now: Situation, path: str) -> Symbol | None:
    """What matches the prompt, or what the last answer spoke of, or else the whole file."""
    matched = (hit.symbol for hit in now.results.hits if hit.symbol.path == path)
    is_spoken_of = path in now.new_mentions.get("symbol", ())
    spoken_of = (
        s for s in (now.index.symbols_in(path) if is_spoken_of else ()) if f"`{s.name}" in now.last_answer
    )
    return next(matched, None) or next(spoken_of, None) or now.index.whole_file(path)


def _named_bodies(now: Situation, room: int) -> Iterator[Piece]:
    hits = named_hits(now)
    if len(now.request.text) <= PLAN_CHARS:
        covered = {hit.symbol.path for hit in hits} | now.recall.open_files.keys()
        files = [path for path, sureness in now.by_path.items() if sureness == 1 and path not in covered]
        best = (
            _best_in_named_file(now, path, room // max(2, len(files))) for path in files[:MAX_NAMED_BODIES]
        )
        hits += [Hit(symbol, 1.0, ("the prompt names its file",)) for symbol in best if symbol]
    wanted = [
        hit
        for hit in hits
        if now.index.lines(hit.symbol.path) and not now.recall.has_seen(now.index.root, hit.symbol)
    ]
    wanted = wanted[:MAX_NAMED_BODIES]
    for position, hit in enumerate(wanted):
        later = sum(_size(now, other.symbol) for other in wanted[position + 1 :])
        share = max(room - later, room * 2 // 3)
        if position and share < min(MIN_NAMED_BYTES, _size(now, hit.symbol)):
            return
        if piece := body_piece(
            now.index, line_piece("code", hit.symbol, hit.reasons), now.results.terms, share
        ):
            room -= piece.size
            yield _unless_sent(now, piece)


def _is_best_match(now: Situation, guess: Guess) -> bool:
    return not now.recall.open_files and any(hit.symbol.path == guess.path for hit in now.results.hits[:1])


def _guessed_bodies(
    now: Situation, guess: Guess, allowance: int, room: int, shown: Sequence[Symbol]
) -> list[Piece]:
    """Whole symbols. Where none is small enough for the chance, the best lines of the best one."""
    allowance -= sum(_size(now, symbol) for symbol in shown)
    symbols = list(_whole_symbols(now, guess.path, min(room, allowance), shown))
    found = [body_piece(now.index, line_piece("code", symbol, guess.reasons), (), room) for symbol in symbols]
    if not symbols and not shown and room >= STRETCH_BYTES:
        terms = [*now.results.terms, *now.words.terms]
        lines = (line_piece("code", symbol, guess.reasons) for symbol in _ranked_symbols(now, guess.path)[:1])
        found = [stretch_piece(now.index, line, terms, STRETCH_BYTES) for line in lines]
    return [piece._replace(chance=guess.chance) for piece in found if piece]


def _best_in_named_file(now: Situation, path: str, room: int) -> Symbol | None:
    whole = now.index.whole_file(path)
    return whole if whole and _size(now, whole) <= room else next(iter(_ranked_symbols(now, path)), whole)


def _whole_symbols(now: Situation, path: str, room: int, shown: Sequence[Symbol]) -> Iterator[Symbol]:
    """The file if it fits, and else its best symbols that do."""
    whole = now.index.whole_file(path)
    taken = [symbol for symbol in shown if symbol.path == path]
    if whole and not taken and _size(now, whole) <= room:
        yield whole
        return
    for symbol in _ranked_symbols(now, path) if whole else ():
        size = _size(now, symbol)
        if size <= room and len(taken) < MAX_SYMBOLS_PER_FILE and not any(map(symbol.overlaps, taken)):
            taken.append(symbol)
            room -= size
            yield symbol


def _ranked_symbols(now: Situation, path: str) -> list[Symbol]:
    hits = [(hit.symbol, hit.score) for hit in now.results.hits if hit.symbol.path == path]
    is_reply = now.last_answer and len(now.request.text) < REPORT_CHARS
    scored = hits if hits and not is_reply else now.words.symbols_in(path)
    return [symbol for symbol, score in scored if score >= SYMBOL_SCORE * scored[0][1]]


def _size(now: Situation, symbol: Symbol) -> int:
    """With its label and its fence."""
    lines = (now.index.lines(symbol.path) or [])[symbol.start_line - 1 : symbol.end_line]
    return len("\n".join([symbol.location, symbol.qualified, symbol.language, *lines]).encode()) + 12


def _unless_sent(now: Situation, piece: Piece) -> Piece:
    """A body that the model should still have becomes a pointer, which is true even if it has not."""
    whole = now.index.whole_file(piece.path)
    versions = {piece.version, piece.symbol and piece.symbol.digest, whole and whole.digest}
    copies = [
        *now.recall.copies(piece.key),
        *(now.recall.copies(whole.target) if whole and whole.target != piece.key else ()),
    ]
    prompts = [prompt for served, prompt in copies if served.version in versions]
    if now.recall.can_be_rewound and len(prompts) == 1 and prompts[0]:
        # A rewind shows only a turn later, and it is the usual reason for sending a prompt again.
        before, words = set(prompts[0].text.lower().split()), set(now.request.text.lower().split())
        if len(before & words) >= SAME_WORDS * len(before | words):
            return piece
    return piece._replace(is_repeat=bool(prompts))
