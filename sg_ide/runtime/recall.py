"""What a conversation has done and been given so far, replayed from its log."""

from collections.abc import Iterable

from sg_ide.memory.log import LogEntry, Served

RECALLED_BYTES = 200_000
# Hosts that compact without telling us would otherwise point at lost code for ever.
MAX_PROMPTS_REMEMBERED = 40
MAX_FOCUS_TURNS = 3
MAX_FOCUS_PATHS = 8


class Turn:
    """One work prompt and what followed from it."""

    def __init__(self, prompt: str, shown: list[Served]) -> None:
        self.prompt = prompt
        self.shown = shown
        self.edited: dict[str, None] = {}


class Recall:
    def __init__(self, entries: Iterable[LogEntry] = ()) -> None:
        self.turns: list[Turn] = []
        self.needs_restoring = False
        """Compacted, and given nothing since."""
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
        # A subagent has its own context, and Antigravity keeps our text for one model call only.
        if entry.event != "subagent" and entry.host != "antigravity":
            for served in entry.served:
                if not served.is_pointer:
                    self._sent[served.key] = (served, len(self.turns))
