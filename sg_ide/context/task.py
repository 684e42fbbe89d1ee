"""A task as the sources see it."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from sg_ide.context.profiles import Profile
from sg_ide.errors import SgError
from sg_ide.index.store import Index, Symbol
from sg_ide.retrieval.results import Results

if TYPE_CHECKING:
    from sg_ide.context.classify import PromptKind
    from sg_ide.context.sources.changes import Review

NO_INDEX = "No index was ready, so there is no code."
NO_RESULTS = Results([], 0.0, True, ())


class Task:
    def __init__(
        self, root: str, text: str, kind: "PromptKind", profile: Profile, index: Index | None, found: Results
    ) -> None:
        self.root, self.text, self.kind, self.profile, self.results = root, text, kind, profile, found
        self.has_index = index is not None
        self.targets: list[Symbol] = []
        """The symbols that the task is about, whose callers and tests are wanted."""
        self.open_paths: Collection[str] = ()
        """The files that the agent has read or edited."""
        self.review: Review | None = None
        self._index = index

    @property
    def index(self) -> Index:
        if self._index is None:
            raise SgError(NO_INDEX)
        return self._index

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(target.path for target in self.targets))
