"""The steps of `wire` and `unwire`: choose, plan, show, confirm, apply, try out, report."""

import argparse
import os
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sg_ide.cli import wiring_prompts as prompts
from sg_ide.cli.common import report, root_of
from sg_ide.cli.wiring_checks import build_index, try_out
from sg_ide.cli.wiring_output import Screen, plan_data
from sg_ide.config import CONFIG_PATH
from sg_ide.editors.editor import Editor
from sg_ide.editors.machine import Machine
from sg_ide.editors.registry import EDITORS, detect, in_order, installed_evidence, names_of
from sg_ide.editors.site import Scope
from sg_ide.errors import SgError
from sg_ide.repo import STATE_DIR, require_project
from sg_ide.wiring import transaction
from sg_ide.wiring.plan import Plan, Request
from sg_ide.wiring.planner import plan_unwire, plan_wire, wired_editors
from sg_ide.wiring.policy import load_policy

Evidence = dict[Editor, str]


def wire(args: argparse.Namespace) -> int:
    screen = Screen(quiet=args.json)
    request = _begin(args, screen, args.scope, writes=not (args.dry_run or args.check))
    request, evidence = _choose(args, replace(request, tracked_only=args.check and args.scope == "project"))
    plan = plan_wire(request)
    if args.check:
        drifted = bool(plan.changes or plan.faults)
        screen.check_result(plan)
        report(args, {**plan_data(plan, evidence), "applied": False, "ok": not drifted}, "")
        return int(drifted)
    screen.editors(evidence)
    if not plan.setups:
        screen.notes(plan)
        reasons = "".join(
            f"\n{note.editor.title}: {note.text}" for note in plan.notes if note.editor and args.json
        )
        raise SgError(f"No editor is left to wire at {args.scope} scope.{reasons}")
    applied = _carry_out(args, screen, plan, lambda: plan_wire(request))
    if applied is None:
        report(args, {**plan_data(plan, evidence), "applied": False, "ok": not plan.faults}, "")
        return 0 if args.dry_run else 1
    index = None if args.no_index or args.scope == "user" else build_index(request.root, screen)
    results = {} if args.no_probe else try_out(applied, screen)
    screen.closing_lines(applied, results)
    data = plan_data(applied, evidence, results)
    report(args, {**data, "applied": True, "ok": not applied.faults, "index": index}, "")
    return int(bool(applied.faults))


def unwire(args: argparse.Namespace) -> int:
    screen = Screen(quiet=args.json)
    scopes: list[Scope] = [args.scope] if args.scope else ["project", "local"]
    request = _begin(args, screen, scopes[0], writes=not args.dry_run)
    request = replace(request, editors=tuple(in_order(args.agent)) or EDITORS, whole=not args.agent)
    wiring = wired_editors(request)
    wired = in_order(editor for scope in scopes for editor in wiring[scope])
    doomed = _purged_folder(request, wiring, scopes) if args.purge else None
    plan = plan_unwire(request, scopes)
    applied = _carry_out(args, screen, plan, lambda: plan_unwire(request, scopes), doomed)
    if applied and doomed:
        os.unlink(doomed) if doomed.is_symlink() else shutil.rmtree(doomed)
    chosen = [editor for editor in in_order(args.agent) or wired if editor not in request.skipped]
    if applied:
        screen.unwired(applied, [editor for editor in chosen if editor in wired], purged=bool(doomed))
    data = plan_data(applied or plan, dict.fromkeys(chosen, ""))
    report(args, {**data, "applied": applied is not None, "ok": True, "purge": doomed is not None}, "")
    return 0 if applied or args.dry_run else 1


def _begin(args: argparse.Namespace, screen: Screen, scope: Scope, *, writes: bool) -> Request:
    root = root_of(args)
    if scope != "user":
        require_project(root)
    request = Request(
        Path(root), Machine.current(), scope, skipped=tuple(args.skip), follow_links=args.follow_links
    )
    if writes and transaction.recover(request):
        screen.line("An earlier run was interrupted. What it had changed was undone.\n")
    return request


def _choose(args: argparse.Namespace, request: Request) -> tuple[Request, Evidence]:
    """The editors that were named, else those of the policy, else those that the user picks or has."""
    machine, scope = request.machine, request.scope
    policy = load_policy(request.root) if scope == "project" else None
    if args.agent:
        evidence = {editor: installed_evidence(editor, machine) or "" for editor in in_order(args.agent)}
    elif policy and (policy.editors or (args.check and policy.lists_editors)):
        evidence = dict.fromkeys(policy.editors, f"listed in {CONFIG_PATH}")
        request = replace(request, whole=True, only_if_installed=True)
    else:
        evidence = dict.fromkeys(wired_editors(request)[scope], "already wired")
        if args.check and not evidence:
            raise SgError(
                f"Nothing is wired here at {scope} scope, so there is nothing to check.", "Run `sg-ide wire`."
            )
        if not args.check:
            evidence |= detect(None if scope == "user" else request.root, machine)
            evidence = prompts.pick_editors(evidence) if _may_ask(args) else evidence
            if not evidence:
                raise SgError(
                    "No editor was found or chosen.", f"Name one with --agent NAME: {names_of(EDITORS)}."
                )
    chosen = tuple(editor for editor in in_order(evidence) if editor not in request.skipped)
    return replace(request, editors=chosen), {editor: evidence[editor] for editor in chosen}


def _carry_out(
    args: argparse.Namespace,
    screen: Screen,
    plan: Plan,
    replan: Callable[[], Plan],
    doomed: Path | None = None,
) -> Plan | None:
    """Show the plan and apply it. Returns what was applied, or None after a dry run or a no."""

    def shown(plan: Plan) -> Plan:
        screen.plan(plan, doomed)
        return plan

    if args.yes and not args.dry_run and plan.changes:
        # Planned again under the lock, this run builds on another that has just ended.
        return transaction.apply(plan, lambda: shown(replan()))
    shown(plan)
    if args.dry_run:
        screen.diff(plan)
        screen.line("This was a dry run, so nothing was written.")
        return None
    if not args.yes and (plan.changes or doomed):
        if not _may_ask(args):
            raise SgError(
                "There is no terminal to ask in.", "Pass --yes to go ahead, or --dry-run to see the diffs."
            )
        if not prompts.confirm(lambda: screen.diff(plan)):
            screen.line("Nothing was written.")
            return None
    return transaction.apply(plan) if plan.changes else plan


def _purged_folder(request: Request, wiring: dict[Scope, list[Editor]], scopes: list[Scope]) -> Path | None:
    if request.scope == "user":
        raise SgError("--purge deletes a repository's .sg/ folder, so it does not go with --scope user.")
    leaving = set(request.editors) - set(request.skipped)
    staying = [
        each for scope in wiring for each in wiring[scope] if scope not in scopes or each not in leaving
    ]
    if staying:
        raise SgError(f"--purge deletes .sg/, which these would still need: {names_of(in_order(staying))}.")
    folder = request.root / STATE_DIR
    return folder if os.path.lexists(folder) else None


def _may_ask(args: argparse.Namespace) -> bool:
    return not (args.yes or args.json) and prompts.has_terminal()
