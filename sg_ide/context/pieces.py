"""What every context is made of, whether it is an injection or a pack."""

from typing import TYPE_CHECKING

from sg_ide.quoting import fence
from sg_ide.records import NamedTuple

if TYPE_CHECKING:
    from sg_ide.context.remarks import Remarks
    from sg_ide.index.store import Symbol


class Piece(NamedTuple):
    section: str
    line: str
    """Complete in itself, or the label of `code`."""
    reasons: tuple[str, ...] = ()
    path: str = ""
    key: str = ""
    """Names the same thing from one prompt to the next."""
    version: str = ""
    """Changes when the thing does. Without one, the piece is sent every time."""
    label: str = ""
    """What stands for the piece once it has been sent."""
    symbol: "Symbol | None" = None
    code: str | None = None
    language: str = ""
    is_repeat: bool = False
    chance: float | None = None
    """That the agent opens its file in this turn."""
    remarks: "Remarks | None" = None

    @property
    def text(self) -> str:
        return self.line if self.code is None else f"{self.line}\n{fence(self.code, self.language)}"

    @property
    def size(self) -> int:
        return len(self.text.encode()) + 2
