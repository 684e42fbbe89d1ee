"""Fit a pack into its budget: code first, then the lists in turns, then more code if there is room."""

import json
from collections.abc import Callable, Collection, Mapping

from sg_ide.index.store import Index
from sg_ide.navigation.pack import TARGETS, Item, Pack
from sg_ide.navigation.pack_text import TITLES, render
from sg_ide.navigation.profiles import PROFILES
from sg_ide.navigation.surroundings import interleaved
from sg_ide.retrieval.excerpt import excerpt
from sg_ide.tokens import BYTES_PER_TOKEN, estimate_tokens

MIN_CODE_BYTES = 240
CONSTRAINTS_SHARE = 0.3
# Stands in for the sizes, which are known only at the end and take no more digits than this.
_WIDEST = 999_999_999

Lists = Mapping[str, list[Item]]


def fitted(index: Index, empty: Pack, lists: Lists, terms: Collection[str]) -> Pack:
    """`empty` with as much of `lists` as its budget holds, whole items only."""
    draft = _Draft(empty, list(lists))
    draft.take(lists["start"])
    draft.take(lists["constraints"], draft.room() - int(draft.limit * CONSTRAINTS_SHARE))
    code_room = int(draft.room() * PROFILES[empty.profile].code_share)
    targets = lists[TARGETS]

    def with_code(target: Item, room: int) -> Item:
        code = excerpt(index, target.symbol, terms, room) if target.symbol else None
        return target._replace(code=code)

    if code_room:
        targets = _shared_out(targets, code_room, with_code)
    draft.take(targets)
    draft.take(
        list(interleaved(lists[name] for name in lists if name not in ("start", "constraints", TARGETS)))
    )
    for target in draft.pack.section(TARGETS) if code_room else ():
        draft.swap(target, with_code(target, len((target.code or "").encode()) + draft.room() - 60))
    return _measured(index, draft.pack)


class _Draft:
    def __init__(self, empty: Pack, sections: list[str]) -> None:
        self.pack = empty._replace(tokens=empty.budget, source_files=999, source_tokens=_WIDEST)
        self.limit = empty.budget * BYTES_PER_TOKEN
        self._sections = sections

    def room(self) -> int:
        return self.limit - _bytes(self.pack)

    def take(self, items: list[Item], reserved: int = 0) -> None:
        room = self.room() - max(0, reserved)
        for item in items:
            heading = 0 if self.pack.section(item.section) else len(TITLES[item.section]) + 36
            if (size := _item_bytes(self.pack, item) + heading) <= room:
                room -= size
                ordered = sorted(
                    [*self.pack.items, item], key=lambda each: self._sections.index(each.section)
                )
                self.pack = self.pack._replace(items=tuple(ordered))

    def swap(self, old: Item, new: Item) -> None:
        swapped = self.pack._replace(items=tuple(new if item is old else item for item in self.pack.items))
        if len(new.code or "") > len(old.code or "") and _bytes(swapped) <= self.limit:
            self.pack = swapped


def _shared_out(targets: list[Item], room: int, with_code: Callable[[Item, int], Item]) -> list[Item]:
    """Each gets twice the share of those after it, and leaves them what it does not need."""
    shown = []
    for position, target in enumerate(targets):
        share = room * 2 // (len(targets) - position + 1)
        shown.append(with_code(target, share) if share >= MIN_CODE_BYTES or not position else target)
        room -= len((shown[-1].code or "").encode()) + len(target.text)
    return shown


def _bytes(pack: Pack) -> int:
    return max(len(render(pack, form).encode()) for form in ("markdown", "xml"))


def _item_bytes(pack: Pack, item: Item) -> int:
    one, two = pack._replace(items=(item,)), pack._replace(items=(item, item))
    return max(
        len(render(two, form).encode()) - len(render(one, form).encode()) for form in ("markdown", "xml")
    )


def _measured(index: Index, pack: Pack) -> Pack:
    paths = {item.symbol.path if item.symbol else item.path for item in pack.items}
    files, size = index.db.execute(
        "SELECT count(*), total(size) FROM entries WHERE path IN (SELECT value FROM json_each(?))",
        (json.dumps(list(filter(None, paths))),),
    ).fetchone()
    pack = pack._replace(source_files=files, source_tokens=int(size) // BYTES_PER_TOKEN)
    # The text states its own size, which can change the number of digits.
    while pack.tokens != (tokens := estimate_tokens(render(pack))):
        pack = pack._replace(tokens=tokens)
    return pack
