"""The steps of `wire`, `unwire` and `import`: choose, plan, show, confirm, apply, try out, report."""

import argparse
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from sg_ide.cli.common import progress_bar, report, root_of
from sg_ide.cli.preset_flow import fetch_presets
from sg_ide.cli.wiring_terminal import Screen, confirm, has_terminal, pick_editors
from sg_ide.config import CONFIG_PATH
from sg_ide.context.sources.constraints import constraint_overflow
from sg_ide.diagnosis.new_terminal import in_new_terminal, login_finds_program
from sg_ide.diagnosis.probe import probe_setups
from sg_ide.editors.editor import Editor
from sg_ide.editors.machine import Machine
from sg_ide.editors.registry import EDITORS, detect, editor_named, in_order, installed_evidence
from sg_ide.editors.site import Scope
from sg_ide.errors import SgError
from sg_ide.layers import note_packages
from sg_ide.members import members_of
from sg_ide.memory.checkout import require_checked_out, require_sound_team_files
from sg_ide.plurals import counted
from sg_ide.policy.editor_names import EDITOR_NAMES
from sg_ide.policy.load import load_policy
from sg_ide.repo import require_project
from sg_ide.reports import wiring_text as text
from sg_ide.reports.wiring import ChosenEditors, IndexSizeData, UnwireData, WireData, import_data, plan_data
from sg_ide.wiring import transaction
from sg_ide.wiring.guard_drift import checks_need_wire
from sg_ide.wiring.importing.planner import plan_import
from sg_ide.wiring.plan import Plan, PlanNote, WiringRequest
from sg_ide.wiring.planner import plan_unwire, plan_wire, wired_editors
from sg_ide.wiring.purge import purge, purged_folder


def wire(args: argparse.Namespace) -> int:
    if args.update and (args.check or args.scope != "project"):
        args.usage_error("--update goes with neither --check nor another scope than the project's")
    screen = Screen(quiet=args.json)
    request = _begin(args, screen, args.scope, writes=not (args.dry_run or args.check))
    if args.check and args.scope != "user":
        require_sound_team_files(str(request.root))
    request = replace(request, accepts_earlier=args.check, may_extend_path=not args.no_modify_path)
    request, chosen = _choose(args, replace(request, tracked_only=args.check and args.scope == "project"))
    if request.machine.can_link and not (args.check or args.no_probe or args.no_modify_path):
        request = replace(request, login_lacks_program=login_finds_program(request.machine) is False)
    if args.scope == "project" and not args.check:
        request = replace(request, fetched=fetch_presets(args, request, screen, may_ask=_may_ask(args)))
    replan = partial(_plan_with_budget, request, is_check=args.check)
    plan = replan()
    data = plan_data(plan, chosen, {}, applied=False)
    if args.check:
        screen.diff(plan.diff())
        screen.show(text.check_rows(plan))
        data["ok"] &= not plan.changes
        report(args, data, "")
        return int(not data["ok"])
    screen.show(text.editor_rows(chosen))
    if not plan.setups:
        screen.show(text.note_rows(plan))
        reasons = [f"\n{note.editor.title}: {note.text}" for note in plan.notes if note.editor and args.json]
        raise SgError(f"No editor is left to wire at {args.scope} scope.{''.join(reasons)}")
    applied = _carry_out(args, screen, plan, replan)
    if applied is None:
        report(args, data, "")
        return 0 if args.dry_run else 1
    # At user scope the folder that we happen to be in stays untouched.
    root = None if args.scope == "user" else str(request.root)
    if root:
        note_packages(root)
    index = _build_index(root, screen) if root and not args.no_index else None
    with screen.waiting("Starting the server and the hook"):
        machine = (
            in_new_terminal(request.machine)
            if applied.path_command and not args.no_probe
            else request.machine
        )
        results = probe_setups([] if args.no_probe else applied.setups, root, machine.editor_environment())
    screen.show(text.closing_rows(applied, results))
    done: WireData = {**plan_data(applied, chosen, results, applied=True), "index": index}
    report(args, done, "")
    return int(not done["ok"])


def unwire(args: argparse.Namespace) -> int:
    screen = Screen(quiet=args.json)
    scopes: list[Scope] = [args.scope] if args.scope else ["project", "local"]
    request = _begin(args, screen, scopes[0], writes=not args.dry_run)
    request = replace(request, editors=tuple(_named(args.agent)) or EDITORS, whole=not args.agent)
    wiring = wired_editors(request)
    wired = in_order(editor for scope in scopes for editor in wiring[scope])
    doomed = purged_folder(request, wiring, scopes) if args.purge else None
    plan = plan_unwire(request, scopes)
    applied = _carry_out(args, screen, plan, lambda: plan_unwire(request, scopes), doomed)
    if applied and doomed:
        purge(doomed)
    chosen = [editor for editor in _named(args.agent) or wired if editor not in request.skipped]
    if applied:
        screen.show(text.unwired_rows(applied, [editor for editor in chosen if editor in wired]))
    common = plan_data(applied or plan, dict.fromkeys(chosen, ""), {}, applied=applied is not None)
    data: UnwireData = {**common, "ok": True, "purge": doomed is not None}
    report(args, data, "")
    return 0 if applied or args.dry_run else 1


