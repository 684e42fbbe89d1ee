"""`config`."""

import argparse
import os

from sg_ide.cli.common import report, set_handler
from sg_ide.models.user_config import NAMES, load_settings, settings_path


def define_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("show", "set", "unset"), default="show")
    parser.add_argument("name", nargs="?", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("value", nargs="?", metavar="VALUE", help="for `set`; never a key")
    parser.set_defaults(usage_error=parser.error)
    set_handler(parser, _config)


def _config(args: argparse.Namespace) -> int:
    from sg_ide.models.readiness import readiness
    from sg_ide.models.user_config_edit import change_setting

    given = (args.name is not None) + (args.value is not None)
    if given != ("show", "unset", "set").index(args.action):
        args.usage_error("use `config`, `config set NAME VALUE` or `config unset NAME`")
    if given:
        change_setting(args.name, args.value)
    settings, rows = load_settings(os.environ), readiness(os.environ)
    data = {
        "path": str(settings_path()),
        "settings": {name: setting._asdict() for name, setting in settings.items()},
        "readiness": [row._asdict() for row in rows],
    }
    lines = [
        f"  {name} = {value}" + ("" if source == "file" else f"  (from {source})")
        for name, (value, source) in settings.items()
    ]
    report(args, data, "\n".join([str(settings_path()), *lines, *(f"{r.name}: {r.detail}" for r in rows)]))
    return 0
