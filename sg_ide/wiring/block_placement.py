"""Choose the files that carry the rules block, so that each editor reads it and none loses rules."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import RulesBlock
from sg_ide.wiring import markers
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.plan import PlanNote
from sg_ide.wiring.record_store import RecordStore

_HEADER_LINES = 8
_GENERATED = re.compile(
    r"(?im)^\W*(?:this (?:file|document) (?:is|was) )?(?:auto-?|automatically )?"
    r"generated (?:by|from|with|file)\b"
    r"|^\W*(?:auto-?generated|do not edit(?: this file| manually| directly| by hand)?)\s*(?:[^\w\s`]|$)"
)
_FOR_AGENTS = re.compile(r"(?i)agent|claude|gemini|copilot|rules|instructions|context|(\b|_)(ai|llms?)(\b|_)")
_IMPORT = re.compile(r"(?<!\S)@(\S+\.md)\b")
_CODE = re.compile(r"(?s)```.*?```|`[^`\n]*`|<!--.*?-->")


class HiddenRules(NamedTuple):
    file: str
    by: str


def possible_blocks(editor: Editor) -> Iterator[RulesBlock]:
    """Every place where a block for `editor` may be."""
    rules = editor.rules
    yield RulesBlock(Path(rules.create), front_matter=rules.front_matter)
    for name in (*rules.append_to, *filter(None, [rules.override])):
        yield RulesBlock(Path(name))


def imported_by(names: Iterable[str], drafts: Drafts) -> list[str]:
    """The files that these load through `@path`."""
    texts = {name: _CODE.sub("", draft.original) for name in names if (draft := drafts.peek(Path(name)))}
    paths = (
        posixpath.join(posixpath.dirname(name), to) for name in texts for to in _IMPORT.findall(texts[name])
    )
    return list(map(posixpath.normpath, paths))


def hidden_rules(editor: Editor, drafts: Drafts) -> list[HiddenRules]:
    """The user's rules files that `editor` does not load because another one outranks them."""
    rules, hidden = editor.rules, []
    chains = [(rules.override, rules.create)] if rules.override else rules.chains
    for chain in chains:
        files = {name: drafts.peek(Path(name)) for name in chain if drafts.has(name)}
        present = [name for name, draft in files.items() if draft is None or draft.before]
        hidden += [
            HiddenRules(name, present[0])
            for name in present[1:]
            if name not in imported_by(rules.importers, drafts)
            and present[0] not in imported_by([name], drafts)
            and drafts.resolve(Path(name)) != drafts.resolve(Path(present[0]))
            and ((draft := files[name]) is None or markers.remove_blocks(draft.text).strip())
        ]
    return hidden


