"""The Python API. The command line and the MCP tools answer through it too."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from sg_ide.context.pack import DEFAULT_BUDGET, Pack
from sg_ide.index.current import index_seen_from
from sg_ide.index.store import Index
from sg_ide.models.searching import configured_searcher
from sg_ide.models.summaries import summary_reader
from sg_ide.reports import Data, Report, code
from sg_ide.retrieval import impact
from sg_ide.standpoint import Standpoint, standpoint_of_command

if TYPE_CHECKING:
    from sg_ide.reports.impact import ImpactData
    from sg_ide.reports.pack import PackData


class Answer(NamedTuple):
    context: str
    """The route pack as Markdown."""
    kind: str
    reasons: tuple[str, ...]
    tier: str
    confidence: float
    data: "PackData"
    """What `sg-ide route --json` prints."""


class Engine:
    """Each call first takes in what has changed on disk. A refusal raises `SgError`."""

    def __init__(
        self,
        root: str | os.PathLike[str] | Standpoint = ".",
        *,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        """`root` is any folder in the repository. `progress(done, total)` is called while indexing."""
        self._standpoint = root if isinstance(root, Standpoint) else standpoint_of_command(os.fspath(root))
        self.root = self._standpoint.repository
        self._progress = progress

    def query(self, task: str, *, profile: str | None = None, budget: int = DEFAULT_BUDGET) -> Answer:
        from sg_ide.reports.pack import pack_data

        pack = self.pack(task, profile=profile, budget=budget)
        data = pack_data(pack)
        return Answer(data["context"], pack.kind, pack.reasons, pack.tier.name, pack.results.confidence, data)

    def pack(self, task: str, *, profile: str | None = None, budget: int = DEFAULT_BUDGET) -> Pack:
        from sg_ide.context.routing import build_pack

        with self._index() as index:
            searcher, summaries = configured_searcher(index.root), summary_reader(index.root)
            return build_pack(
                index,
                task,
                profile=profile,
                budget=budget,
                searcher=searcher,
                summaries=summaries,
                standpoint=self._standpoint,
            )

    def search(self, query: str, *, limit: int = 10, budget: int | None = None) -> Report[code.SearchData]:
        with self._index() as index:
            searcher, summaries = configured_searcher(index.root), summary_reader(index.root)
            found = code.search_report(
                index, query, limit, budget, searcher, summaries, self._standpoint.text
            )
        return Report({**found.data, "results": self._standpoint.data(found.data["results"])}, found.text)

    def get(self, target: str) -> Report[code.GetData]:
        return self._answer(lambda index: code.get_report(index, target, summary_reader(index.root)))

    def expand(self, target: str, *, budget: int = code.DEFAULT_EXPAND_TOKENS) -> Report[code.ExpandData]:
        return self._answer(lambda index: code.expand_report(index, target, budget))

    def overview(self, *, limit: int = 20) -> Report[code.OverviewData]:
        return self._answer(lambda index: code.overview_report(index, limit))

    def impact(
        self,
        target: str | None = None,
        *,
        diff: str | None = None,
        depth: int = impact.DEFAULT_DEPTH,
        strict: bool = False,
        limit: int = impact.DEFAULT_LIMIT,
    ) -> "Report[ImpactData]":
        """With neither a target nor a revision in `diff`, the subject is the work in progress."""
        from sg_ide.reports.impact import impact_report

        return self._answer(
            lambda index: impact_report(index, target, diff, depth=depth, strict=strict, limit=limit)
        )

    def _answer(self, ask: Callable[[Index], Report[Data]]) -> Report[Data]:
        with self._index() as index, self._standpoint.in_refusals():
            return ask(index).seen_from(self._standpoint)

    def _index(self) -> Index:
        return index_seen_from(self._standpoint, self._progress)
