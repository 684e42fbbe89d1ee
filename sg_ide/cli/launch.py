"""`launch`: start a team's server for an editor that cannot fill in its variables or choose its folder."""

import argparse
import os
import re
import shutil
import subprocess

from sg_ide.cli.common import root_of, set_handler
from sg_ide.editors.team_servers import RELAY_PREFIX
from sg_ide.errors import SgError


def define_launch(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "`sg-ide wire` writes this command into the editors that need it. It reads no policy."
    for flag, metavar, meaning in (
        ("--var", "NAME", "put this variable's value wherever {NAME} stands"),
        ("--env", "NAME=VALUE", "set a variable for the server"),
        ("--header", "NAME=VALUE", "send a header to --url"),
    ):
        parser.add_argument(
            flag, action="append", default=[], metavar=metavar, help=f"{meaning} (repeatable)"
        )
    parser.add_argument("--cwd", metavar="DIR", help="start in this folder, from the repository's root")
    parser.add_argument("--url", help="relay standard input and output to this HTTP server")
    parser.add_argument("words", nargs="*", metavar="COMMAND", help="the server's command, after --")
    set_handler(parser, _launch, reports=False)


def _launch(args: argparse.Namespace) -> int:
    if bool(args.url) == bool(args.words):
        args.usage_error("give either --url or a command")
    values = {name: _value_of(name) for name in args.var}

    def filled(text: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), text)

    def table(pairs: list[str]) -> dict[str, str]:
        return {name: filled(value) for name, _, value in (pair.partition("=") for pair in pairs)}

    if args.url:
        from sg_ide.server.relay import relay

        return relay(filled(args.url), table(args.header))
    if args.cwd:
        os.chdir(os.path.join(root_of(args), os.path.expanduser(filled(args.cwd))))
    return _run(list(map(filled, args.words)), {**os.environ, **table(args.env)})


def _value_of(name: str) -> str:
    relayed = os.environ.get(RELAY_PREFIX + name, "")
    value = os.environ.get(name) or (relayed if relayed != f"${{env:{name}}}" else "")
    if not value:
        raise SgError(f"This server needs {name}, which is not set.", "Set it, and restart the editor.")
    return value


def _run(words: list[str], environment: dict[str, str]) -> int:
    program = shutil.which(words[0], path=environment.get("PATH"))
    if program is None:
        raise SgError(f"The server's program {words[0]} was not found.")
    if os.name == "nt":
        return subprocess.call([program, *words[1:]], env=environment)
    os.execve(program, words, environment)
