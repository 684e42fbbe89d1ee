"""Which constraints go with a task. Every context gets its constraints here."""

import os
import re
from collections.abc import Iterable, Sequence

from sg_ide.context.fit import Measure, fit, within
from sg_ide.context.hook_settings import MAX_BYTES, read_settings
from sg_ide.context.pieces import Piece
from sg_ide.context.profiles import HOOK_SOURCES
from sg_ide.context.render import rendered_size
from sg_ide.errors import SgError
from sg_ide.layers import Layer, known_layers
from sg_ide.masking import mask_secrets
from sg_ide.members import holder_of, members_of
from sg_ide.memory import CONSTRAINTS_PATH
from sg_ide.memory.binding import constraints_in
from sg_ide.multi_root import path_from
from sg_ide.quoting import single_line
from sg_ide.standpoint import Standpoint
from sg_ide.tokens import BYTES_PER_TOKEN

MAX_TASK_PATHS = 5_000
MAX_SCANNED_CHARS = 500_000
NAME_CHARS = 32
# The part of the budget that may go to naming the constraints that were left out.
NAMES_SHARE = 0.15
_UNSURE = "there were too many paths or globs to rule it out"


class TeamConstraints:
    """The confirmed constraints. A scoped one applies to the paths that `text` names, and to those given."""

    def __init__(
        self, root: str, text: str = "", *, may_store: bool = True, standpoint: Standpoint | None = None
    ) -> None:
        self._standpoint = standpoint or Standpoint(root, root)
        self._root, self._may_store = root, may_store
        self._named = paths_named(root, text[:MAX_SCANNED_CHARS])
        self._members = members_of(root)
        words = set(re.findall(r"[\w.-]*\w", text[:MAX_SCANNED_CHARS].lower())) if self._members else ()
        self._named += [each for each in self._members if each.rpartition("/")[2].lower() in words]
        self._names_too_many = len(text) > MAX_SCANNED_CHARS or len(self._named) > MAX_TASK_PATHS
        self._layers: list[Layer] | None = None

    def members_holding(self, paths: Iterable[str]) -> list[str]:
        """As a path, a member brings the constraints that hold in all of it."""
        return [member for member in {holder_of(self._members, path): None for path in paths} if member]

    def _read(self, paths: Sequence[str] | None) -> None:
        """Again only if `paths` lead into a further package or member."""
        named = [*(paths or ()), *self._named[:MAX_TASK_PATHS]]
        layers = known_layers(self._root, named, only_holding=paths is not None)
        if layers == self._layers:
            return
        # Rules that cannot be read must not go missing in silence.
        try:
            self._rules, problems = constraints_in(layers, may_store=self._may_store)
            notes = [f"Tell the user: {problem}" for problem in problems]
        except (SgError, OSError) as error:
            self._rules, notes = [], [f"The team's constraints could not be read. Tell the user: {error}"]
        reasons = ("the file cannot be read in full",)
        self._problems = [Piece("notes", note, reasons, key=f"constraints {note}") for note in notes]
        self._is_scoped = any(globs for _, _, globs, _ in self._rules)
        self._layers = layers

    def wanted(self, paths: Sequence[str] | None = ()) -> list[Piece]:
        """Those for everywhere, and those whose globs match or cannot be ruled out. None is any path."""
        self._read(paths)
        scopes = self._scopes(paths) if self._is_scoped and paths is not None else {}
        sure = list(self._problems)
        unsure: list[Piece] = []
        for key, line, globs, _ in self._rules:
            touched, reason = scopes.get(key, ("", "confirmed"))
            if touched is not None:
                scope, shown = (
                    f"(paths: {', '.join(each)})" for each in (globs, self._standpoint.globs(globs))
                )
                line = line.replace(scope, shown, 1)
                piece = Piece("constraints", mask_secrets(line), (reason,), touched, f"constraint {key}")
                (unsure if reason == _UNSURE else sure).append(piece)
        return sure + unsure

    def _scopes(self, paths: Sequence[str]) -> dict[str, tuple[str | None, str]]:
        """For each scoped rule, the path that brings it in, if any, and the reason."""
        from sg_ide.memory.globs import MatchLimitError, PathMatcher

        candidates = [*self._named[:MAX_TASK_PATHS], *paths]
        matcher, unsure = PathMatcher(candidates), (next(iter(candidates), ""), _UNSURE)
        scopes: dict[str, tuple[str | None, str]] = {}
        for key, _, globs, check in self._rules:
            # An editor's own deny list can refuse a path before our hook is asked, and gives no reason.
            if globs and check[:1] not in (["read"], ["edit"]):
                try:
                    touched = matcher.first_match(globs)
                    is_sure = touched is not None or not self._names_too_many
                    scopes[key] = (touched, f"its paths match {touched}") if is_sure else unsure
                except MatchLimitError:
                    scopes[key] = unsure
        return scopes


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
    size = rendered_size(TeamConstraints(root, may_store=False).wanted())
    if size <= budget:
        return None
    raise_it = ", or raise `budget` under [hook] in .sg/config.toml" if size <= MAX_BYTES else ""
    return SgError(
        f"The constraints need about {size // BYTES_PER_TOKEN:,} tokens and the budget is "
        f"{budget // BYTES_PER_TOKEN:,}, so prompts miss some of them and get no code.",
        f"Shorten {CONSTRAINTS_PATH}, limit rules to their paths{raise_it}.",
    )


def paths_named(root: str, text: str) -> list[str]:
    """Words that may be paths, such as a file still to be created, relative to the root."""
    words = (word.strip("`'\"()[]<>,;!?@*").partition("#")[0] for word in text.replace("\\", "/").split())
    inside = ((os.path.isabs(word) and path_from(root, word.replace("/", os.sep))) or word for word in words)
    paths = (word.removeprefix("./").partition(":")[0].rstrip(".`'\"") for word in inside)
    return list(dict.fromkeys(path for path in paths if "/" in path or "." in path))


def _overflow_note(missing: Sequence[Piece], names_room: int) -> Piece:
    names = within((Piece("", f'"{single_line(piece.line, NAME_CHARS)}"') for piece in missing), names_room)
    others = " and others" if len(names) < len(missing) else ""
    which = f" ({', '.join(name.line for name in names)}{others})" if names else ""
    line = f"Left out, over the budget: {len(missing)} more constraints{which}."
    reasons = ("the constraints outgrow the budget",)
    return Piece("notes", f"{line} Read {CONSTRAINTS_PATH} before you edit.", reasons, key="constraints over")
