"""Which constraints go with a task. Every context gets its constraints here."""

import os
from collections.abc import Sequence

from sg_ide.context.fit import Measure, fit, within
from sg_ide.context.hook_settings import MAX_BYTES, read_settings
from sg_ide.context.pieces import Piece
from sg_ide.context.profiles import HOOK_SOURCES
from sg_ide.context.render import rendered_size
from sg_ide.errors import SgError
from sg_ide.masking import mask_secrets
from sg_ide.memory.constraints import CONSTRAINTS_PATH, list_constraints
from sg_ide.memory.globs import matches_any
from sg_ide.quoting import single_line
from sg_ide.tokens import BYTES_PER_TOKEN

MAX_TASK_PATHS = 100
NAME_CHARS = 32
# The part of the budget that may go to naming the constraints that were left out.
NAMES_SHARE = 0.15


class TeamConstraints:
    """The confirmed constraints. A scoped one applies to the paths that `text` names, and to those given."""

    def __init__(self, root: str, text: str = "") -> None:
        self._problems: list[Piece] = []
        try:
            self._confirmed = [constraint for constraint in list_constraints(root) if constraint.confirmed]
        except (SgError, OSError) as error:
            # Rules that cannot be read must not go missing in silence.
            line = f"The team's constraints could not be read. Tell the user: {error}"
            self._confirmed = []
            self._problems = [
                Piece("notes", line, ("the file cannot be read",), key="constraints unreadable")
            ]
        self._named = _paths_named(root, text) if any(each.paths for each in self._confirmed) else []

    def wanted(self, paths: Sequence[str] | None = ()) -> list[Piece]:
        """Those for everywhere, and those whose globs match. None stands for any path."""
        pieces = []
        for constraint in self._confirmed:
            is_scoped = constraint.paths and paths is not None
            touched = matches_any(constraint.paths, [*self._named, *(paths or ())]) if is_scoped else ""
            if touched is not None:
                reason = f"its paths match {touched}" if touched else "confirmed"
                line = mask_secrets(constraint.scoped_text)
                pieces.append(Piece("constraints", line, (reason,), touched, f"constraint {constraint.id}"))
        return pieces + self._problems


def fit_constraints(wanted: Sequence[Piece], budget: int, measure: Measure = rendered_size) -> list[Piece]:
    """All of them, or those that fit beside a line which says which are missing."""
    if measure(wanted) <= budget:
        return list(wanted)
    names_room = int(budget * NAMES_SHARE)
    kept = fit([_overflow_note(wanted, 0)], wanted, budget - names_room, measure)[1:]
    return [*kept, _overflow_note([piece for piece in wanted if piece not in kept], names_room - 20)]


def constraint_overflow(root: str) -> SgError | None:
    """What `doctor` reports when the constraints for everywhere do not all fit in some work prompt."""
    settings = read_settings(root, {})
    budget = min(settings.budget_bytes(kind) for kind in HOOK_SOURCES if kind != "chat")
    size = rendered_size(TeamConstraints(root).wanted())
    if size <= budget:
        return None
    raise_it = ", or raise `budget` under [hook] in .sg/config.toml" if size <= MAX_BYTES else ""
    return SgError(
        f"The constraints need about {size // BYTES_PER_TOKEN:,} tokens and the budget is "
        f"{budget // BYTES_PER_TOKEN:,}, so prompts miss some of them and get no code.",
        f"Shorten {CONSTRAINTS_PATH}, limit rules to their paths{raise_it}.",
    )


def _paths_named(root: str, text: str) -> list[str]:
    """Words that may be paths, such as a file still to be created, relative to the root."""
    words = (word.strip("`'\"()[]<>,;!?@*").partition("#")[0] for word in text.replace("\\", "/").split())
    prefix = root.replace(os.sep, "/") + "/"
    paths = (word.removeprefix(prefix).removeprefix("./").partition(":")[0].rstrip(".`'\"") for word in words)
    return list(dict.fromkeys(path for path in paths if "/" in path or "." in path))[:MAX_TASK_PATHS]


def _overflow_note(missing: Sequence[Piece], names_room: int) -> Piece:
    names = within((Piece("", f'"{single_line(piece.line, NAME_CHARS)}"') for piece in missing), names_room)
    others = " and others" if len(names) < len(missing) else ""
    which = f" ({', '.join(name.line for name in names)}{others})" if names else ""
    line = f"Left out, over the budget: {len(missing)} more constraints{which}."
    reasons = ("the constraints outgrow the budget",)
    return Piece("notes", f"{line} Read {CONSTRAINTS_PATH} before you edit.", reasons, key="constraints over")
