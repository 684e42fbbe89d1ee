"""`constraint`, `decision` and `log`."""

import argparse
import os

from sg_ide.cli.common import Handler, positive_int, report, root_of, set_handler, text_or_stdin
from sg_ide.memory import constraints, decisions, log_queries
from sg_ide.memory.constraints import Constraint

_DECISION_ACTIONS = ("add", "list", "search")
_LOG_ACTIONS = ("list", "search", "clear")


def define_constraint(parser: argparse.ArgumentParser) -> None:
    set_handler(parser, _list_constraints)
    actions = parser.add_subparsers(metavar="ACTION")

    def action(name: str, summary: str, handler: Handler) -> argparse.ArgumentParser:
        subparser = actions.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        set_handler(subparser, handler, reports=False)
        # A default here would undo a `--json` given before the action.
        subparser.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON")
        return subparser

    for subparser in (
        action("add", "add a rule that goes with every work prompt", _add),
        action("propose", "add a rule that binds nobody until it is confirmed", _propose),
    ):
        subparser.add_argument("text", nargs="+", help="the rule; - reads it from standard input")
        subparser.add_argument(
            "--glob", "--paths", action="append", default=[], help="only for these paths (repeatable)"
        )
    for subparser in (
        action("confirm", "make a proposal binding, and record that as a decision", _confirm),
        action("remove", "delete a rule or a proposal", _remove),
    ):
        subparser.add_argument("which", nargs="+", metavar="ID", help="its id, or words that only it has")
    action("list", "show the rules and proposals, and which are not committed", _list_constraints)
    action("aggregate", "import the rules in editors' rules files as proposals", _aggregate)


def define_decision(parser: argparse.ArgumentParser) -> None:
    parser.usage = "sg-ide decision [add] TEXT [--why REASON] | search QUERY | list"
    parser.add_argument("words", nargs="*", metavar="TEXT", help="what was settled, or what to look for")
    parser.add_argument("--why", default="", metavar="REASON", help="the reason, kept with the decision")
    parser.add_argument("--limit", type=positive_int, default=20, metavar="N", help="at most N (default 20)")
    set_handler(parser, _decision)


def define_log(parser: argparse.ArgumentParser) -> None:
    parser.usage = "sg-ide log [[search] QUERY | clear] [--conversation ID] [--limit N]"
    parser.add_argument("words", nargs="*", metavar="QUERY", help="what to look for (default: the newest)")
    parser.add_argument("--clear", action="store_true", help="delete the log; the same as `log clear`")
    parser.add_argument("--conversation", default="", metavar="ID", help="only the one whose id starts so")
    parser.add_argument("--limit", type=positive_int, default=20, metavar="N", help="at most N (default 20)")
    set_handler(parser, _log)


def _add(args: argparse.Namespace) -> int:
    constraint, changed = constraints.add_constraint(root_of(args), text_or_stdin(args.text), args.glob)
    return _show_change(args, constraint, changed, "Added" if changed else "Already there:")


def _propose(args: argparse.Namespace) -> int:
    constraint, changed = constraints.propose_constraint(root_of(args), text_or_stdin(args.text), args.glob)
    return _show_change(args, constraint, changed, "Proposed" if changed else "Already there:")


def _confirm(args: argparse.Namespace) -> int:
    constraint, changed = constraints.confirm_constraint(root_of(args), " ".join(args.which))
    return _show_change(args, constraint, changed, "Confirmed" if changed else "Already confirmed:")


def _remove(args: argparse.Namespace) -> int:
    from sg_ide.memory.listing import describe_constraint

    constraint = constraints.remove_constraint(root_of(args), " ".join(args.which))
    data = {"constraint": describe_constraint(constraint), "changed": True}
    report(args, data, f"Removed {constraint.id}  {constraint.scoped_text}")
    return 0


def _show_change(args: argparse.Namespace, constraint: Constraint, changed: bool, verb: str) -> int:
    from sg_ide.memory.listing import describe_constraint

    text = f"{verb} {constraint.id}  {constraint.scoped_text}"
    if not constraint.confirmed:
        text += f"\nIt binds nobody until you run: sg-ide constraint confirm {constraint.id}"
    report(args, {"constraint": describe_constraint(constraint), "changed": changed}, text)
    return 0


def _list_constraints(args: argparse.Namespace) -> int:
    from sg_ide.memory.listing import constraint_listing

    report(args, *constraint_listing(root_of(args)))
    return 0


def _aggregate(args: argparse.Namespace) -> int:
    from sg_ide.memory.aggregate import aggregate_constraints
    from sg_ide.memory.listing import describe_constraint

    found = aggregate_constraints(root_of(args))
    lines = [f"{constraint.id}  {constraint.bullet}" for constraint in found.proposed]
    lines += [f"Skipped: {reason}" for reason in found.skipped]
    if found.files:
        lines.append(f"Read {', '.join(found.files)}: {len(found.proposed)} new, {found.duplicates} known.")
    else:
        lines.append("Found no rules files, such as AGENTS.md, CLAUDE.md or .cursor/rules/.")
    if found.proposed:
        lines.append("They bind nobody yet. Run `sg-ide constraint confirm ID` or `remove ID` on each.")
    data = {**found._asdict(), "proposed": [describe_constraint(c) for c in found.proposed]}
    report(args, data, "\n".join(lines))
    return 0


def _decision(args: argparse.Namespace) -> int:
    action, text = _split_action(args.words, _DECISION_ACTIONS, "add" if args.words else "list")
    if action == "add":
        # Claude Code tells the commands that it runs which conversation they belong to.
        conversation = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
        found = [decisions.record_decision(root_of(args), text, args.why, conversation)]
        shown = f"Recorded in {decisions.DECISIONS_PATH}: {found[0].text}"
    else:
        found = decisions.search_decisions(root_of(args), text, args.limit)
        nothing = "No decision matches." if text else "No decisions yet."
        shown = "\n".join(decision.dated_text for decision in found) or nothing
    report(args, {"decisions": [decision._asdict() for decision in found]}, shown)
    return 0


def _log(args: argparse.Namespace) -> int:
    root = root_of(args)
    action, query = _split_action(args.words, _LOG_ACTIONS, "search")
    if args.clear or action == "clear":
        count = log_queries.clear_log(root, args.conversation)
        report(args, {"cleared": count}, f"Log entries deleted: {count}. Constraints and decisions stay.")
        return 0
    entries = log_queries.search_log(root, query, args.limit, args.conversation)
    days = log_queries.retention_days(root)
    nothing = f"{'Nothing in the log matches' if query else 'The log is empty'}. It keeps {days} days."
    data = {"entries": [log_queries.describe_entry(entry) for entry in entries], "retention_days": days}
    report(args, data, "\n".join(map(log_queries.entry_line, entries)) or nothing)
    return 0


def _split_action(words: list[str], actions: tuple[str, ...], default: str) -> tuple[str, str]:
    """The action that the first word names, and the text. `log clear cache` is a search, not a deletion."""
    if words and words[0] in actions and (len(words) == 1 or words[0] in ("add", "search")):
        return words[0], text_or_stdin(words[1:])
    return default, text_or_stdin(words)
