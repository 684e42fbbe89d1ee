"""The one step of any command that fetches a preset. It first says from where."""

import argparse
import sys

from sg_ide.cli.wiring_terminal import Screen, agrees
from sg_ide.errors import SgError
from sg_ide.policy.load import load_policy
from sg_ide.policy.mcp_servers import shown
from sg_ide.policy.skills import Files
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.plan import WiringRequest
from sg_ide.wiring.preset_fetch import fetch_preset
from sg_ide.wiring.presets import due_fetches, with_pin

SHORT = 10


def fetch_presets(
    args: argparse.Namespace, request: WiringRequest, screen: Screen, *, may_ask: bool
) -> dict[str, Files]:
    due = list(due_fetches(Drafts(request), load_policy(request.root), update=args.update))
    for fetch in due:
        what = fetch.pinned[:SHORT] if fetch.keeps_pin else fetch.origin.ref
        line = shown(f"The preset in {fetch.folder} {fetch.reason}. To fetch: {what} of {fetch.origin.git}")
        print(line, file=sys.stderr) if args.json else screen.line(line)
    if due and not (args.yes or args.dry_run or (may_ask and agrees("Fetch?"))):
        raise SgError(
            "Nothing was fetched or written.", "Pass --yes to go ahead, or --dry-run to see the diffs."
        )
    fetched = {}
    for fetch in due:
        commit, files = fetch_preset(request.root, fetch)
        fetched[fetch.folder] = with_pin(fetch.origin, commit, files)
        moves = f"moves from {fetch.pinned[:SHORT]} to" if fetch.pinned else "is pinned to"
        screen.line(f"{fetch.folder} {'stays at' if commit == fetch.pinned else moves} {commit[:SHORT]}.\n")
    return fetched
