"""What the policy, git and `wire` say about paths that their names alone would leave out, or take."""

import json
import re
from collections.abc import Iterable
from functools import cached_property

from sg_ide.config import CONFIG_PATH, read_config
from sg_ide.errors import SgError
from sg_ide.index import exclusions
from sg_ide.index.patterns import PatternList, glob_regex, ignore_patterns
from sg_ide.index.source import read_source
from sg_ide.repo import STATE_DIR

WIRING_RECORDS = f"{STATE_DIR}/wired.json"

SelectionState = dict[str, list[str]]
"""`include`: the setting. `tracked`: the tracked paths that are indexed only because they are. `copies`: the
files that `wire` wrote from a source of the team's."""


def selection_state(root: str, tracked_files: Iterable[str]) -> SelectionState:
    tracked, folders = set(), set()
    for path in tracked_files:
        folder, _, name = path.rpartition("/")
        if exclusions.is_other_text(name):
            tracked.add(path)
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    tracked.update(filter(exclusions.is_hidden, folders))
    return {"include": path_setting(root, "include"), "tracked": sorted(tracked), "copies": _copies(root)}


def path_setting(root: str, key: str) -> list[str]:
    """A mistyped setting is refused: to pass over it would index what it was meant to leave out."""
    table = read_config(root).get("index", {})
    lines = table.get(key, []) if isinstance(table, dict) else None
    if not isinstance(lines, list):
        raise SgError(f"`{key}` under [index] in {CONFIG_PATH} must be a list.", f'Write `{key} = ["a/"]`.')
    return list(map(str, lines))


class Selection:
    def __init__(self, state: SelectionState) -> None:
        self.tracked, self.copies = set(state["tracked"]), set(state["copies"])
        self._patterns = ignore_patterns(state["include"])
        self._included = PatternList(self._patterns)

    def names(self, path: str) -> bool:
        """Whether `include` matches this very path, which ends in "/" if it is a folder."""
        pattern = self._included.last_match(path)
        return bool(pattern and not pattern.is_exception)

    def includes(self, path: str) -> bool:
        """Whether it matches the path or a folder above. The nearest match decides."""
        while path and self._patterns:
            if pattern := self._included.last_match(path):
                return not pattern.is_exception
            path = path[: path.rfind("/", 0, -1) + 1]
        return False

    def leads_through(self, folder: str) -> bool:
        """Whether a pattern spells out a way through the folder, as `vendor/acme/*.go` does for `vendor`."""
        return any(way.fullmatch(f"{folder}/") for way in self._ways)

    @cached_property
    def _ways(self) -> list[re.Pattern[str]]:
        globs = [pattern.text.strip("/").split("/") for pattern in self._patterns if not pattern.is_exception]
        starts = {"/".join(names[:end]) for names in globs for end in range(1, len(names))} - {"**"}
        return [re.compile(glob_regex(f"/{start}/"), re.DOTALL) for start in starts]


def _copies(root: str) -> list[str]:
    try:
        return sorted(json.loads(read_source(root, WIRING_RECORDS) or "{}").get("copies", {}).keys())
    except (ValueError, AttributeError, RecursionError):
        # `doctor` reports records that cannot be read.
        return []
