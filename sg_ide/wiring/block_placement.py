"""Choose the files that carry the rules block, so that each editor reads it and none loses rules."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import RulesBlock
from sg_ide.wiring import markers
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.record_store import RecordStore


class HiddenRules(NamedTuple):
    file: str
    by: str


def possible_blocks(editor: Editor) -> Iterator[RulesBlock]:
    """Every place where a block for `editor` may be."""
    rules = editor.rules
    yield RulesBlock(Path(rules.create), front_matter=rules.front_matter)
    for name in (*rules.append_to, *filter(None, [rules.override])):
        yield RulesBlock(Path(name))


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
            if drafts.resolve(Path(name)) != drafts.resolve(Path(present[0]))
            and ((draft := files[name]) is None or markers.remove_blocks(draft.text).strip())
        ]
    return hidden


class Placement:
    """`blocks` has each editor's blocks; an editor that can be given none has an empty list."""

    def __init__(
        self, drafts: Drafts, store: RecordStore, editors: Collection[Editor], *, private: bool
    ) -> None:
        self._drafts, self._editors, self._private = drafts, editors, private
        self._theirs: set[str] = set()
        self._blank: set[str] = set()
        self._carriers: set[str] = set()
        self._survey(store)
        # Those that can only use a common file go first, so that the others can share it.
        ordered = sorted(editors, key=lambda editor: "/" in editor.rules.create)
        self.blocks = {editor: list(self._place(editor)) for editor in ordered}

    def _survey(self, store: RecordStore) -> None:
        """A file that holds only our block is not the user's, and may go again."""
        names = {name for editor in self._editors for chain in editor.rules.chains for name in chain}
        names.update(filter(None, (editor.rules.override for editor in self._editors)))
        for name in names:
            if not self._drafts.has(name):
                continue
            draft = self._drafts.peek(Path(name))
            rest = markers.remove_blocks(draft.original) if draft else "unread"
            only_ours = (
                draft and draft.original and not (rest or draft.bom or store.record_of(draft).was_empty)
            )
            path = self._drafts.root / name
            if not only_ours or path.is_symlink() or self._drafts.checkout.text_link(path):
                self._theirs.add(name)
            if not rest.strip():
                self._blank.add(name)

    def _place(self, editor: Editor) -> Iterable[RulesBlock]:
        rules = editor.rules
        name = self._choose(editor)
        if name:
            self._carriers.add(name)
            front_matter = rules.front_matter if name == rules.create else ""
            yield RulesBlock(Path(name), front_matter=front_matter, cut=rules.cut, private=self._private)
        if rules.override in self._theirs - self._blank and not self._private:
            yield RulesBlock(Path(rules.override or ""), cut=rules.cut)

    def _choose(self, editor: Editor) -> str | None:
        rules = editor.rules
        existing = (self._theirs | self._carriers) - (self._blank if rules.skips_blank else set())
        loaded = [name for name in rules.loaded(existing) if name not in rules.unreliable]
        if self._private:
            usable = "/" in rules.create and not self._drafts.is_tracked(Path(rules.create))
            in_the_way = (
                set(rules.append_to) & {parent.as_posix() for parent in Path(rules.create).parents} & existing
            )
            return rules.create if usable and not in_the_way and not self._hides(rules.create) else None
        choices = [name for name in loaded if name in self._carriers]
        choices += [name for name in loaded if name in rules.append_to]
        if choices:
            return choices[0]
        return None if self._hides(rules.create) else rules.create

    def _hides(self, name: str) -> bool:
        """Whether creating `name` would make a wired editor stop loading a file."""
        before = self._theirs | self._carriers
        after = before | {name, f"{Path(name).parent.as_posix()}/"}
        return any(
            not set(editor.rules.loaded(before)) <= set(editor.rules.loaded(after))
            for editor in self._editors
        )
