"""`why` and `stats`."""

import argparse
import os

from sg_ide.cli.common import index_at, report, set_handler, text_or_stdin, workspace_of
from sg_ide.errors import SgError
from sg_ide.standpoint import standpoint_of_command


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
    from sg_ide.reports.why import last_injection, preview_injection, why_text

    standpoint = standpoint_of_command(args.path)
    root = standpoint.root
    if args.prompt:
        prompt = text_or_stdin(args.prompt)
        if not prompt.strip():
            raise SgError("The prompt is empty.")
        index_at(standpoint).close()
        data = preview_injection(root, prompt, os.environ, args.conversation, standpoint.repository)
    else:
        data = last_injection(root, os.environ, args.conversation)
    report(args, data, why_text(data, is_brief=args.brief))
    return 0


def _stats(args: argparse.Namespace) -> int:
    from sg_ide.reports.stats import log_statistics, stats_lines

    data = log_statistics(workspace_of(args))
    report(args, data, "\n".join(stats_lines(data)))
    return 0
