"""`config`."""

import argparse
import os

from sg_ide.cli.common import AnyReport, set_handler
from sg_ide.models.user_config import NAMES


def define_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("show", "set", "unset"), default="show")
    parser.add_argument("name", nargs="?", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("value", nargs="?", metavar="VALUE", help="for `set`; never a key")
    set_handler(parser, _config)


def _config(args: argparse.Namespace) -> AnyReport:
    from sg_ide.models.user_config_edit import change_setting
    from sg_ide.reports.config import config_report

    given = (args.name is not None) + (args.value is not None)
    if given != ("show", "unset", "set").index(args.action):
        args.usage_error("use `config`, `config set NAME VALUE` or `config unset NAME`")
    if given:
        change_setting(args.name, args.value)
    return config_report(os.environ)
