"""What the hook has cost and given, counted from the log."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TypedDict

from sg_ide.context.earlier import with_last_turn
from sg_ide.context.outcomes import FIRST_FILES, QUIET_BYTES, outcomes
from sg_ide.memory.log import LogEntry
from sg_ide.memory.log_queries import all_entries, retention_days
from sg_ide.plurals import counted

MOST_SERVED = 10

_BODY_SECTIONS = ("code", "test code")
# A rule's path only says why it was sent, and a changed file is known to the agent already.
_NO_POINTER_TO_A_FILE = ("constraints", "changes")


class EditHits(TypedDict):
    files: int
    injected_first: int
    hit_rate: float | None


class Latency(TypedDict):
    median: int
    p95: int
    max: int


class TokenCounts(TypedDict):
    injected: int
    per_prompt: int
    saved: int


class ServedRow(TypedDict):
    symbol: str
    count: int


class Share(TypedDict):
    share: float | None
    """None where there is nothing to count."""
    of: int


class Foresight(TypedDict):
    """Over the turns whose host showed what the agent opened. A new file is one that it did not have."""

    turns: int
    found: Share
    """Of the turns that edited a new file: one of those was among the first five that we named."""
    quiet: Share
    """Of the turns that opened no new file: we sent at most 300 bytes of the repository."""
    used: Share
    """Of the bytes that we sent: they were from a new file that the agent opened in that turn."""


class StatsData(TypedDict):
    retention_days: int
    prompts: int
    conversations: int
    kinds: dict[str, int]
    hosts: dict[str, int]
    latency_ms: Latency
    tokens: TokenCounts
    most_served: list[ServedRow]
    edits: EditHits
    foresight: Foresight


def log_statistics(root: str) -> StatsData:
    entries = all_entries(root)
    prompts = [entry for entry in entries if entry.event == "prompt"]
    times = sorted(entry.milliseconds for entry in prompts)
    served = Counter(s.key for entry in prompts for s in entry.served if s.section in _BODY_SECTIONS)
    return {
        "retention_days": retention_days(root),
        "prompts": len(prompts),
        "conversations": len({entry.conversation for entry in prompts}),
        "kinds": dict(Counter(entry.kind for entry in prompts).most_common()),
        "hosts": dict(Counter(entry.host for entry in prompts).most_common()),
        "latency_ms": {"median": _rank(times, 0.5), "p95": _rank(times, 0.95), "max": _rank(times, 1)},
        "tokens": {
            "injected": sum(entry.tokens for entry in entries),
            "per_prompt": sum(entry.tokens for entry in prompts) // max(1, len(prompts)),
            "saved": sum(entry.saved_tokens for entry in entries),
        },
        "most_served": [{"symbol": key, "count": count} for key, count in served.most_common(MOST_SERVED)],
        "edits": _edit_hits(entries),
        "foresight": _foresight(root, entries),
    }


def _foresight(root: str, entries: Sequence[LogEntry]) -> Foresight:
    conversations: dict[str, list[LogEntry]] = defaultdict(list)
    for entry in entries:
        conversations[entry.conversation].append(entry)
    turns = [turn for own in conversations.values() for turn in outcomes(with_last_turn(root, own))]
    editing, settled = [t for t in turns if t.edited], [t for t in turns if not t.opened]
    sizes = [(size, path in turn.opened) for turn in turns for path, size in turn.sent.items()]
    return {
        "turns": len(turns),
        "found": _share(
            sum(not t.edited.isdisjoint(list(t.sent)[:FIRST_FILES]) for t in editing), len(editing)
        ),
        "quiet": _share(sum(sum(t.sent.values()) <= QUIET_BYTES for t in settled), len(settled)),
        "used": _share(sum(size for size, is_used in sizes if is_used), sum(size for size, _ in sizes)),
    }


def _share(count: int, total: int) -> Share:
    return {"share": round(count / total, 3) if total else None, "of": total}


def _share_line(share: Share, unit: str, meaning: str) -> str:
    if share["share"] is None:
        return "not known yet"
    return f"{share['share']:.0%} of {counted(share['of'], unit)} {meaning}"


def _rank(ordered: Sequence[int], share: float) -> int:
    return ordered[math.ceil(share * len(ordered)) - 1] if ordered else 0


def _edit_hits(entries: Sequence[LogEntry]) -> EditHits:
    """Each file counts once in a conversation, at its first edit."""
    injected: dict[str, set[str]] = defaultdict(set)
    hits: dict[tuple[str, str], bool] = {}
    for entry in entries:
        for path in entry.files:
            hits.setdefault((entry.conversation, path), path in injected[entry.conversation])
        injected[entry.conversation].update(
            served.path for served in entry.served if served.section not in _NO_POINTER_TO_A_FILE
        )
    count = sum(hits.values())
    return {"files": len(hits), "injected_first": count, "hit_rate": count / len(hits) if hits else None}


def stats_lines(data: StatsData) -> list[str]:
    days = data["retention_days"]
    if not data["prompts"]:
        return [f"The hook has answered no prompt here in {days} days. `sg-ide doctor` checks the wiring."]
    latency, tokens, edits = data["latency_ms"], data["tokens"], data["edits"]
    foresight, hits = data["foresight"], "none recorded"
    if edits["files"]:
        hits = (
            f"{edits['injected_first']:,} of {edits['files']:,} edited files "
            f"had been injected first ({edits['hit_rate']:.0%})"
        )
    lines = [
        f"Prompts:  {data['prompts']:,} in the last {days} days (conversations: {data['conversations']:,})",
        f"Kinds:    {_counts(data['kinds'])}",
        f"Editors:  {_counts(data['hosts'])}",
        f"Latency:  median {latency['median']:,} ms, p95 {latency['p95']:,} ms, most {latency['max']:,} ms",
        f"Tokens:   about {tokens['injected']:,} injected ({tokens['per_prompt']:,} a prompt), "
        f"{tokens['saved']:,} saved by not repeating",
        f"Edits:    {hits}",
        f"Found:    {_share_line(foresight['found'], 'turn', 'that edited a new file had it named first')}",
        f"Quiet:    {_share_line(foresight['quiet'], 'turn', 'that needed no new file got no code')}",
        f"Used:     {_share_line(foresight['used'], 'byte', 'were from a new file that the agent opened')}",
    ]
    served = [f"{row['count']:>5}  {row['symbol']}" for row in data["most_served"]]
    return [*lines, "", "Most served:", *served] if served else lines


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