class Placement:
    """`blocks` has each editor's blocks; an editor that can be given none has an empty list.

    A file that git ignores has no say in it, so that every clone comes to the same result. The `earlier`
    editors are placed as release 0.1.0 did it, which knew neither closed files nor imports.
    """

    def __init__(
        self,
        drafts: Drafts,
        store: RecordStore,
        editors: Collection[Editor],
        *,
        private: bool,
        earlier: Collection[Editor] = (),
    ) -> None:
        self._drafts, self._editors, self._private, self._earlier = drafts, editors, private, earlier
        self._theirs: set[str] = set()
        self._personal: set[str] = set()
        self._blank: set[str] = set()
        self._carriers: set[str] = set()
        # Why our block does not belong in each of these files.
        self._closed: dict[str, str] = {}
        # The file in which each editor has the block's text.
        self.chosen: dict[Editor, str] = {}
        self.notes: list[PlanNote] = []
        self._survey(store)
        # Those that can only use a common file go first, so that the others can share it.
        ordered = sorted(editors, key=lambda editor: "/" in editor.rules.create)
        self.blocks = {editor: list(self._place(editor)) for editor in ordered}

    def readers(self) -> dict[str, list[Editor]]:
        """For each file with the block's text, the editors that load it."""

        def real(name: str) -> Path:
            return self._drafts.resolve(Path(name))

        existing = self._theirs | self._carriers
        loaded = {
            editor: set(map(real, [*editor.rules.loaded(existing), self.chosen.get(editor, "")]))
            for editor in self._editors
        }
        return {
            name: [each for each in loaded if real(name) in loaded[each]] for name in self.chosen.values()
        }

    def _survey(self, store: RecordStore) -> None:
        """A file that holds only our block is not the user's, and may go again."""
        names = {name for editor in self._editors for chain in editor.rules.chains for name in chain}
        names.update(filter(None, (editor.rules.override for editor in self._editors)))
        for name in filter(self._drafts.has, names):
            draft = self._drafts.peek(Path(name))
            rest = markers.remove_blocks(draft.original) if draft else "unread"
            only_ours = (
                draft and draft.original and not (rest or draft.bom or store.record_of(draft).was_empty)
            )
            path = self._drafts.root / name
            is_link = path.is_symlink() or self._drafts.checkout.text_link(path)
            if not only_ours or is_link:
                is_personal = not self._private and self._drafts.is_ignored(Path(name))
                (self._personal if is_personal else self._theirs).add(name)
            if not rest.strip():
                self._blank.add(name)
            if draft and is_link and not draft.outside and not _FOR_AGENTS.search(draft.name):
                self._closed[name] = f"is a link to {draft.name}, which is written for people"
            elif _GENERATED.search("\n".join(rest.strip().splitlines()[:_HEADER_LINES])):
                self._closed[name] = "says that another tool generates it"

    def _place(self, editor: Editor) -> Iterable[RulesBlock]:
        rules, drafts = editor.rules, self._drafts
        name = self._choose(editor)
        if name:
            front_matter = rules.front_matter if name == rules.create else ""
            block = RulesBlock(Path(name), front_matter=front_matter, cut=rules.cut, private=self._private)
            if name == rules.create and (imported := self._to_import(editor)):
                block, name = replace(block, text=f"@{'../' * name.count('/')}{imported}"), imported
            self.chosen[editor] = name
            if "/" in name or not drafts.is_ignored(Path(name)):
                self._carriers.add(name)
            yield block
        present = (self._theirs | self._personal) - self._blank
        # An editor with no folder of its own loads one file, which on this machine may be another.
        here = rules.loaded(present | self._carriers) if "/" not in rules.create else []
        for other in {*here} & self._personal - {name} | {rules.override or ""} & present:
            if not self._private:
                yield RulesBlock(Path(other), cut=rules.cut)

    def _choose(self, editor: Editor) -> str | None:
        rules, is_earlier = editor.rules, editor in self._earlier
        existing = (self._theirs | self._carriers) - (self._blank if rules.skips_blank else set())
        loaded = [name for name in rules.loaded(existing) if name not in rules.unreliable]
        if self._private:
            usable = "/" in rules.create and not self._drafts.is_tracked(Path(rules.create))
            in_the_way = (
                set(rules.append_to) & {parent.as_posix() for parent in Path(rules.create).parents} & existing
            )
            if usable and not in_the_way and not self._hides(rules.create):
                return rules.create
            if not editor.has_prompt_hook:
                cause = "Local scope gives it no rules block, and it has no hook to bring the constraints."
                self.notes.append(PlanNote(cause, "Wire it at project scope for those.", editor=editor))
            return None
        closed = {} if is_earlier else self._closed
        importers = [name for name in rules.importers if not self._drafts.is_ignored(Path(name))]
        others = [] if is_earlier else [*imported_by(importers, self._drafts), *rules.borrowed]
        choices = [name for name in (*others, *loaded) if name in self._carriers]
        choices += [name for name in loaded if name in rules.append_to and name not in closed]
        if choices:
            return choices[0]
        in_the_way = {rules.create, *Path(rules.create).parts[:1]} & closed.keys()
        if not in_the_way and not self._hides(rules.create):
            return rules.create
        for name in closed.keys() & {*loaded}:
            cause = f"It does not get the rules block, because {name} {closed[name]}."
            self.notes.append(PlanNote(cause, "Have that file point to `.sg/constraints.md`.", editor=editor))
        return None

    def _to_import(self, editor: Editor) -> str | None:
        """The editor usually loads this file too. Imported, it counts once, and also where it is hidden."""
        rules, drafts = editor.rules, self._drafts
        hiding = (name for name in rules.importers if name not in self._blank and drafts.has(name))
        if (
            not rules.importers
            or editor in self._earlier
            or any(not drafts.is_ignored(Path(n)) for n in hiding)
        ):
            return None
        return next((name for name in rules.unreliable if name in self._carriers), None)

    def _hides(self, name: str) -> bool:
        """Whether creating `name` would make a wired editor stop loading a file."""
        before = self._theirs | self._carriers
        after = before | {name, f"{Path(name).parent.as_posix()}/"}
        return any(
            not set(editor.rules.loaded(before)) <= set(editor.rules.loaded(after))
            for editor in self._editors
        )
