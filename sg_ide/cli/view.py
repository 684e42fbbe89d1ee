"""`view`."""

import argparse
import os
import sys

from sg_ide.atomic import write_atomically
from sg_ide.cli.common import own_index_of, report, root_of, set_handler
from sg_ide.errors import SgError
from sg_ide.repo import local_path
from sg_ide.reports.view import view_report

PAGE_NAME = "view.html"


def define_view(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--export", metavar="FILE", help="write the page to this file, and do not open it")
    parser.add_argument(
        "--no-prompts", action="store_true", help="leave out your last prompts and the code they were given"
    )
    set_handler(parser, _view)


def _view(args: argparse.Namespace) -> int:
    from sg_ide.viewer.page import render_page
    from sg_ide.viewer.snapshot import snapshot

    path = _private_page(root_of(args)) if args.export is None else _checked(args.export)
    with own_index_of(args) as index:
        data = snapshot(index, with_prompts=not args.no_prompts)
    page = render_page(data).encode()
    write_atomically(path, page)
    report(args, *view_report(path, len(page), data, is_shared=bool(args.export)))
    if args.export is None and not args.json and sys.stdout.isatty():
        _open_in_browser(path)
    return 0


def _private_page(root: str) -> str:
    """It quotes the log, so it gets the log's permissions."""
    from sg_ide.memory.log import private_opener

    path = local_path(root, PAGE_NAME, create=True)
    with open(path, "ab", opener=private_opener):
        return path


def _checked(path: str) -> str:
    if not path.lower().endswith((".html", ".htm")) or os.path.isdir(path):
        raise SgError(f"{path!r} is not the name of an HTML file.", "Give one such as map.html.")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise SgError(f"The folder {os.path.dirname(path)} does not exist.", "Create it, or choose another.")
    if os.path.islink(path):
        raise SgError(f"{path} is a link, so it is not overwritten.", "Choose another name.")
    return os.path.abspath(path)


def _open_in_browser(path: str) -> None:
    import webbrowser
    from pathlib import Path

    if not webbrowser.open(Path(path).as_uri()):
        print("No browser was found. Open the file in one.")
