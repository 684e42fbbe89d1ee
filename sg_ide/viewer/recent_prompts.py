"""The last prompts, with the code that the hook gave each."""

from collections.abc import Mapping

from sg_ide.index.store import Index, Symbol
from sg_ide.memory.log import Served
from sg_ide.memory.log_queries import all_entries
from sg_ide.retrieval.excerpt import excerpt

MAX_PROMPTS = 20
MAX_ITEMS = 60
MAX_SOURCE_BYTES = 4_000

_BODY_SECTIONS = ("code", "test code", "documents")
_LINE_SECTIONS = ("candidates", "callers", "tests", "changes")


def recent_prompts(
    index: Index, file_at: Mapping[str, int], symbol_at: Mapping[int, int]
) -> list[dict[str, object]]:
    """Newest first."""

    def item(served: Served) -> dict[str, object]:
        symbol = _symbol_of(index, served)
        is_current = symbol is not None and symbol.digest == served.version
        has_body = served.section in _BODY_SECTIONS
        return {
            "section": served.section,
            "path": served.path,
            "name": symbol.qualified if symbol else served.key.partition("::")[2],
            "file": file_at.get(served.path, -1),
            "symbol": symbol_at.get(symbol.id, -1) if symbol else -1,
            "form": "pointer" if served.is_pointer else "body" if has_body else "line",
            "changed": bool(served.version) and not is_current and (bool(symbol) or "::" in served.key),
            # The log keeps no code, so there is something to show only while it is the same on disk.
            "source": excerpt(index, symbol, (), MAX_SOURCE_BYTES)
            if symbol and is_current and has_body
            else None,
        }

    prompts = [entry for entry in all_entries(index.root) if entry.event == "prompt"][-MAX_PROMPTS:]
    return [
        {
            **{name: getattr(entry, name) for name in ("time", "host", "kind", "text", "tokens")},
            "items": [item(served) for served in entry.served[:MAX_ITEMS] if _is_code(index, served)],
        }
        for entry in reversed(prompts)
    ]


def _is_code(index: Index, served: Served) -> bool:
    is_code = bool(served.path) and served.section in _BODY_SECTIONS + _LINE_SECTIONS
    return is_code and not index.deny_rules.reason(served.path)


def _symbol_of(index: Index, served: Served) -> Symbol | None:
    """A key is a target, which a word such as `line` may come before. Of overloads, the one that was sent."""
    keys = (served.key, served.key.partition(" ")[2])
    named = [symbol for symbol in index.symbols_in(served.path) if symbol.target in keys]
    return min(named, key=lambda symbol: symbol.digest != served.version, default=None)
