"""What the page knows, as compact rows. A row refers to a file or a symbol by its position in their list."""

import os
from typing import Any

from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.linking.tables import CALL, INHERIT, NEW, USE
from sg_ide.index.parsing.languages import LANGUAGES
from sg_ide.index.store import Index
from sg_ide.retrieval.graph import GRADES, GUESSES
from sg_ide.retrieval.impact import DEFAULT_DEPTH
from sg_ide.retrieval.inventory import all_edges, all_files, ambiguous_calls, count_rows
from sg_ide.retrieval.reach import MAX_SYMBOLS_GUESSED_FOR, overridden_methods
from sg_ide.viewer.recent_prompts import recent_prompts

RELATIONS = (CALL, NEW, INHERIT, USE)


def snapshot(index: Index, *, with_prompts: bool = True) -> dict[str, Any]:
    files, edges, ambiguous = all_files(index), all_edges(index), ambiguous_calls(index)
    file_at = {path: position for position, (path, *_) in enumerate(files)}
    calling = {call[0] for call in (*edges, *ambiguous)}
    # A window of lines has no name, so it is worth showing only as a caller.
    symbols = [s for path in file_at for s in index.symbols_in(path) if s.kind != "block" or s.id in calling]
    at = {symbol.id: position for position, symbol in enumerate(symbols)}
    return {
        "name": os.path.basename(index.root),
        "relations": RELATIONS,
        "grades": GRADES,
        "guesses": sorted(GUESSES),
        "types": sorted(TYPE_KINDS),
        "depth": DEFAULT_DEPTH,
        "guessed_for": MAX_SYMBOLS_GUESSED_FOR,
        "files": [(*file, LANGUAGES[file[1]].family) for file in files],
        "symbols": [
            (
                *(file_at[s.path], at.get(s.parent_id or 0, -1), s.name, s.qualified, s.kind),
                *(s.start_line, s.end_line, s.signature, s.doc, int(s.role == "test")),
            )
            for s in symbols
        ],
        "blocks_left_out": count_rows(index, "symbols") - len(symbols),
        "edges": sorted(
            (at[source], at[target], RELATIONS.index(kind), GRADES.index(stage), line)
            for source, target, kind, stage, line in edges
        ),
        "ambiguous": sorted((at[source], name, line) for source, name, line in ambiguous),
        "overrides": sorted((at[s.id], at[base]) for s in symbols for base in overridden_methods(index, s)),
        "prompts": recent_prompts(index, file_at, at) if with_prompts else [],
    }
