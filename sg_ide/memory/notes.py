"""Shared notes on symbols. Each is its own file in `.sg/notes/`, so that branches merge without conflict."""

import os
import re
import time
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.index.source import digest_of
from sg_ide.masking import mask_secrets
from sg_ide.members import below, holder_of, members_of, repositories_in, within
from sg_ide.memory.documents import editing, one_line, read_exactly, write_markdown
from sg_ide.multi_root import on_disk
from sg_ide.repo import refuse_conflict

NOTES_DIR = ".sg/notes"
MAX_NOTES = 5_000
MAX_FILE_BYTES = 8_000
MAX_CHARACTERS = 500
MAX_SENTENCES = 3
ID_LENGTH = 8

_FIELD = r"(?i)[ \t]*(symbol|code|by|date)[ \t]*:(.*)"
_SENTENCE_BREAK = r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)[.!?]\s+(?=[^\sa-z\d])|[。！？](?=.)"


class Note(NamedTuple):
    file_name: str
    target: str
    """`path::Symbol`."""
    text: str
    stamp: str = ""
    """The hash of the symbol's code when the note was last known to be true."""
    author: str = ""
    date: str = ""
    member: str = ""
    """The repository that keeps it. `target` and `file` are from the workspace's root all the same."""

    @property
    def id(self) -> str:
        """The end of the file's name, or the whole name of a file made by hand."""
        stem = self.file_name[: -len(".md")]
        return stem[-ID_LENGTH:] if re.search(rf"-[0-9a-f]{{{ID_LENGTH}}}$", stem) else stem

    @property
    def file(self) -> str:
        return below(self.member, f"{NOTES_DIR}/{self.file_name}")


def read_notes(root: str) -> tuple[list[Note], list[str]]:
    """The notes, oldest first, and a message for each file that could not be read as one."""
    notes, problems = [], []
    for member, folder in repositories_in(root).items():
        own, faults = _own_notes(folder)
        notes += [note._replace(target=below(member, note.target), member=member) for note in own]
        problems += [below(member, fault) for fault in faults]
    return sorted(notes, key=lambda note: note.date), problems


def _own_notes(root: str) -> tuple[list[Note], list[str]]:
    try:
        with os.scandir(_folder(root)) as listing:
            entries = [entry for entry in listing if entry.name.lower().endswith(".md")]
    except (FileNotFoundError, NotADirectoryError):
        return [], []
    except SgError as error:
        return [], [str(error)]
    entries.sort(key=lambda entry: entry.name)
    notes, problems = [], []
    for entry in entries[:MAX_NOTES]:
        try:
            notes.append(_read(entry))
        except (SgError, OSError) as error:
            problems.append(f"{NOTES_DIR}/{entry.name}: {error}")
    if len(entries) > MAX_NOTES:
        problems.append(f"{NOTES_DIR} has {len(entries):,} notes, and only {MAX_NOTES:,} are read.")
    return notes, problems


def write_note(root: str, target: str, text: str, stamp: str, author: str) -> Note:
    """Saying the same again makes no second note, but confirms the first."""
    if member := holder_of(members_of(root), target):
        note = write_note(on_disk(root, member), within(member, target), text, stamp, author)
        return note._replace(target=target, member=member)
    text = _checked(one_line(text, "note"))
    with editing(root):
        notes, _ = _own_notes(root)
        same = [note for note in notes if (note.target, note.text) == (target, text)]
        if not same:
            if len(notes) >= MAX_NOTES:
                raise SgError(f"There are {MAX_NOTES:,} notes, which is the limit.", "Remove some first.")
            return _create(root, Note("", target, text, stamp, author, time.strftime("%Y-%m-%d")))
    return restamp_note(root, same[0], target, stamp)


def restamp_note(root: str, note: Note, target: str, stamp: str) -> Note:
    """Only these two lines change, so two branches that confirm a note for the same code agree."""
    if member := note.member:
        if holder_of(members_of(root), target) != member:
            raise SgError(f"That note belongs to {member}.", "Remove it, and write it anew on the symbol.")
        restamp_note(on_disk(root, member), note._replace(member=""), within(member, target), stamp)
        return note._replace(target=target, stamp=stamp)
    with editing(root):
        text = read_exactly(root, note.file)
        if not note.stamp and not re.search(r"(?im)^[ \t]*code[ \t]*:", text):
            text = re.sub(r"(?i)symbol[ \t]*:[^\r\n]*(\r\n?|\n)", r"\g<0>code:\1", text, count=1)
        for field, value in (("symbol", target), ("code", stamp)):
            replacement = r"\1 " + value.replace("\\", r"\\")
            text = re.sub(
                rf"(?i)(?<![^\r\n\ufeff])([ \t]*{field}[ \t]*:)[^\r\n]*", replacement, text, count=1
            )
        write_markdown(root, note.file, text)
    return note._replace(target=target, stamp=stamp)


