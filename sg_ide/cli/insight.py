"""`why` and `stats`."""

import argparse
import os
from typing import Any

from sg_ide.cli.common import index_of, printable, report, root_of, set_handler, text_or_stdin
from sg_ide.errors import SgError

NAME_COLUMN = 72


def define_why(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It records nothing. With no prompt, it shows the last one that the hook answered."
    parser.add_argument("prompt", nargs="*", metavar="PROMPT", help="a prompt; - reads standard input")
    parser.add_argument(
        "--conversation",
        default="",
        metavar="ID",
        help="within the conversation whose id starts so (`sg-ide log` shows them)",
    )
    parser.add_argument("--brief", action="store_true", help="leave out the injected text")
    set_handler(parser, _why)


def define_stats(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It reads the local log, so it covers this checkout and the log's retention."
    set_handler(parser, _stats)


def _why(args: argparse.Namespace) -> int:
    from sg_ide.runtime.explain import last_injection, preview_injection

    root = root_of(args)
    if args.prompt:
        prompt = text_or_stdin(args.prompt)
        if not prompt.strip():
            raise SgError("The prompt is empty.")
        index_of(args).close()
        data = preview_injection(root, prompt, os.environ, args.conversation)
    else:
        data = last_injection(root, os.environ, args.conversation)
    context = [] if args.brief or not data["context"] else ["", "The injected text:", "", data["context"]]
    report(args, data, "\n".join([*_explanation(data), *context]))
    return 0


def _explanation(data: dict[str, Any]) -> list[str]:
    from sg_ide.quoting import single_line

    lines = [f"Prompt: {single_line(data['prompt'], 100) or '(a notice from the editor)'}"]
    if "time" in data:
        lines.append(f"From:   {data['host']} at {data['time']}, conversation {data['conversation'][:8]}")
    lines.append(f"Kind:   {data['kind']} ({'; '.join(data['evidence'])})")
    saved = f", {data['saved_tokens']:,} saved by not repeating" if data["saved_tokens"] else ""
    lines.append(f"Size:   about {data['tokens']:,} of {data['budget']:,} tokens{saved}")
    lines += [f"Note:   {problem}" for problem in data["problems"]]
    for title, items in (("Injected", data["items"]), ("Left out for lack of room", data["left_out"])):
        if items:
            names = [printable(single_line(item["name"], NAME_COLUMN)) for item in items]
            width = max(map(len, names))
            lines += ["", f"{title} (estimated tokens):"]
            for name, item in zip(names, items, strict=True):
                reason = f"sent before; {item['reason']}" if item["sent_before"] else item["reason"]
                lines.append(f"{item['tokens']:>5}  {item['section']:<11}  {name:<{width}}  {reason}")
    return lines if data["items"] else [*lines, "", "Nothing is injected."]


def _stats(args: argparse.Namespace) -> int:
    from sg_ide.memory.statistics import log_statistics

    data = log_statistics(root_of(args))
    report(args, data, "\n".join(_stats_lines(data)))
    return 0


def _stats_lines(data: dict[str, Any]) -> list[str]:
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
