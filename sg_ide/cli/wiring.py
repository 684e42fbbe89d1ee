"""`wire`, `unwire` and `import`."""

import argparse
from collections.abc import Iterable

from sg_ide.cli.common import set_handler
from sg_ide.errors import SgError
from sg_ide.policy.editor_names import EDITOR_NAMES, EditorName, editor_name


def define_wire(parser: argparse.ArgumentParser) -> None:
    _add_common_options(parser, "the policy's editors, or else those that are found")
    parser.add_argument(
        "--scope",
        choices=("project", "local", "user"),
        default="project",
        help="project: files that the team shares (default); local: untracked files; user: all repositories",
    )
    parser.add_argument(
        "--check", action="store_true", help="write nothing; exit 1 with a diff if tracked files have drifted"
    )
    parser.add_argument(
        "--update", action="store_true", help="move the presets to their refs, and show the diff"
    )
    parser.add_argument("--no-index", action="store_true", help="leave the index to be built on first use")
    parser.add_argument("--no-probe", action="store_true", help="do not try the server and the hook")
    parser.add_argument(
        "--no-modify-path", action="store_true", help="leave your shell's start-up files alone"
    )
    set_handler(parser, _wire)


def define_unwire(parser: argparse.ArgumentParser) -> None:
    _add_common_options(parser, "all")
    parser.add_argument(
        "--scope", choices=("project", "local", "user"), help="one scope (default: project and local)"
    )
    parser.add_argument(
        "--purge", action="store_true", help="also delete .sg/, with the team's constraints and decisions"
    )
    set_handler(parser, _unwire)


def define_import(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It changes no editor's file. Run `sg-ide wire` afterwards."
    _add_consent(parser)
    set_handler(parser, _import)


def _add_consent(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="print the diffs and write nothing")
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask")


def _add_common_options(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--agent",
        "--ide",
        action="extend",
        type=_editors,
        default=[],
        metavar="NAME",
        help=f"{', '.join(EDITOR_NAMES)} or all; repeatable (default: {default})",
    )
    parser.add_argument(
        "--skip", action="extend", type=_editors, default=[], metavar="NAME", help="leave an editor as it is"
    )
    _add_consent(parser)
    parser.add_argument(
        "--follow-links", action="store_true", help="also edit files behind links that leave the repository"
    )


def _editors(text: str) -> Iterable[EditorName]:
    try:
        return EDITOR_NAMES if text.lower() == "all" else [editor_name(name) for name in text.split(",")]
    except SgError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _wire(args: argparse.Namespace) -> int:
    from sg_ide.cli.wiring_flow import wire

    return wire(args)


def _unwire(args: argparse.Namespace) -> int:
    from sg_ide.cli.wiring_flow import unwire

    return unwire(args)


def _import(args: argparse.Namespace) -> int:
    from sg_ide.cli.wiring_flow import import_files

    return import_files(args)
