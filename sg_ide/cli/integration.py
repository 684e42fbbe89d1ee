"""Commands that editors and shells run: `serve`, `hook` and `completion`."""

import argparse

from sg_ide.cli.commands import COMMANDS
from sg_ide.cli.common import set_handler

SHELLS = ("bash", "zsh", "fish", "tcsh", "powershell")


def define_serve(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Editors start this themselves after `sg-ide wire`. The index is built on first use."
    set_handler(parser, _serve, reports=False)


def define_hook(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Editors run this on each prompt after `sg-ide wire`. It reads the event as JSON, tells the editor"
        " from it, and always exits 0. To see what a prompt would get, use `sg-ide why PROMPT`."
    )
    parser.set_defaults(run=_hook)


def define_completion(parser: argparse.ArgumentParser) -> None:
    parser.epilog = 'For bash, add this line to ~/.bashrc: eval "$(sg-ide completion bash)"'
    parser.add_argument("shell", choices=SHELLS)
    parser.set_defaults(run=_completion)


def _serve(args: argparse.Namespace) -> int:
    from sg_ide.server.app import serve
    from sg_ide.server.roots import find_served_roots

    serve(find_served_roots(args.path))


def _hook(_args: argparse.Namespace) -> int:
    """Reached only when an option comes before `hook`; otherwise the entry point skips this parser."""
    from sg_ide.runtime.hook import run_hook

    return run_hook([])


def _completion(args: argparse.Namespace) -> int:
    import shtab

    from sg_ide.cli.main import build_parser

    parser = build_parser(COMMANDS)
    # `--help` hides this list of commands in favour of a grouped one, and shtab skips what is hidden.
    next(action for action in parser._actions if action.dest == "command").help = None
    print(shtab.complete(parser, args.shell))
    return 0
