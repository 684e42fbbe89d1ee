"""Put one entry into a file's draft, find it there, or take it out."""

from collections.abc import Iterator

from sg_ide.editors.entries import SCRIPT_MARK, Block, Entry, Hooks, Script, Servers
from sg_ide.wiring import hook_edits, markers, server_edits
from sg_ide.wiring.document import Document
from sg_ide.wiring.jsonc import JsonDocument
from sg_ide.wiring.jsonc_parser import load_strict
from sg_ide.wiring.plan import Note
from sg_ide.wiring.records import Memo
from sg_ide.wiring.text import is_unterminated, newline_of, with_newline, without_line_end
from sg_ide.wiring.toml import TomlDocument
from sg_ide.wiring.workspace import Draft

LABELS = {Servers: "MCP server", Hooks: "hooks", Block: "rules", Script: "hook script"}


def is_present(entry: Entry, draft: Draft) -> bool:
    # The first test spares parsing, and keeps a broken file that holds nothing of ours from being an error.
    if "sg-ide" not in draft.text and "sg_ide" not in draft.text:
        return False
    match entry:
        case Servers():
            return server_edits.has_own_server(_document(entry, draft), entry)
        case Hooks():
            return hook_edits.has_hooks(_document(entry, draft), entry)
        case Block():
            return bool(markers.find_blocks(draft.text))
    return SCRIPT_MARK in draft.text


def put(entry: Entry, draft: Draft) -> list[Note]:
    notes: list[Note] = []
    match entry:
        case Servers():
            document = _document(entry, draft)
            clashes = server_edits.put_servers(document, entry, draft.memo)
            notes += [Note(_clash_message(draft, name), fault=True) for name in clashes]
            draft.text = document.text
        case Hooks():
            document = _document(entry, draft)
            hook_edits.put_hooks(document, entry, draft.memo)
            draft.text = document.text
        case Block():
            notes += _put_block(entry, draft)
        case Script():
            notes += _put_script(entry, draft)
    return [*notes, *_syntax_notes(entry, draft)]


def take_out(entry: Entry, draft: Draft) -> None:
    match entry:
        case Servers():
            document = _document(entry, draft)
            server_edits.remove_servers(document, entry, draft.memo)
            draft.text = document.text
        case Hooks():
            document = _document(entry, draft)
            hook_edits.remove_hooks(document, entry, draft.memo)
            draft.text = document.text
        case Block():
            text = without_block(draft.text, draft.memo)
            draft.text = "" if with_newline(text, "\n") == entry.front_matter else text
        case Script():
            draft.text = ""


def without_block(text: str, memo: Memo) -> str:
    spans = markers.find_blocks(text)
    remaining = markers.remove_blocks(text)
    was_last = bool(spans) and spans[-1].end == len(text)
    return without_line_end(remaining) if memo.lacked_final_newline and was_last else remaining


def _document(entry: Entry, draft: Draft) -> Document:
    if entry.path.suffix == ".toml":
        return TomlDocument(draft.text)
    return JsonDocument(draft.text, draft.memo.hollow)


def _put_block(entry: Block, draft: Draft) -> Iterator[Note]:
    def size(text: str) -> int:
        return len((draft.bom + text).encode("utf-8", "surrogateescape"))

    before = draft.text or entry.front_matter
    text = markers.put_block(before, entry.text)
    if entry.cut and size(without_line_end(text[: markers.find_blocks(text)[0].end])) > entry.cut:
        text = markers.put_block(without_block(before, draft.memo), entry.text, on_top=True)
        draft.memo.lacked_final_newline = False
    elif is_unterminated(text) and not markers.find_blocks(before) and text.startswith(before):
        # Whatever is appended to the file later must not land on the marker's line.
        text += newline_of(text)
        draft.memo.lacked_final_newline = True
    if entry.cut and size(text) > entry.cut and text != before:
        lost = min(size(text) - entry.cut, size(text) - size(markers.remove_blocks(text)))
        yield Note(
            f"It reads only the first {entry.cut:,} bytes (32 KiB) of {draft.name}. The rules block goes "
            f"before that cut, which pushes {lost:,} bytes of your text past it. Shorten the file."
        )
    draft.text = text


def _put_script(entry: Script, draft: Draft) -> Iterator[Note]:
    if draft.before is not None and SCRIPT_MARK not in draft.text:
        yield Note(f"{draft.name} is someone else's script, so it was left alone. Rename it.", fault=True)
        return
    draft.executable = entry.executable
    # Git may have given a checkout other line ends; only a shell minds.
    if entry.text != (draft.text if entry.executable else with_newline(draft.text, "\n")):
        draft.text = entry.text


def _clash_message(draft: Draft, name: str) -> str:
    return (
        f'{draft.name} already has a server named "{name}" that is not ours, so it was left alone. '
        "Rename or remove it, and run `sg-ide wire` again."
    )


def _syntax_notes(entry: Entry, draft: Draft) -> Iterator[Note]:
    if "comments" in entry.rejects and load_strict(draft.text) is None:
        yield Note(f"It ignores {draft.name} as long as that has comments or trailing commas. Remove them.")
    if "BOM" in entry.rejects and draft.bom:
        yield Note(f"It ignores {draft.name} as long as that starts with a BOM. Save it as plain UTF-8.")
