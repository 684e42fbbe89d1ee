"""Time the hook's processes on recorded conversations, in start-ups of Python with `json` and `sqlite3`."""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from conversations import load_harness, read_records
from timing import SG_IDE, START_UP


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harness", type=Path, help="the replay script that plays and scores conversations")
    parser.add_argument("conversations", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--every", type=int, default=1, help="play only every n-th conversation")
    parser.add_argument("--work", type=Path, help="keep the checkouts and indexes in this folder")
    args = parser.parse_args()
    harness = load_harness(args.harness)
    seconds: dict[str, list[float]] = defaultdict(list)

    class Timed(harness.Host):
        def run(self, root: Path, *arguments: str, stdin: str = "") -> bytes:
            started = time.perf_counter()
            output = super().run(root, *arguments, stdin=stdin)
            if arguments == ("hook",):
                between = time.perf_counter()
                subprocess.run(START_UP, env=self.env, check=True)
                seconds["start-up"].append(time.perf_counter() - between)
                seconds[stdin.split('"')[3]].append(between - started)
            return output

    with tempfile.TemporaryDirectory() as scratch:
        host = Timed(SG_IDE, (args.work or Path(scratch)).resolve())
        for record in read_records(args.conversations)[:: args.every]:
            list(harness.replay(host, harness.clone_of(args.clones, record["repo"]), record))
    start_up = statistics.median(seconds.pop("start-up"))
    print(f"A start-up took {start_up * 1000:.0f} ms.\n\n| Event | Count | Median | p95 |\n|---|--:|--:|--:|")
    for event, own in seconds.items():
        median, p95 = statistics.median(own), statistics.quantiles(own * 2, n=20)[-1]
        print(f"| {event} | {len(own):,} | {median / start_up:.1f} | {p95 / start_up:.1f} |")


if __name__ == "__main__":
    main()
