"""What a conversation has done and been given so far, replayed from its log."""

from collections.abc import Iterable

from sg_ide.context.pieces import Piece
from sg_ide.memory.log import LogEntry, Served

RECALLED_BYTES = 200_000
# Hosts that compact without telling us would otherwise point at lost code for ever.
MAX_PROMPTS_REMEMBERED = 40
MAX_FOCUS_TURNS = 3
MAX_FOCUS_PATHS = 8
# An excerpt is sent again when the new one shows this much more of the same code.
FULLER_EXCERPT = 1.6
MAX_LINE_POINTERS = 3

_LINE_SECTIONS = ("candidates", "callers", "tests")


class Turn:
    """One work prompt and what followed from it."""

    def __init__(self, prompt: str, shown: list[Served]) -> None:
        self.prompt = prompt
        self.shown = shown
        self.edited: dict[str, None] = {}


class Recall:
    def __init__(self, entries: Iterable[LogEntry] = (), *, keeps_context: bool = True) -> None:
        self.turns: list[Turn] = []
        self.needs_restoring = False
        """Compacted, and given nothing since."""
        self._keeps_context = keeps_context
        self._sent: dict[str, tuple[Served, int]] = {}
        for entry in entries:
            self._replay(entry)

    def sent(self, key: str) -> Served | None:
        """The copy that the model should still have."""
        served, turn = self._sent.get(key, (None, 0))
        return served if len(self.turns) - turn < MAX_PROMPTS_REMEMBERED else None

    def focus(self) -> list[str]:
        """The files of the last turns, newest first: those edited, and that of the best match."""
        paths = (
            path
            for turn in reversed(self.turns[-MAX_FOCUS_TURNS:])
            for path in (*turn.edited, *(served.path for served in turn.shown[:1]))
        )
        return list(dict.fromkeys(paths))[:MAX_FOCUS_PATHS]

    def without_repeats(self, pieces: Iterable[Piece]) -> list[Piece]:
        """The room that a pointer saves stays empty: filling it would send ever worse matches."""
        marked = [piece._replace(is_repeat=self._was_sent(piece)) for piece in pieces]
        # A repeated signature is worth a pointer only where no code says what the prompt is about.
        has_code = any(piece.section == "code" for piece in marked)
        named = [p for p in marked if p.section == "candidates" and not has_code][:MAX_LINE_POINTERS]
        return [p._replace(label="") if p.section in _LINE_SECTIONS and p not in named else p for p in marked]

    def _was_sent(self, piece: Piece) -> bool:
        is_line = piece.section in _LINE_SECTIONS
        copies = filter(None, map(self.sent, [piece.key, *[piece.key.partition(" ")[2]] * is_line]))
        same = [copy for copy in copies if piece.version and copy.version == piece.version]
        return any(is_line or piece.size <= copy.size * FULLER_EXCERPT for copy in same)

    def _replay(self, entry: LogEntry) -> None:
        if entry.event == "clear":
            self.turns.clear()
        if entry.event in ("clear", "compact", "restore"):
            self._sent.clear()
        is_work = entry.event == "prompt" and entry.kind != "chat"
        if is_work or entry.event in ("clear", "compact", "restore", "resume"):
            self.needs_restoring = entry.event == "compact"
        if is_work:
            shown = [served for served in entry.served if served.section == "code"]
            self.turns.append(Turn(entry.text, shown))
        if entry.files:
            self.turns = self.turns or [Turn("", [])]
            self.turns[-1].edited.update(dict.fromkeys(entry.files))
        # A subagent has its own context.
        if entry.event != "subagent" and self._keeps_context:
            for served in entry.served:
                if not served.is_pointer:
                    self._sent[served.key] = (served, len(self.turns))
