"""`route`, also called `prepare`."""

import argparse
import json
import os
import sys
import time

from sg_ide.atomic import write_atomically
from sg_ide.cli.common import engine_of, positive_int, printable, set_handler, text_or_stdin
from sg_ide.context.pack import DEFAULT_BUDGET, Pack
from sg_ide.context.pack_text import render_pack
from sg_ide.context.profiles import PACK_PROFILES
from sg_ide.context.routing import MAX_TASK_CHARACTERS
from sg_ide.errors import SgError
from sg_ide.index.source import digest_of
from sg_ide.repo import local_path
from sg_ide.reports.pack import pack_data

_ENDINGS = {"markdown": ".md", "json": ".json", "xml": ".xml"}


def define_route(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", nargs="*", metavar="TASK", help="what is to be done; - reads standard input")
    parser.add_argument("--task-file", metavar="FILE", help="read the task from this file")
    parser.add_argument(
        "--profile",
        choices=PACK_PROFILES,
        metavar="P",
        help=f"{', '.join(PACK_PROFILES)} (default: by the task)",
    )
    parser.add_argument(
        "--budget",
        type=positive_int,
        default=DEFAULT_BUDGET,
        metavar="N",
        help="at most about N tokens (default: %(default)s)",
    )
    parser.add_argument("--format", choices=_ENDINGS, help="default: by --out's ending, or markdown")
    parser.add_argument("--out", metavar="FILE", help="write the pack to this file instead of printing it")
    parser.add_argument("--save", action="store_true", help="also keep a copy in .sg/local/packs/")
    set_handler(parser, _route)


def _route(args: argparse.Namespace) -> int:
    if bool(args.task) == (args.task_file is not None):
        args.usage_error("give either a TASK or --task-file")
    task = text_or_stdin(args.task) if args.task else _read_task(args.task_file)
    with engine_of(args) as engine:
        pack = engine.pack(task, profile=args.profile, budget=args.budget)
    by_ending = (form for form, ending in _ENDINGS.items() if (args.out or "").lower().endswith(ending))
    form = "json" if args.json else args.format or next(by_ending, "markdown")
    text = (
        json.dumps(pack_data(pack), indent=2)
        if form == "json"
        else render_pack(pack, "xml" if form == "xml" else "markdown")
    )
    if args.save:
        name = f"packs/{time.strftime('%Y%m%d-%H%M%S')}-{digest_of(text)[:6]}{_ENDINGS[form]}"
        _write(local_path(engine.root, name, create=True), text, pack)
    if args.out:
        _write(args.out, text, pack)
    if args.json or not args.out:
        print(printable(text))
    return 0


def _read_task(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return file.read(MAX_TASK_CHARACTERS + 1)
    except UnicodeDecodeError as error:
        raise SgError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from error


def _write(path: str, text: str, pack: Pack) -> None:
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise SgError(f"{path} cannot be written, as its folder does not exist.")
    write_atomically(path, f"{text}\n".encode())
    print(f"Wrote {path}: about {pack.tokens:,} tokens.", file=sys.stderr)
