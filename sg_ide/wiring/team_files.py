"""The part of a plan that comes from the team's standard: the copies, and what the hook is left to give."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import ConfigEntry
from sg_ide.editors.registry import EDITORS
from sg_ide.editors.site import Scope
from sg_ide.layers import layers_above, own_layers, package_layer, packages_in
from sg_ide.plurals import counted
from sg_ide.policy.load import Policy
from sg_ide.policy.skills import SKILLS_DIR
from sg_ide.policy.standard import Standard, load_standard
from sg_ide.wiring.copies import CopyWriter
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.layout import Layouts
from sg_ide.wiring.plan import EarlierEntry, Plan, PlanNote
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.releases import EARLIER_RELEASES
from sg_ide.wiring.sources import Sources

MAX_NAMED_FILES = 8


def read_standard(drafts: Drafts, store: RecordStore, policy: Policy) -> Standard:
    root = str(drafts.root)
    packages = packages_in(root)
    left_out = [each for each in packages if drafts.checkout.leaves_out_part_of(f"{each}/.sg/")]
    layers = own_layers(root, {"extends": list(policy.presets)})
    layers += sorted({*layers_above(root, packages), *(package_layer(root, each) for each in left_out)})
    sources = Sources(drafts, {*store.shared.copies, *store.local.copies}, drafts.request.fetched)
    standard = load_standard(policy, layers, sources)
    return replace(standard, problems=[*sources.left_out, *standard.problems])


def scripts_of(standard: Standard) -> dict[str, list[str]]:
    found = {skill.source: skill.scripts() for skill in standard.skills}
    found |= {agent.source: agent.powers() for agent in standard.subagents}
    return {source: scripts for source, scripts in found.items() if scripts}


class TeamFiles:
    def __init__(
        self, plan: Plan, drafts: Drafts, store: RecordStore, layouts: Layouts, policy: Policy
    ) -> None:
        self._plan, self._drafts, self._store, self._layouts, self._policy = (
            plan,
            drafts,
            store,
            layouts,
            policy,
        )

    def settle(
        self, scope: Scope, before: list[Editor], after: list[Editor], chosen: Collection[Editor]
    ) -> None:
        """`chosen` get all that is theirs. The others get only what changes because editors come or go."""
        plan, store, request = self._plan, self._store, self._plan.request
        placement, team = self._layouts.arranged(after, scope)
        earlier = self._layouts.arranged(before, scope)[1]
        plan.notes += [note for note in (*placement.notes, *team.notes) if note.editor in chosen]
        carriers = store.at(scope).carriers
        for name in carriers.keys() - {editor.name for editor in after}:
            del carriers[name]
        for editor in after:
            if editor in chosen or team.carriers[editor] != earlier.carriers.get(editor):
                carriers[editor.name] = team.carriers[editor] if editor.has_prompt_hook else {}
        if scope != "project":
            return
        had = {copy.path for copy in earlier.copies}
        due = [copy for copy in team.copies if copy.path not in had or {*chosen} & {*copy.editors}]
        # A repository may have had its skills since before a release that copies them.
        excused = [
            copy
            for copy in due
            if copy.source.startswith(SKILLS_DIR)
            and all(each in before and self._layouts.is_earlier(each, scope) for each in copy.editors)
        ]
        plan.earlier += [
            EarlierEntry(copy.editors[0], ConfigEntry(Path(copy.path)), EARLIER_RELEASES[0])
            for copy in excused
        ]
        skipped = {copy.path for copy in excused}
        writer = CopyWriter(self._drafts, store, self._policy, self._layouts.standard)
        writer.put([c for c in due if c.path not in skipped and not {*c.editors} <= {*request.skipped}])
        gone = [editor for editor in (*before, *request.editors) if editor not in (*after, *request.skipped)]
        touched = set(EDITORS) - {*request.skipped} if request.whole else {*chosen, *gone}
        writer.remove_all_but({copy.path for copy in team.copies}, touched, after, wires=bool(chosen))
        plan.changes += writer.changes
        plan.notes += writer.notes


def ignored_note(drafts: Drafts, paths: Collection[Path]) -> list[PlanNote]:
    """For files that are meant to be committed."""
    reals = (drafts.resolve(path) for path in paths)
    names = sorted(
        drafts.ignored(r.relative_to(drafts.root).as_posix() for r in reals if r.is_relative_to(drafts.root))
    )
    if not names:
        return []
    more = f" and {counted(len(names) - MAX_NAMED_FILES, 'more file')}" * (len(names) > MAX_NAMED_FILES)
    cause = f"Git ignores {', '.join(names[:MAX_NAMED_FILES])}{more}, which a clone will therefore lack."
    return [PlanNote(cause, "Change .gitignore, or have each teammate run `sg-ide wire`.")]
