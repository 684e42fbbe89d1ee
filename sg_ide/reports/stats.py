"""What the hook has cost and given, counted from the log."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TypedDict

from sg_ide.memory.log import LogEntry
from sg_ide.memory.log_queries import all_entries, retention_days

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
    }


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
    hits = "none recorded"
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
    ]
    served = [f"{row['count']:>5}  {row['symbol']}" for row in data["most_served"]]
    return [*lines, "", "Most served:", *served] if served else lines


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
