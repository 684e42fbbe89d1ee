"""Keep the orientation in a marked block of `.sg/map.md`, and leave what people wrote there alone."""

from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.index.source import digest_of
from sg_ide.memory.documents import editing, read_exactly, write_markdown
from sg_ide.wiring.markers import find_blocks, put_block

MAP_PATH = ".sg/map.md"

_STAMP = "<!-- Written by `sg-ide map` ({digest}). Your own text goes outside this block. -->"


class MapChange(NamedTuple):
    before: str
    after: str

    @property
    def is_stale(self) -> bool:
        return _words(self.before) != _words(self.after)


def plan_map(root: str, markdown: str) -> MapChange:
    before = read_exactly(root, MAP_PATH)
    mark, text = before[: before.startswith("\ufeff")], before.removeprefix("\ufeff")
    if any(_was_edited(text[start:end]) for start, end in find_blocks(text)):
        raise SgError(
            f"The marked block in {MAP_PATH} was edited by hand, so it is not overwritten.",
            "Move your text outside the markers, delete the block, and run `sg-ide map` again.",
        )
    body = f"{_STAMP.format(digest=_digest(markdown))}\n\n{markdown}"
    return MapChange(before, mark + put_block(text or "# Map\n", body))


def write_map(root: str, markdown: str) -> MapChange:
    with editing(root):
        change = plan_map(root, markdown)
        if change.is_stale:
            write_markdown(root, MAP_PATH, change.after)
    return change


def _was_edited(block: str) -> bool:
    inner = "\n".join(block.strip().splitlines()[1:-1]).strip()
    stamp, _, markdown = inner.partition("\n")
    return bool(inner) and stamp.strip() != _STAMP.format(digest=_digest(markdown))


def _digest(markdown: str) -> str:
    return digest_of(" ".join(_words(markdown)))[:8]


def _words(text: str) -> list[str]:
    """A formatter may wrap lines or change the bullets, and that is no edit."""
    return [word for word in text.split() if word not in ("-", "*")]
