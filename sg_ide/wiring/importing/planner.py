"""The plan of one `import`."""

import os
import posixpath
from collections.abc import Iterator

from sg_ide.editors.registry import EDITORS
from sg_ide.git import ask_git
from sg_ide.policy.load import load_policy
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.importing.deny_lists import import_deny_lists
from sg_ide.wiring.importing.files import FileImporter
from sg_ide.wiring.importing.findings import Finder
from sg_ide.wiring.importing.servers import import_servers
from sg_ide.wiring.plan import Plan, PlanNote, WiringRequest
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.sources import Sources
from sg_ide.wiring.team_files import ignored_note, read_standard

# Instructions in these are an example or test data, or come from elsewhere.
_NOT_OURS = {
    "fixtures",
    "testdata",
    "templates",
    "template",
    "examples",
    "vendor",
    "node_modules",
    "third_party",
}


def plan_import(request: WiringRequest) -> Plan:
    plan, policy, drafts = Plan(request), load_policy(request.root), Drafts(request)
    store = RecordStore(drafts)
    standard = read_standard(drafts, store, policy)
    if standard.unreadable:
        raise standard.unreadable
    sources = Sources(drafts, {*store.shared.copies, *store.local.copies}, {})
    finder, files = Finder(drafts, sources), FileImporter(plan, drafts, store, standard)
    files.take(finding for finding in finder.find() if finding.part in policy.manages)
    if "rules" in policy.manages:
        files.point_at_nested(_nested_instructions(drafts))
    if "servers" in policy.manages:
        import_servers(plan, drafts, store, standard)
    if "deny" in policy.manages:
        import_deny_lists(plan, drafts, store, standard, sources)
    store.save()
    plan.changes = sorted([*plan.changes, *drafts.changes()], key=lambda change: change.name)
    plan.notes += [*finder.notes, *map(PlanNote.of, sources.left_out)]
    plan.notes += ignored_note(drafts, [change.path for change in plan.changes if not change.private])
    plan.notes = list(dict.fromkeys(plan.notes))
    return plan


def _nested_instructions(drafts: Drafts) -> Iterator[str]:
    names = sorted({name for editor in EDITORS for name in editor.team.nested})
    patterns = [f":(glob)*/**/{name}" for name in names]
    listing = ask_git(str(drafts.root), "ls-files", "-z", "-co", "--exclude-standard", "--", *patterns) or b""
    for path in filter(None, os.fsdecode(listing).split("\0")):
        folders = posixpath.dirname(path).split("/")
        if drafts.has(path) and not any(each.startswith(".") or each in _NOT_OURS for each in folders):
            yield path
