"""Our marked rules in a Markdown file."""

from sg_ide.editors.entries import RulesBlock
from sg_ide.wiring import markers
from sg_ide.wiring.drafts import Draft
from sg_ide.wiring.plan import PlanNote
from sg_ide.wiring.records import FileRecord
from sg_ide.wiring.text import is_unterminated, newline_of, with_newline, without_line_end


def is_present(_entry: RulesBlock, draft: Draft) -> bool:
    return bool(markers.find_blocks(draft.text))


def put(entry: RulesBlock, draft: Draft) -> list[PlanNote]:
    def size(text: str) -> int:
        counted = with_newline(text, "\n") if draft.as_committed else text
        return len((draft.bom + counted).encode("utf-8", "surrogateescape"))

    before = draft.text or entry.front_matter
    text = markers.put_block(before, entry.text)
    if entry.cut and size(without_line_end(text[: markers.find_blocks(text)[0].end])) > entry.cut:
        text = markers.put_block(_without_block(before, draft.record), entry.text, on_top=True)
        draft.record.lacked_final_newline = False
    elif is_unterminated(text) and not markers.find_blocks(before) and text.startswith(before):
        # Whatever is appended to the file later must not land on the marker's line.
        text += newline_of(text)
        draft.record.lacked_final_newline = True
    draft.text = text
    if not entry.cut or size(text) <= entry.cut or text == before:
        return []
    lost = min(size(text) - entry.cut, size(text) - size(markers.remove_blocks(text)))
    cause = (
        f"It reads only the first {entry.cut:,} bytes (32 KiB) of {draft.name}. The rules block goes "
        f"before that cut, which pushes {lost:,} bytes of your text past it."
    )
    return [PlanNote(cause, "Shorten the file.")]


def take_out(entry: RulesBlock, draft: Draft) -> None:
    if is_present(entry, draft):
        text = _without_block(draft.text, draft.record)
        draft.text = "" if with_newline(text, "\n") == entry.front_matter else text


def _without_block(text: str, record: FileRecord) -> str:
    spans = markers.find_blocks(text)
    remaining = markers.remove_blocks(text)
    was_last = bool(spans) and spans[-1].end == len(text)
    return without_line_end(remaining) if record.lacked_final_newline and was_last else remaining