def import_files(args: argparse.Namespace) -> int:
    screen = Screen(quiet=args.json)
    args.skip, args.follow_links = [], False
    request = _begin(args, screen, "project", writes=not args.dry_run)
    plan = plan_import(request)
    applied = _carry_out(args, screen, plan, lambda: plan_import(request))
    if applied and applied.changes:
        screen.line("The editors' files are as they were. `sg-ide wire` now gives each editor what it lacks.")
    report(args, import_data(applied or plan, applied=applied is not None), "")
    return 0 if applied or args.dry_run else 1


def _plan_with_budget(request: WiringRequest, *, is_check: bool) -> Plan:
    plan = plan_wire(request)
    if request.scope != "user" and (overflow := constraint_overflow(str(request.root))):
        plan.notes.append(
            PlanNote(overflow.cause, overflow.fix, "fault" if is_check else "warning", failed=is_check)
        )
    return plan


def _begin(args: argparse.Namespace, screen: Screen, scope: Scope, *, writes: bool) -> WiringRequest:
    root = root_of(args)
    if scope != "user":
        require_project(root)
        require_checked_out(root)
    request = WiringRequest(
        Path(root), Machine.current(), scope, skipped=tuple(_named(args.skip)), follow_links=args.follow_links
    )
    if writes and transaction.recover(request):
        screen.line("An earlier run was interrupted. What it had changed was undone.\n")
    return request


def _choose(args: argparse.Namespace, request: WiringRequest) -> tuple[WiringRequest, ChosenEditors]:
    """The editors that were named, else those of the policy, else those that the user picks or has."""
    machine, scope = request.machine, request.scope
    policy = load_policy(request.root) if scope == "project" else None
    if args.agent:
        evidence = {editor: installed_evidence(editor, machine) or "" for editor in _named(args.agent)}
    elif policy and (policy.editors or (args.check and policy.lists_editors)):
        evidence = dict.fromkeys(_named(policy.editors), f"listed in {CONFIG_PATH}")
        request = replace(request, whole=True, only_if_installed=True)
    else:
        evidence = dict.fromkeys(wired_editors(request)[scope], "already wired")
        if args.check and not evidence:
            raise SgError(
                f"Nothing is wired here at {scope} scope, so there is nothing to check.", "Run `sg-ide wire`."
            )
        if not args.check:
            evidence |= detect(None if scope == "user" else request.root, machine)
            evidence = pick_editors(evidence) if _may_ask(args) else evidence
            if not evidence:
                raise SgError(
                    "No editor was found or chosen.",
                    f"Name one with --agent NAME: {', '.join(EDITOR_NAMES)}.",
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
        screen.show(text.plan_rows(plan, doomed))
        if getattr(args, "update", False) and not args.dry_run:
            screen.diff("".join(change.diff() for change in plan.changes if "preset" in change.holds))
        return plan

    if args.yes and not args.dry_run and plan.changes:
        # Planned again under the lock, this run builds on another that has just ended.
        return transaction.apply(plan, lambda: shown(replan()))
    shown(plan)
    if args.dry_run:
        screen.diff(plan.diff())
        screen.line("This was a dry run, so nothing was written.")
        return None
    if not args.yes and (plan.changes or doomed):
        if not _may_ask(args):
            raise SgError(
                "There is no terminal to ask in.", "Pass --yes to go ahead, or --dry-run to see the diffs."
            )
        if not confirm(lambda: screen.diff(plan.diff())):
            screen.line("Nothing was written.")
            return None
    return transaction.apply(plan) if plan.changes else plan


def _build_index(root: str, screen: Screen) -> IndexSizeData | None:
    from sg_ide.index.refresh import refresh
    from sg_ide.reports.index import index_notices, named_members

    planned_for = set(members_of(root))
    try:
        with progress_bar("Indexing") as progress:
            done = refresh(root, progress=progress)
    except (SgError, sqlite3.Error) as error:
        # The wiring stands without it, so the user should still learn what is left to approve.
        screen.line(f"The index could not be built: {error}\n", "yellow")
        return None
    notices = index_notices(root)
    if not planned_for.issuperset(done.members) and checks_need_wire(Path(root)):
        notices.append(
            "The index found repositories with checks. Run `sg-ide wire` again, so that they hold."
        )
    members = f", those of {named_members(done.members)} included" if done.members else ""
    screen.line(f"Indexed {counted(done.files, 'file')} with {counted(done.symbols, 'symbol')}{members}.")
    for notice in notices:
        screen.line(f"! {notice}", "yellow")
    screen.line("")
    return {"files": done.files, "symbols": done.symbols, "members": done.members, "notices": notices}


def _named(names: Iterable[str]) -> list[Editor]:
    return in_order(map(editor_named, names))


def _may_ask(args: argparse.Namespace) -> bool:
    return not (args.yes or args.json) and has_terminal()
