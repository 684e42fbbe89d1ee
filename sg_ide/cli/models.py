"""`run`, `ask`, `summarize` and `warm`."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sg_ide.cli.common import (
    engine_of,
    index_of,
    positive_int,
    printable,
    progress_bar,
    report,
    root_of,
    set_handler,
    text_or_stdin,
)
from sg_ide.errors import SgError
from sg_ide.models.endpoints import Endpoint, endpoint_for, missing_steps, require_ready
from sg_ide.models.providers import EMBEDDINGS, TIERS
from sg_ide.models.user_config import load_settings

MAX_TEXT_CHARACTERS = 200_000
MAX_BUDGET_TOKENS = 200_000
MAX_SUMMARIZED_SYMBOLS = 5_000


def define_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", nargs="+", metavar="TASK", help="what to do; - reads stdin")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--dry-run", action="store_true", help="show size, tier and model (the default)")
    mode.add_argument("--execute", action="store_true", help="send the pack, and stream and save the answer")
    parser.add_argument("--tier", choices=TIERS, help="use this tier in place of the one picked")
    parser.add_argument("--profile", metavar="P", help="the pack's profile, as for `route`")
    parser.add_argument("--budget", type=_up_to(MAX_BUDGET_TOKENS), metavar="N", help="the pack's tokens")
    set_handler(parser, _run)


def define_ask(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", nargs="+", metavar="QUESTION", help="about the code; - reads stdin")
    parser.add_argument("--tier", choices=TIERS, default="slm", help="whose model answers (default: slm)")
    parser.add_argument(
        "--budget",
        type=_up_to(MAX_BUDGET_TOKENS),
        default=3_000,
        metavar="N",
        help="send about N tokens of code (default: %(default)s)",
    )
    set_handler(parser, _ask)


def define_summarize(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--limit",
        type=_up_to(MAX_SUMMARIZED_SYMBOLS),
        default=100,
        metavar="N",
        help="cover the N most central symbols (default: %(default)s)",
    )
    parser.add_argument("--tier", choices=TIERS, default="slm", help="whose model writes (default: slm)")
    parser.add_argument("--dry-run", action="store_true", help="show the count and the estimate, and stop")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask before starting")
    set_handler(parser, _summarize)


def define_warm(parser: argparse.ArgumentParser) -> None:
    set_handler(parser, _warm)


def _run(args: argparse.Namespace) -> int:
    from sg_ide.context.pack_text import render_pack
    from sg_ide.models.chat import Chat
    from sg_ide.models.running import execute

    task = _checked_text(args.task, "task")
    sizing = {"budget": args.budget} if args.budget else {}
    with engine_of(args) as engine:
        pack = engine.pack(task, profile=args.profile, **sizing)
    endpoint = _endpoint(args.tier or pack.tier.name)
    reason = f"named with --tier in place of {pack.tier.name}" if args.tier else pack.tier.reason
    data: dict[str, Any] = {
        "kind": pack.kind,
        "profile": pack.profile,
        "confidence": round(pack.results.confidence, 2),
    }
    data |= {"estimated_tokens": pack.tokens, "reason": reason, **_model_data(endpoint)}
    lines = [
        f"Pack:   about {pack.tokens:,} tokens (estimated), {pack.profile} profile",
        f"Tier:   {endpoint.use}",
        f"Reason: {reason}",
        f"Model:  {endpoint.label}",
    ]
    if not args.execute:
        steps = missing_steps(endpoint)
        ending = " ".join(["Nothing was sent.", *steps, "--execute sends the pack."])
        report(args, data | {"executed": False, "missing": steps}, "\n".join([*lines, ending]))
        return 0
    chat = Chat(endpoint)
    _tell(lines)
    with _streamed(args) as show:
        run = execute(root_of(args), chat, task, f"{render_pack(pack)}\n\n## Task\n{task}", show)
    _tell([*run.reply.notices, f"Saved as {run.saved}."])
    outcome = {"executed": True, "answer": run.reply.text, "saved": run.saved, "notices": run.reply.notices}
    report(args, data | outcome, "")
    return 0


def _ask(args: argparse.Namespace) -> int:
    from sg_ide.models.asking import ask
    from sg_ide.models.chat import Chat
    from sg_ide.models.searching import configured_searcher
    from sg_ide.reports.code import symbol_data, symbol_line

    question = _checked_text(args.question, "question")
    chat = Chat(_endpoint(args.tier))
    with index_of(args) as index, _streamed(args) as show:
        answer = ask(index, configured_searcher(index.root), chat, question, args.budget, show)
    cited = dict.fromkeys(citation.source for citation in answer.citations if citation.source)
    unverified = [citation.text for citation in answer.citations if not citation.source]
    data = {
        **_model_data(chat.endpoint),
        "answer": answer.text,
        "probes": answer.probes,
        "sources": [
            symbol_data(source.symbol) | {"label": source.label, "cited": source in cited}
            for source in answer.sources
        ],
        "unverified": unverified,
        "notices": answer.notices,
    }
    report(args, data, "".join(f"\n[{source.label}] {symbol_line(source.symbol)}" for source in cited))
    _tell(answer.notices)
    if unverified:
        raise SgError(
            f"The answer cites what was not sent, so do not rely on it: {', '.join(unverified[:10])}"
        )
    return 0


def _summarize(args: argparse.Namespace) -> int:
    from sg_ide.models.chat import Chat
    from sg_ide.models.summarizing import plan_summaries, write_summaries

    endpoint = _endpoint(args.tier)
    chat = None if args.dry_run else Chat(endpoint)
    with index_of(args) as index:
        plan = plan_summaries(index, args.limit)
    count = len(plan.prompts)
    data = _model_data(endpoint) | {"cached": plan.cached, "planned": count, "written": 0}
    data |= {"estimated_input_tokens": plan.input_tokens, "estimated_output_tokens": plan.output_tokens}
    estimate = (
        f"Symbols to summarize: {count:,} ({plan.cached:,} cached). Estimated tokens: {plan.input_tokens:,} "
        f"in, {plan.output_tokens:,} out. Model: {endpoint.label}."
    )
    if chat is None or not count:
        report(args, data, estimate)
        return 0
    _tell([estimate])
    if not args.yes and sys.stdin.isatty() and not _is_confirmed():
        raise SgError("Nothing was sent.")
    with progress_bar("Summarizing") as progress:
        written = write_summaries(root_of(args), chat, plan, progress)
    report(args, data | {"written": written}, f"Summaries written: {written:,}.")
    if written < count:
        raise SgError(f"Empty replies: {count - written:,}.", "The same command tries those symbols again.")
    return 0


def _warm(args: argparse.Namespace) -> int:
    endpoint = require_ready(_endpoint(EMBEDDINGS))
    from sg_ide.models.dense import warm
    from sg_ide.models.embedders import embedder_for_warming

    with index_of(args) as index, progress_bar("Embedding") as progress:
        warmed = warm(index, embedder_for_warming(endpoint), progress)
    text = (
        f"{warmed.cached + warmed.embedded:,} of {warmed.symbols:,} source symbols are embedded "
        f"({warmed.embedded:,} new) with {endpoint.label}."
    )
    report(args, {"provider": endpoint.provider, "model": endpoint.model, **warmed._asdict()}, text)
    return 0


def _endpoint(use: str) -> Endpoint:
    return endpoint_for(use, load_settings(os.environ), os.environ)


def _model_data(endpoint: Endpoint) -> dict[str, Any]:
    return {"tier": endpoint.use, "provider": endpoint.provider or None, "model": endpoint.model or None}


def _up_to(limit: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if positive_int(text) > limit:
            raise argparse.ArgumentTypeError(f"the limit is {limit:,}")
        return int(text)

    return number


def _checked_text(words: list[str], noun: str) -> str:
    text = text_or_stdin(words).replace("\r\n", "\n").strip()
    if not text:
        raise SgError(f"The {noun} is empty.")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise SgError(f"The {noun} is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters.")
    return text


@contextmanager
def _streamed(args: argparse.Namespace) -> Iterator[Callable[[str], None]]:
    """Print text as it arrives, and end its last line. Under `--json` the answer comes whole."""
    last = "\n"

    def show(text: str) -> None:
        nonlocal last
        if text and not args.json:
            last = text[-1]
            print(printable(text.replace("\r", "")), end="", flush=True)

    try:
        yield show
    finally:
        if last != "\n":
            print(flush=True)


def _tell(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


def _is_confirmed() -> bool:
    print("Send them? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
