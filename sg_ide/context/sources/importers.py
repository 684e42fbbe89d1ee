"""The files that import a package which the task names."""

from collections.abc import Iterator

from sg_ide.context.pieces import Piece
from sg_ide.context.task import Task
from sg_ide.quoting import single_line
from sg_ide.retrieval.part_uses import import_lines

MAX_IMPORTERS = 8
LINE_CHARS = 90


def importers(task: Task, _room: int) -> Iterator[Piece]:
    packages = [hit.symbol for hit in task.results.hits if hit.is_named and hit.symbol.kind == "dependency"]
    lines, files = import_lines(task.index, packages, MAX_IMPORTERS)
    # The count goes first, so that it is still sent where the list is cut to fit.
    count = f"Files that import {single_line(packages[0].qualified, LINE_CHARS)}: {files}"
    if files:
        yield Piece("users", count, ("says how many there are",), key=count)
    for each in lines:
        line = f"{each.path}:{each.start_line} {single_line(each.signature, LINE_CHARS)}"
        yield Piece("users", line, ("imports the package",), each.path, line, symbol=each)
