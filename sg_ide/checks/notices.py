"""What the agent is told of its changes. No line of a file is quoted, and no way to waive a rule."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from sg_ide.checks.verdicts import Violation
from sg_ide.masking import mask_secrets
from sg_ide.quoting import single_line

if TYPE_CHECKING:
    from sg_ide.checks.dangling import DanglingUse

MAX_ITEMS = 6
MAX_PLACES = 5
MAX_PLACE_CHARS = 200
MAX_TEXT_CHARS = 800


def edit_text(violations: Sequence[Violation]) -> str:
    return _notice("This edit breaks the team's constraints:", map(_broken, violations), "Mend that now.")


def turn_text(violations: Sequence[Violation]) -> str:
    ending = "Mend that before you finish. If it has to stay, tell the user why."
    return _notice("Your changes break the team's constraints:", map(_broken, violations), ending)


def dangling_text(uses: "Sequence[DanglingUse]") -> str:
    items = ((f"{use.path}:{use.line}", f"{use.loss}.") for use in uses)
    ending = "Update them, or tell the user why they stay."
    return _notice("Other files still use what was removed or renamed:", items, ending)


def _broken(violation: Violation) -> tuple[str, str]:
    guard = violation.guard
    return f"{violation.path}:{violation.line}", f"{guard.text} (It forbids {guard.forbids}.)"


def _notice(opening: str, items: Iterable[tuple[str, str]], ending: str) -> str:
    """`items` are places, each with what is wrong there."""
    places: dict[str, list[str]] = {}
    for place, text in items:
        places.setdefault(text, []).append(place)
    lines = []
    for text, found in list(places.items())[:MAX_ITEMS]:
        shown = ", ".join(single_line(place, MAX_PLACE_CHARS) for place in found[:MAX_PLACES])
        more = f" and {len(found) - MAX_PLACES:,} more" * (len(found) > MAX_PLACES)
        lines.append(f"- {shown}{more}: {single_line(mask_secrets(text), MAX_TEXT_CHARS)}")
    lines += ["- There are more, which `sg-ide check` lists."] * (len(places) > MAX_ITEMS)
    return "\n".join([opening, *lines, ending]) if lines else ""
