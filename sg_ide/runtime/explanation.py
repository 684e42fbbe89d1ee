"""An injection as data: what `why` shows, and what the hook keeps of each conversation's last prompt."""

import json
from typing import TYPE_CHECKING

from sg_ide.context.injection import Injection
from sg_ide.context.pieces import Piece
from sg_ide.memory.log import Conversation, LogEntry, log_file, private_opener
from sg_ide.plurals import counted
from sg_ide.quoting import single_line
from sg_ide.tokens import BYTES_PER_TOKEN, estimate_tokens

if TYPE_CHECKING:
    from sg_ide.reports.why import WhyData, WhyRow

MAX_LEFT_OUT = 100
MESSAGE_CHARS = 120

_COUNTED = {"users": "use", "decisions": "decision", "constraints": "constraint"}


def describe_injection(injection: Injection, prompt: str) -> "WhyData":
    context = injection.context
    return {
        "prompt": prompt,
        "kind": injection.kind,
        "evidence": list(injection.evidence),
        "context": context,
        "tokens": estimate_tokens(context),
        "budget": injection.budget // BYTES_PER_TOKEN,
        "saved_tokens": saved_tokens(injection),
        "items": [_describe_piece(piece) for piece in injection.pieces],
        "left_out": [_describe_piece(piece) for piece in injection.left_out[:MAX_LEFT_OUT]],
        "problems": list(injection.problems),
        "forecast": [
            {"path": path, "chance": round(chance, 3), "reasons": list(reasons)}
            for path, chance, reasons in injection.guesses
        ],
    }


def saved_tokens(injection: Injection) -> int:
    saved = sum(piece.size - len(piece.label.encode()) for piece in injection.pieces if piece.is_repeat)
    return max(0, saved) // BYTES_PER_TOKEN


def summary_line(injection: Injection) -> str:
    """What the user is shown of an injection."""
    new = [piece for piece in injection.pieces if not piece.is_repeat]
    names = [
        (piece.symbol.name if piece.symbol and piece.symbol.kind != "block" else "")
        or piece.path.rpartition("/")[2]
        for piece in new
        if piece.code is not None
    ]
    files = {
        piece.path.rpartition("/")[2]: None
        for piece in injection.pieces
        if piece.symbol and (piece.code is None or piece.is_repeat)
    }
    sections = [piece.section for piece in new]
    parts = [
        _few(list(filter(None, names))),
        f"pointers to {_few(list(files))}" * bool(files),
        *(counted(sections.count(name), noun) for name, noun in _COUNTED.items() if name in sections),
        "a digest" * ("digest" in sections or "last conversation" in sections),
    ]
    line = f"sg-ide sent {'; '.join(filter(None, parts)) or 'a note'}"
    return single_line("".join(filter(str.isprintable, line)), MESSAGE_CHARS)


def _few(names: list[str]) -> str:
    unique = list(dict.fromkeys(names))
    return ", ".join(unique[:2]) + f" +{len(unique) - 2}" * (len(unique) > 2)


def save_last(log: Conversation, entry: LogEntry, injection: Injection) -> None:
    """Apart from the log, which would otherwise grow by every prompt's code."""
    data = {**describe_injection(injection, entry.text), "host": entry.host, "conversation": log.id}
    with open(log_file(log.root, log.name, ".last"), "wb", opener=private_opener) as file:
        file.write(json.dumps(data).encode())


def _describe_piece(piece: Piece) -> "WhyRow":
    return {
        "section": piece.section,
        "name": piece.label or piece.line.partition("\n")[0].removeprefix("- "),
        "path": piece.path,
        "reason": ", ".join(piece.reasons),
        "tokens": estimate_tokens(piece.label if piece.is_repeat else piece.text),
        "sent_before": piece.is_repeat,
        "chance": piece.chance and round(piece.chance, 3),
    }
