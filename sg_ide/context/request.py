"""What a prompt asks for, once its slash command and its `@` mentions are read as the host will read them."""

import os
from itertools import product

from sg_ide.context.classify import Classification, PromptKind, classify, observe
from sg_ide.context.typed_text import typed_text
from sg_ide.editors.events import Host
from sg_ide.memory.log import LAST_LINE, Activity
from sg_ide.multi_root import folders_of, on_disk
from sg_ide.records import NamedTuple
from sg_ide.repo import path_inside

MAX_COMMAND_CHARS = 6_000
MAX_ATTACHED = 20
MAX_QUESTION_CHARS = 200

_NOT_IN_NAMES = str.maketrans(dict.fromkeys("`'\"()[]{}<>.,:;!?=", " "))
_OPEN_FILE_TAGS = ("<ide_opened_file>", "<ide_selection>")
_USED = ("used", "called", "imported", "referenced", "invoked")
_USERS = (
    *(
        f" {who} {verb} "
        for who in ("who", "what", "else", "files", "still")
        for verb in ("uses", "calls", "imports")
    ),
    *(" usages ", " uses of ", " users of ", " callers ", " call sites ", " references to ", " depends on "),
    *(" where do we use ", " where do we call ", " files use ", " files call ", " is using ", " is calling "),
)


class PromptRequest(NamedTuple):
    text: str
    """The person's words, and after them the text of the command that they called."""
    kind: PromptKind
    evidence: tuple[str, ...]
    is_follow_up: bool = False
    command: str = ""
    attached: tuple[Activity, ...] = ()
    """The files that the host sends along with the prompt."""
    on_screen: str = ""
    """What the host says of the file that is open in the editor."""

    @property
    def code_words(self) -> set[str]:
        """Those that may be a name, or the start or end of a quoted message."""
        words = self.text[:MAX_COMMAND_CHARS].split()
        marked = (
            w for w in words if any(mark in w for mark in '_`("') or not (w[1:].islower() or w.isupper())
        )
        names = (name for word in marked for name in word.translate(_NOT_IN_NAMES).split())
        return {name for name in names if len(name) > 3}

    @property
    def asks_for_changes(self) -> bool:
        return bool(self.command) or "cue:changes" in observe(self.text).features

    @property
    def asks_for_users(self) -> bool:
        words = f" {' '.join(self.text[:MAX_QUESTION_CHARS].lower().replace('?', ' ').split())} "
        is_passive = " where " in words and any(f" {verb} " in words for verb in _USED)
        return is_passive or any(phrase in words for phrase in _USERS)


def read_request(root: str, prompt: str, host: Host, folder: str = "") -> PromptRequest:
    text, command = typed_text(prompt), ""
    if not text:
        return PromptRequest("", "chat", ("nobody typed it",))
    head, _, arguments = text.replace("\n", " \n", 1).partition(" ")
    if (
        head[0] in host.command_marks
        and head[1:].replace("-", "").replace("_", "").replace(":", "").isalnum()
    ):
        body = _command_text(root, head[1:], host)
        if body or head[0] == "/":
            # A command's name says nothing of the code: /commit is not about `commit()`.
            command, text = head[1:], f"{arguments.strip()}\n{body.replace('$ARGUMENTS', '')}".strip()
    attached = tuple(_attached(root, folder or root, text, host.attached_bytes))
    on_screen = "".join(prompt.partition(tag)[2].partition("</")[0][:500] for tag in _OPEN_FILE_TAGS)
    if "review" in command or command == "simplify":
        return PromptRequest(text, "review", (f"/{command}",), False, command, attached, on_screen)
    found = classify(text) if text else Classification("general", (f"/{command}",), False)
    kind: PromptKind = "general" if command and found.kind == "chat" else found.kind
    return PromptRequest(text, kind, found.evidence, found.follow_up, command, attached, on_screen)


def _command_text(root: str, name: str, host: Host) -> str:
    """It is only searched for, and never shown."""
    for folder, pattern in product(folders_of(root).values() or [root], host.command_files):
        path = path_inside(root, folder, pattern.format(name.replace(":", "/")))
        if path and path.endswith(".md"):
            with open(on_disk(root, path), encoding="utf-8-sig", errors="replace") as file:
                text = file.read(MAX_COMMAND_CHARS)
            return (text.partition("\n---")[2] if text.startswith("---") else text).strip().lstrip("# ")
    return ""


def _attached(root: str, folder: str, text: str, max_bytes: int) -> list[Activity]:
    reads = []
    for mention in f" {text}".replace("\n", " ").split(" @")[1 : MAX_ATTACHED + 1] if max_bytes else ():
        word = mention[1:].partition('"')[0] if mention.startswith('"') else mention.partition(" ")[0]
        name, _, lines = word.rstrip(".,;:!?)").partition("#L")
        first, _, last = lines.replace("L", "").partition("-")
        path = path_inside(root, folder, name)
        if path and os.path.getsize(on_disk(root, path)) <= max_bytes:
            has_lines = first.isdecimal() and len(lines) < 20 and (not last or last.isdecimal())
            reads.append(
                Activity("read", path, *((int(first), int(last or first)) if has_lines else (1, LAST_LINE)))
            )
    return reads
