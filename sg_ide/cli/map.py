"""`map`."""

import argparse

from sg_ide.cli.common import index_of, report, set_handler


def define_map(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 if the map is stale")
    set_handler(parser, _map)


def _map(args: argparse.Namespace) -> int:
    import difflib

    from sg_ide.retrieval.orientation import orient
    from sg_ide.wiring.map_file import MAP_PATH, plan_map, write_map

    with index_of(args) as index:
        orientation = orient(index)
    change = (plan_map if args.check else write_map)(index.root, orientation.markdown)
    if not change.is_stale:
        text = f"{MAP_PATH} is current."
    elif args.check:
        before, after = map(str.splitlines, change)
        diff = difflib.unified_diff(before, after, MAP_PATH, MAP_PATH, lineterm="")
        text = "\n".join([*diff, f"{MAP_PATH} is stale. Run `sg-ide map`."])
    else:
        text = f"{orientation.markdown}\n\nWrote {MAP_PATH}."
    is_stale = change.is_stale and args.check
    data = {"path": MAP_PATH, "stale": is_stale, "written": change.is_stale and not args.check}
    report(args, data | orientation._asdict(), text)
    return int(is_stale)
