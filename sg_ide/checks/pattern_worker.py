"""Search texts in a process of its own: nothing else can stop a regular expression on every system.

It is run by its path, with the standard library alone. Each answer is one line of JSON.
"""

import faulthandler
import json
import re
import sys

if __name__ == "__main__":
    seconds, texts, searches = json.load(sys.stdin)
    for pattern, positions in searches:
        faulthandler.dump_traceback_later(seconds, exit=True)
        search = re.compile(pattern).search
        found = [[n for n, line in enumerate(texts[at].split("\n"), 1) if search(line)] for at in positions]
        print(json.dumps(found), flush=True)
