"""What the agent is told of its changes. No line of a file is quoted, and no way to waive a rule."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from sg_ide.checks.verdicts import Violation
from sg_ide.masking import mask_secrets
from sg_ide.quoting import single_line

if TYPE_CHECKING:
    from sg_ide.checks.dangling import DanglingUse

# Two full listings stay within what every host accepts.
MAX_ITEMS = 4
MAX_PLACES = 5
MAX_PLACES_CHARS = 500
MAX_TEXT_CHARS = 600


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
        shown = single_line(", ".join(found[:MAX_PLACES]), MAX_PLACES_CHARS)
        more = f" and {len(found) - MAX_PLACES:,} more" * (len(found) > MAX_PLACES)
        lines.append(f"- {shown}{more}: {single_line(mask_secrets(text), MAX_TEXT_CHARS)}")
    lines += ["- There are more, which `sg-ide check` lists."] * (len(places) > MAX_ITEMS)
    return "\n".join([opening, *lines, ending]) if lines else ""
