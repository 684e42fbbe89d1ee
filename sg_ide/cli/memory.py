"""`constraint`, `decision` and `log`."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sg_ide.cli.common import (
    AnyReport,
    Handler,
    positive_int,
    root_of,
    set_handler,
    text_or_stdin,
    workspace_of,
)
from sg_ide.memory import constraints, decisions, log_queries
from sg_ide.memory.check_form import Check, check_problem, typed_check
from sg_ide.memory.constraints_parser import Constraint
from sg_ide.memory.guards import CheckKind
from sg_ide.memory.layered import folder_with
from sg_ide.quoting import as_sentence
from sg_ide.repo import nearest_root
from sg_ide.reports import memory as reports

_DECISION_ACTIONS = ("add", "list", "search")
_LOG_ACTIONS = ("list", "search", "clear")
_CHECK_OPTIONS: dict[CheckKind, tuple[str, str]] = {
    "read": ("", "refuse to read the paths, and leave them out of the index"),
    "edit": ("", "refuse to change the paths"),
    "command": ("WORDS", "refuse a command with these words, such as 'git push --force'"),
    "text": ("REGEX", "report an added line that matches"),
    "call": ("NAME", "report an added call, such as os.system"),
    "import": ("MODULE", "report an added import of the module, or of one inside it"),
}


def define_constraint(parser: argparse.ArgumentParser) -> None:
    set_handler(parser, _list)
    actions = parser.add_subparsers(metavar="ACTION")

    def action(name: str, summary: str, handler: Handler) -> argparse.ArgumentParser:
        subparser = actions.add_parser(name, help=summary, description=as_sentence(summary))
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
        checks = subparser.add_argument_group("at most one check").add_mutually_exclusive_group()
        for kind, (metavar, meaning) in _CHECK_OPTIONS.items():
            takes: dict[str, Any] = (
                {"metavar": metavar} if metavar else {"action": "store_const", "const": ""}
            )
            checks.add_argument(f"--forbid-{kind}", help=meaning, **takes)
    for subparser in (
        action("confirm", "make a proposal binding, and record that as a decision", _confirm),
        action("remove", "delete a rule or a proposal", _remove),
    ):
        subparser.add_argument("which", nargs="+", metavar="ID", help="its id, or words that only it has")
    action("list", "show the rules and proposals, and which are not committed", _list)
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
    parser.add_argument("--conversation", metavar="ID", help="only the one whose id starts so")
    parser.add_argument("--limit", type=positive_int, default=20, metavar="N", help="at most N (default 20)")
    set_handler(parser, _log)


def _add(args: argparse.Namespace) -> AnyReport:
    root, text, check = nearest_root(args.path), text_or_stdin(args.text), _check_of(args)
    return _change(args, "Added", lambda: constraints.add_constraint(root, text, args.glob, check))


def _propose(args: argparse.Namespace) -> AnyReport:
    root, text, check = nearest_root(args.path), text_or_stdin(args.text), _check_of(args)
    return _change(
        args, "Proposed", lambda: constraints.propose_constraint(root, text, args.glob, check=check)
    )


def _confirm(args: argparse.Namespace) -> AnyReport:
    return _change(args, "Confirmed", lambda: constraints.confirm_constraint(*_named(args)))


def _remove(args: argparse.Namespace) -> AnyReport:
    return _change(args, "Removed", lambda: (constraints.remove_constraint(*_named(args)), True))


def _check_of(args: argparse.Namespace) -> Check | None:
    given = ((kind, getattr(args, f"forbid_{kind}")) for kind in _CHECK_OPTIONS)
    check = next((typed_check(kind, value) for kind, value in given if value is not None), None)
    if check and check.kind == "text" and not check_problem("", (), check):
        from sg_ide.checks.text_search import refuse_runaway

        refuse_runaway(check.value)
    return check


def _change(args: argparse.Namespace, verb: str, act: Callable[[], tuple[Constraint, bool]]) -> AnyReport:
    from sg_ide.wiring.block_refresh import blocks_kept_current
    from sg_ide.wiring.guard_drift import checks_need_wire

    root = Path(root_of(args))
    with blocks_kept_current(root) as blocks:
        rule, changed = act()
    needs_wire = rule.confirmed and (blocks.is_behind or (bool(rule.check) and checks_need_wire(root)))
    return reports.constraint_change_report(verb, rule, changed, blocks.updated, needs_wire)


def _named(args: argparse.Namespace) -> tuple[str, str]:
    reference = " ".join(args.which)
    return folder_with(root_of(args), reference), reference


def _list(args: argparse.Namespace) -> AnyReport:
    return reports.constraints_report(root_of(args))


def _aggregate(args: argparse.Namespace) -> AnyReport:
    return reports.aggregate_report(root_of(args))


def _decision(args: argparse.Namespace) -> AnyReport:
    action, text = _split_action(args.words, _DECISION_ACTIONS, "add" if args.words else "list")
    if action == "add":
        return reports.recorded_report(decisions.record_decision(root_of(args), text, args.why))
    return reports.decisions_report(decisions.search_decisions(root_of(args), text, args.limit), text)


def _log(args: argparse.Namespace) -> AnyReport:
    root = workspace_of(args)
    action, query = _split_action(args.words, _LOG_ACTIONS, "search")
    if args.clear or action == "clear":
        return reports.cleared_report(log_queries.clear_log(root, args.conversation))
    entries = log_queries.search_log(root, query, args.limit, args.conversation or "")
    return reports.log_report(entries, query, log_queries.retention_days(root))


def _split_action(words: list[str], actions: tuple[str, ...], default: str) -> tuple[str, str]:
    """The action that the first word names, and the text. `log clear cache` is a search, not a deletion."""
    if words and words[0] in actions and (len(words) == 1 or words[0] in ("add", "search")):
        return words[0], text_or_stdin(words[1:])
    return default, text_or_stdin(words)
