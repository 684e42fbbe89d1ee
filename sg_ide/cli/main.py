"""Parse the command line, run one command and turn its errors into messages."""

import argparse
import importlib
import io
import os
import sqlite3
import sys
from collections.abc import Collection, Sequence

from sg_ide import __version__
from sg_ide.cli.commands import COMMANDS, SECTIONS, Command
from sg_ide.errors import SgError
from sg_ide.ownership import give_tree_to_folder_owner
from sg_ide.quoting import as_sentence
from sg_ide.repo import LOCAL_DIR, find_root

EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130


def run(arguments: Sequence[str]) -> int:
    _use_utf8()
    args = argparse.Namespace(path=".")
    try:
        code = _dispatch(arguments, args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough; this stops Python from complaining at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (SgError, OSError) as error:
        print(f"sg-ide: {error}", file=sys.stderr)
        return EXIT_FAILED
    except sqlite3.DatabaseError as error:
        fix = "If the index is damaged, `sg-ide index --force` rebuilds it."
        print(f"sg-ide: {error}. {fix}", file=sys.stderr)
        return EXIT_FAILED
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except Exception as error:
        from sg_ide.failures import CRASH_LOG, note_failure

        print(f"sg-ide: {note_failure(args.path, error, CRASH_LOG)}", file=sys.stderr)
        return EXIT_FAILED
    return code


def _dispatch(arguments: Sequence[str], args: argparse.Namespace) -> int:
    from sg_ide.cli.common import report

    words = arguments[2:] if arguments and arguments[0] == "--path" else arguments
    named = [command for command in COMMANDS if words and words[0] in (command.name, *command.aliases)]
    parser = build_parser(named or COMMANDS)
    if parser.parse_args(arguments, args).command is None:
        parser.print_help()
        return EXIT_USAGE
    try:
        outcome = args.run(args)
    finally:
        if os.path.exists(args.path):
            give_tree_to_folder_owner(os.path.join(find_root(args.path), LOCAL_DIR))
    if isinstance(outcome, int):
        return outcome
    report(args, *outcome)
    return 0


def build_parser(commands: Collection[Command]) -> argparse.ArgumentParser:
    """A parser for `commands` alone, so that one command does not pay for importing the others."""
    parser = argparse.ArgumentParser(
        prog="sg-ide",
        usage="sg-ide [--path DIR] COMMAND [options]",
        description=_command_listing(),
        epilog="`sg-ide COMMAND --help` explains one command.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"sg-ide {__version__}")
    parser.add_argument("--path", default=".", metavar="DIR", help="a folder in the repository")
    subparsers = parser.add_subparsers(
        dest="command", metavar="COMMAND", prog="sg-ide", help=argparse.SUPPRESS
    )
    for command in commands:
        description = as_sentence(command.summary)
        subparser = subparsers.add_parser(command.name, aliases=command.aliases, description=description)
        module = importlib.import_module(f"sg_ide.cli.{command.module}")
        getattr(module, f"define_{command.name}")(subparser)
    return parser


def _command_listing() -> str:
    lines = ["Give every coding agent the right code and your team's rules, on every prompt."]
    for title, commands in SECTIONS.items():
        lines += ["", f"{title}:", *(f"  {command.name:<12}{command.summary}" for command in commands)]
    return "\n".join(lines)


def _use_utf8() -> None:
    """Windows pipes default to a legacy code page, which cannot carry source code, and to CRLF."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
            if stream is not sys.stdin:
                stream.reconfigure(newline="\n")
