"""`run`, `ask`, `summarize` and `warm`."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from sg_ide.cli.common import (
    AnyReport,
    add_count,
    engine_of,
    index_at,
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
from sg_ide.models.chat import Chat
from sg_ide.models.endpoints import Endpoint, endpoint_for, require_ready
from sg_ide.models.providers import EMBEDDINGS, TIERS
from sg_ide.models.user_config import load_settings
from sg_ide.reports import models as reports
from sg_ide.standpoint import standpoint_of_command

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
    tokens = partial(positive_int, most=MAX_BUDGET_TOKENS)
    parser.add_argument("--budget", type=tokens, metavar="N", help="the pack's tokens")
    set_handler(parser, _run)


def define_ask(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", nargs="+", metavar="QUESTION", help="about the code; - reads stdin")
    parser.add_argument("--tier", choices=TIERS, default="slm", help="whose model answers (default: slm)")
    add_count(parser, "--budget", 3_000, "send about N tokens of code", MAX_BUDGET_TOKENS)
    set_handler(parser, _ask)


def define_summarize(parser: argparse.ArgumentParser) -> None:
    add_count(parser, "--limit", 100, "cover the N most central symbols", MAX_SUMMARIZED_SYMBOLS)
    parser.add_argument("--tier", choices=TIERS, default="slm", help="whose model writes (default: slm)")
    parser.add_argument("--dry-run", action="store_true", help="show the count and the estimate, and stop")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask before starting")
    set_handler(parser, _summarize)


def define_warm(parser: argparse.ArgumentParser) -> None:
    set_handler(parser, _warm)


def _run(args: argparse.Namespace) -> AnyReport:
    from sg_ide.context.pack_text import render_pack
    from sg_ide.models.running import execute
    from sg_ide.reports.run import dry_run_report, run_plan_report, run_report

    task = _checked_text(args.task, "task")
    sizing = {"budget": args.budget} if args.budget else {}
    with engine_of(args) as engine:
        pack = engine.pack(task, profile=args.profile, **sizing)
    endpoint = _endpoint(args.tier or pack.tier.name)
    plan = run_plan_report(pack, endpoint, is_named=bool(args.tier))
    if not args.execute:
        return dry_run_report(plan, endpoint)
    chat = Chat(endpoint)
    _tell([plan.text])
    with _streamed(args) as show:
        run = execute(root_of(args), chat, task, f"{render_pack(pack)}\n\n## Task\n{task}", show)
    _tell([*run.reply.notices, f"Saved as {run.saved}."])
    return run_report(plan, run)


def _ask(args: argparse.Namespace) -> int:
    from sg_ide.models.asking import ask
    from sg_ide.models.searching import configured_searcher

    question = _checked_text(args.question, "question")
    chat = Chat(_endpoint(args.tier))
    standpoint = standpoint_of_command(args.path)
    with index_at(standpoint) as index, _streamed(args) as show:
        searcher = configured_searcher(index.root)
        answer = ask(index, searcher, chat, question, args.budget, show, standpoint.path)
    shown = reports.ask_report(answer, chat.endpoint)
    report(args, *shown)
    _tell(answer.notices)
    if unverified := ", ".join(shown.data["unverified"][:10]):
        raise SgError(f"The answer cites what was not sent, so do not rely on it: {unverified}")
    return 0


def _summarize(args: argparse.Namespace) -> int | AnyReport:
    from sg_ide.models.summarizing import plan_summaries, write_summaries

    endpoint = _endpoint(args.tier)
    chat = None if args.dry_run else Chat(endpoint)
    with index_of(args) as index:
        plan = plan_summaries(index, args.limit)
    count, estimate = len(plan.prompts), reports.summarize_report(plan, endpoint, None)
    if chat is None or not count:
        return estimate
    _tell([estimate.text])
    if not args.yes and sys.stdin.isatty() and not _is_confirmed():
        raise SgError("Nothing was sent.")
    with progress_bar("Summarizing") as progress:
        written = write_summaries(index.root, chat, plan, progress)
    report(args, *reports.summarize_report(plan, endpoint, written))
    if written < count:
        raise SgError(f"Empty replies: {count - written:,}.", "The same command tries those symbols again.")
    return 0


def _warm(args: argparse.Namespace) -> AnyReport:
    endpoint = require_ready(_endpoint(EMBEDDINGS))
    from sg_ide.models.dense import warm
    from sg_ide.models.embedders import embedder_for_warming

    with index_of(args) as index, progress_bar("Embedding") as progress:
        return reports.warm_report(endpoint, *warm(index, embedder_for_warming(endpoint), progress))


def _endpoint(use: str) -> Endpoint:
    return endpoint_for(use, load_settings(os.environ), os.environ)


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
