"""Which files bring each rule, skill and subagent to each editor: as few as will do, and one for each."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sg_ide.editors.editor import Editor
from sg_ide.editors.forms import Form
from sg_ide.policy.rules import Rule
from sg_ide.policy.skills import SKILL_FILE, Skill, SourceFile
from sg_ide.policy.standard import Standard
from sg_ide.policy.subagents import Subagent
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.formatting import meaning, says_the_same
from sg_ide.wiring.plan import PlanNote
from sg_ide.wiring.record_store import RecordStore


class Copy(NamedTuple):
    path: str
    file: SourceFile
    holds: str
    source: str
    editors: tuple[Editor, ...] = ()
    # An adopted file at `path` says the same in its own words, and is left as it is.
    is_adopted: bool = False


class TeamLayout:
    """`blocks` has the editors that load each file with a rules block. Without `writes`, only those serve."""

    def __init__(
        self,
        drafts: Drafts,
        store: RecordStore,
        standard: Standard,
        editors: Sequence[Editor],
        blocks: Mapping[str, Collection[Editor]],
        *,
        writes: bool,
    ) -> None:
        self._drafts, self._store, self._editors, self._writes = drafts, store, editors, writes
        self.copies: list[Copy] = []
        self.notes: list[PlanNote] = []
        self.carriers: dict[Editor, dict[str, str]] = {editor: {} for editor in editors}
        self.in_block: dict[str, list[Rule]] = {name: [] for name in blocks}
        for rule in standard.rules:
            self._place_rule(rule, blocks)
        for subagent in standard.subagents if writes else ():
            self._place_subagent(subagent)
        for skill in standard.skills if writes else ():
            self._place_skill(skill)

    def _place_rule(self, rule: Rule, blocks: Mapping[str, Collection[Editor]]) -> None:
        wanting = {editor: editor.team.rules for editor in self._editors if rule.is_for(editor.name)}
        served = self._serve(rule, "rule", wanting, {}, only_adopted=True)
        adopted = set(served)
        for name, readers in () if rule.paths else blocks.items():
            if all(editor in wanting and editor not in adopted for editor in readers):
                self.in_block[name].append(rule)
                served = dict.fromkeys(readers, name) | served
        for editor, path in self._serve(rule, "rule", wanting, served).items():
            self.carriers[editor][rule.name] = path
        self._note_strays(rule, lambda editor: editor.team.rules, wanting)

    def _place_subagent(self, agent: Subagent) -> None:
        wanting = {editor: editor.team.subagents for editor in self._editors if agent.is_for(editor.name)}
        served = self._serve(
            agent, "subagent", wanting, self._serve(agent, "subagent", wanting, {}, only_adopted=True)
        )
        for editor, forms in wanting.items():
            if editor not in served:
                self.notes.append(PlanNote("It takes no subagents from this repository.", "", "info", editor))
            elif agent.limits_tools and not forms[0].limits_tools:
                cause = "It has no list of tools for a subagent, so one is at most kept from editing."
                self.notes.append(PlanNote(cause, "", "info", editor))
        self._note_strays(agent, lambda editor: editor.team.subagents, wanting)

    def _serve(
        self,
        item: Rule | Subagent,
        holds: str,
        wanting: Mapping[Editor, Sequence[Form[Any]]],
        served: Mapping[Editor, str],
        *,
        only_adopted: bool = False,
    ) -> dict[Editor, str]:
        """`served` with the editors that get a file now. The form that most of them load goes first."""
        served = dict(served)
        readers = {
            form: [e for e in wanting if form in wanting[e]] for each in wanting.values() for form in each
        }
        for form in sorted(readers, key=lambda form: -len(readers[form])) if self._writes else ():
            if not only_adopted and all(e in served or wanting[e][0] is not form for e in readers[form]):
                continue
            copy = self._rendered(form, item, holds, readers[form])
            if copy is None or (only_adopted and not copy.is_adopted):
                continue
            self.copies.append(copy)
            for editor in readers[form]:
                other = served.setdefault(editor, copy.path)
                if other != copy.path and holds == "rule":
                    own = other if editor.team.owns(other) else copy.path
                    cause = f"It loads the rule in both {other} and {copy.path}."
                    self.notes.append(PlanNote(cause, f"Delete {own} to have it once.", editor=editor))
        return served

    def _note_strays(
        self,
        item: Rule | Subagent,
        forms_of: Callable[[Editor], Sequence[Form[Any]]],
        wanting: Collection[Editor],
    ) -> None:
        paths = {copy.path for copy in self.copies if copy.source == item.source}
        for editor in self._editors:
            if editor not in wanting and any(form.path(item.name) in paths for form in forms_of(editor)):
                cause = f"{item.source} is not for it, but it loads the file of an editor that it is for."
                self.notes.append(PlanNote(cause, "", "info", editor))

    def _place_skill(self, skill: Skill) -> None:
        for folder in dict.fromkeys(editor.team.skills for editor in self._editors):
            readers = tuple(editor for editor in self._editors if editor.team.skills == folder)
            self.copies += self._skill_copies(skill, f"{folder}/{skill.name}", readers)
        for editor in self._editors if skill.is_command else ():
            if editor.team.commands:
                self.copies += filter(
                    None, [self._rendered(editor.team.commands, skill, "command", [editor])]
                )

    def _skill_copies(self, skill: Skill, folder: str, readers: tuple[Editor, ...]) -> Iterator[Copy]:
        drafts, main = self._drafts, f"{folder}/{SKILL_FILE}"
        real = drafts.resolve(Path(main))
        # A link of the user's may already lead from one folder of skills to the other.
        if real == drafts.resolve(Path(skill.source, SKILL_FILE)):
            return
        for copy in self.copies:
            if copy.source == skill.source and drafts.resolve(Path(copy.path)) == real:
                return
        if real.is_file() and real.is_relative_to(drafts.root) and not self._store.knows_copy(main):
            if not says_the_same(main, real.read_bytes(), skill.files[SKILL_FILE].content):
                cause = f"{folder} differs from {skill.source} and is not ours, so it was left alone."
                self.notes.append(PlanNote(cause, "Delete it to get a copy.", editor=readers[0]))
            return
        for name, file in skill.files.items():
            yield self._or_adopted(Copy(f"{folder}/{name}", file, "skill", skill.source, readers))

    def _rendered(self, form: Form[Any], item: Any, holds: str, readers: Sequence[Editor]) -> Copy | None:
        # Such as a `.clinerules` or a `.codex` that is a file.
        is_blocked = any(self._drafts.has(each) for each in (Path(form.folder), *Path(form.folder).parents))
        text = None if is_blocked else form.render(item)
        if text is None:
            return None
        file = SourceFile(text.encode())
        return self._or_adopted(Copy(form.path(item.name), file, holds, item.source, tuple(readers)))

    def _or_adopted(self, copy: Copy) -> Copy:
        for path, adoption in self._store.shared.adopted.items():
            is_current = adoption.copy == copy.path and adoption.meaning == meaning(
                copy.path, copy.file.content
            )
            if (
                is_current
                and any(editor.team.reads(path) for editor in copy.editors)
                and self._drafts.has(path)
            ):
                return copy._replace(path=path, is_adopted=True)
        return copy
