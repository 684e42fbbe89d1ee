"""The answer to `view`."""

from collections.abc import Mapping
from typing import Any, TypedDict

from sg_ide.plurals import counted
from sg_ide.reports import Report


class ViewData(TypedDict):
    written: str
    bytes: int
    files: int
    symbols: int
    prompts: int


def view_report(path: str, size: int, snapshot: Mapping[str, Any], *, is_shared: bool) -> Report[ViewData]:
    files, symbols, prompts = (len(snapshot[name]) for name in ("files", "symbols", "prompts"))
    text = f"Wrote {path}: {counted(files, 'file')} and {counted(symbols, 'symbol')}."
    if blocks := snapshot["blocks_left_out"]:
        text += f" `status` also counts {counted(blocks, 'block')} of lines outside any definition."
    if prompts and is_shared:
        text += f"\nIt holds your last {counted(prompts, 'prompt')}; --no-prompts leaves them out."
    return Report(ViewData(written=path, bytes=size, files=files, symbols=symbols, prompts=prompts), text)
