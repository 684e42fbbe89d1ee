"""The answer to `bench`."""

from sg_ide.evaluation.commits import Comparison
from sg_ide.plurals import counted
from sg_ide.reports import Report

BIAS = (
    "Both figures are optimistic: a subject is written after the change, often in the code's own words, "
    "and is searched in today's tree, which already holds that change. The gap between them says more."
)


class BenchData(Comparison):
    bias: str


def bench_report(found: Comparison) -> Report[BenchData]:
    rows = (("sg-ide", found["ranking"]), ("rank-bm25", found["baseline"]))
    commits = counted(found["tasks"], "commit")
    lines = [
        f"How often a commit's subject finds the one source file it changed ({commits}):\n",
        f"{'':12}{'first':>8}{'top five':>10}",
        *(f"{name:12}{shares['file@1']:8.0%}{shares['file@5']:10.0%}" for name, shares in rows),
    ]
    return Report({**found, "bias": BIAS}, "\n".join([*lines, "", BIAS]))
