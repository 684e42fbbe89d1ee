"""Score the local embedding model on localization tasks: alone, fused, and next to the model-free ranking."""

import argparse
import os
from collections import defaultdict

from tasks import add_task_arguments, by_tree, read_cases

from sg_ide.evaluation.metrics import RESULTS_READ, mark, shares
from sg_ide.models.dense import nearest, warm
from sg_ide.models.embedders import embedder_for_warming
from sg_ide.models.endpoints import endpoint_for
from sg_ide.models.providers import EMBEDDINGS, LOCAL
from sg_ide.models.searching import configured_searcher
from sg_ide.models.user_config import load_settings
from sg_ide.retrieval.search import search


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_task_arguments(parser)
    parser.add_argument("--skip", nargs="+", default=[], metavar="PACKAGE", help="leave out large packages")
    args = parser.parse_args()
    os.environ["SG_IDE_EMBEDDINGS_PROVIDER"] = LOCAL
    embedder = embedder_for_warming(endpoint_for(EMBEDDINGS, load_settings(os.environ), os.environ))
    marks = defaultdict(list)
    for index, cases in by_tree(
        args.trees, [c for c in read_cases(args.tasks) if c.package not in args.skip]
    ):
        warm(index, embedder, lambda done, total: None)
        for case in cases:
            query = case.task.query
            rankings = {
                "model-free": search(index, query, RESULTS_READ),
                "embeddings alone": nearest(index, embedder, query, RESULTS_READ),
                "fused": configured_searcher(index.root)(index, query, RESULTS_READ),
            }
            for name, results in rankings.items():
                found = [(hit.symbol.path, hit.symbol.qualified) for hit in results.hits]
                marks[f"{case.set}: {name}"].append(mark(case.task, found))
    print("| | tasks | file@1 | file@5 | function@10 |\n|---|--:|--:|--:|--:|")
    for row, own in marks.items():
        print(f"| {row} | {len(own)} | {' | '.join(f'{share:.3f}' for share in shares(own).values())} |")


if __name__ == "__main__":
    main()