def remove_note(root: str, note: Note) -> None:
    os.unlink(os.path.join(_folder(on_disk(root, note.member)), note.file_name))


def find_note(root: str, note_id: str) -> Note:
    found = [note for note in read_notes(root)[0] if note_id in (note.id, note.file_name, note.file)]
    if not found:
        raise SgError(f"No note has the id {note_id}.", "`sg-ide note list` shows them.")
    if len(found) > 1:
        raise SgError("Several notes have that id.", f"Name one: {', '.join(note.file for note in found)}.")
    return found[0]


def parse_note(file_name: str, content: str) -> Note:
    """Fields first, between `---` lines or not, and then the text."""
    refuse_conflict("It", content)
    lines = re.sub(r"(?ms)^[ \t]*<!--.*?-->", "", content).splitlines()
    fields: dict[str, str] = {}
    body: list[str] = []
    rules = 0
    for line in lines:
        field = None if body or rules == 2 else re.match(_FIELD, line)
        if field:
            fields.setdefault(field[1].lower(), field[2].strip())
        elif line.strip() == "---" and not body:
            rules += 1
        elif line.strip() and not (line.startswith("#") and not body) and (rules != 1 or _is_text(lines)):
            body.append(line)
    target = fields.get("symbol", "").strip("`'\"")
    if "::" not in target:
        raise SgError("It needs a line `symbol: path::Symbol` above its text.")
    text = _checked(" ".join(mask_secrets("\n".join(body)).split()), sentences=False)
    stamp, author, date = (fields.get(name, "").strip("'\"")[:40] for name in ("code", "by", "date"))
    return Note(file_name, target, text, stamp.lower(), mask_secrets(author), date)


def _is_text(lines: list[str]) -> bool:
    """After a lone `---` comes the text; between two of them are other tools' fields."""
    return sum(line.strip() == "---" for line in lines) < 2


def _read(entry: os.DirEntry[str]) -> Note:
    if not entry.is_file(follow_symlinks=False):
        raise SgError("It is a link or a folder, so it is not read.")
    with open(entry.path, "rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise SgError(f"It is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    try:
        return parse_note(entry.name, content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise SgError(f"It is not UTF-8 text (byte {error.start}).", "Save it as UTF-8.") from error


def _checked(text: str, *, sentences: bool = True) -> str:
    if not text:
        raise SgError("The note has no text.")
    if len(text) > MAX_CHARACTERS:
        raise SgError(f"A note has at most {MAX_CHARACTERS} characters; this one has {len(text):,}.")
    if sentences and (count := len(re.findall(_SENTENCE_BREAK, text)) + 1) > MAX_SENTENCES:
        raise SgError(f"A note has at most {MAX_SENTENCES} sentences; this one has {count}.", "Shorten it.")
    return text


def _create(root: str, note: Note) -> Note:
    from sg_ide.ownership import make_folders

    content = (
        f"---\nsymbol: {note.target}\ncode: {note.stamp}\nby: {note.author}\ndate: {note.date}\n---\n"
        f"{note.text}\n"
    )
    # Named after its content, so that two branches can only add the same name with the same bytes.
    label = re.sub(r"[^a-z0-9_]+", "-", note.target.partition("::")[2].lower())[:60].strip("-") or "note"
    name = f"{label}-{digest_of(content)[:ID_LENGTH]}.md"
    path = os.path.join(_folder(root), name)
    if os.path.lexists(path):
        raise SgError(f"{NOTES_DIR}/{name} is there already, with other text.", "Rename or remove it.")
    make_folders(os.path.dirname(path))
    write_markdown(root, f"{NOTES_DIR}/{name}", content)
    return note._replace(file_name=name)


def _folder(root: str) -> str:
    folder = os.path.normpath(os.path.join(os.path.realpath(root), NOTES_DIR))
    if os.path.normcase(os.path.realpath(folder)) != os.path.normcase(folder):
        raise SgError(f"{NOTES_DIR} is reached through a link, so it is not followed.", "Remove the link.")
    return folder
