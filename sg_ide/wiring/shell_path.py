"""Put ~/.local/bin on the PATH through the start-up files of the user's shell, and take it off again."""

import os
from pathlib import Path

from sg_ide.editors.machine import PROGRAM, Machine
from sg_ide.wiring.drafts import Draft, Drafts
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.text import MalformedError, is_unterminated, split_lines

_KEY_END = "#PATH"
_MARK = "# Added by sg-ide; `sg-ide unwire` removes it."
# Last on the PATH, the folder changes the meaning of no other command.
_POSIX_COMMAND = 'export PATH="$PATH:$HOME/.local/bin"'
_FISH_COMMAND = "set -gx PATH $PATH $HOME/.local/bin"
_POSIX_LINE = f'case ":$PATH:" in *":$HOME/.local/bin:"*) ;; *) {_POSIX_COMMAND} ;; esac  {_MARK}'
_FISH_LINE = f"contains -- $HOME/.local/bin $PATH; or {_FISH_COMMAND}  {_MARK}"


def is_missing(machine: Machine) -> bool:
    """Whether an editor that is started from this shell, outside any virtual environment, lacks `sg-ide`."""
    on_path = machine.editor_path()
    return not (machine.can_link and machine.user_bin in on_path) and not machine.find_program(
        PROGRAM, on_path
    )


def command_for_open_shell(machine: Machine) -> str:
    return _FISH_COMMAND if machine.shell == "fish" else _POSIX_COMMAND


def is_extended(drafts: Drafts) -> bool:
    """Whether the next shell that starts will run our line."""
    files = [drafts.peek(path) or _editable(drafts, path) for path in _startup_files(drafts.machine)]
    return bool(files) and all(draft and _MARK in draft.text for draft in files)


def extend(drafts: Drafts, store: RecordStore) -> None:
    # This shell may have the folder only because of what another repository added.
    for key in _keys(store):
        store.hold(key)
    request = drafts.request
    if not (request.may_extend_path and (request.login_lacks_program or is_missing(drafts.machine))):
        return
    files = [_editable(drafts, path) for path in _startup_files(drafts.machine)]
    for draft in filter(None, files if all(files) else []):
        store.hold(f"{draft.path}{_KEY_END}")
        if _MARK not in draft.text:
            line = _FISH_LINE if drafts.machine.shell == "fish" else _POSIX_LINE
            draft.record.was_empty = draft.before == b""
            draft.record.lacked_final_newline = is_unterminated(draft.text)
            # What an installer appends must not land in our comment, and a shell takes no CRLF.
            draft.text += "\n" * is_unterminated(draft.text) + f"{line}\n"
            draft.holds.append("puts ~/.local/bin on your PATH (--no-modify-path declines)")
            store.remember(draft)


def restore(drafts: Drafts, store: RecordStore, link_holders: list[str]) -> None:
    """Whoever uses the link needs the PATH too, also if an earlier release wired it."""
    for key in _keys(store):
        store.user.holders[key] = sorted({*store.release(key), *link_holders})
        if not store.user.holders[key] and (draft := _editable(drafts, Path(key.removesuffix(_KEY_END)))):
            draft.record = store.record_of(draft)
            draft.text = _without_line(draft)
            draft.holds.append("our line for your PATH")
            store.forget(draft)


def _without_line(draft: Draft) -> str:
    text, end = draft.text, len(draft.text)
    for line in reversed(split_lines(text)):
        if line.strip() in (_POSIX_LINE, _FISH_LINE):
            was_last = end == len(text)
            text = text[: end - len(line)] + text[end:]
            text = text.removesuffix("\n") if was_last and draft.record.lacked_final_newline else text
        end -= len(line)
    return text


def _keys(store: RecordStore) -> list[str]:
    return [key for key, holders in store.user.holders.items() if holders and key.endswith(_KEY_END)]


def _editable(drafts: Drafts, path: Path) -> Draft | None:
    """A file that another tool manages may be read-only. The user is then told what to add."""
    try:
        draft = drafts.open(path)
    except MalformedError:
        return None
    nearest = next(folder for folder in draft.path.parents if folder.exists())
    places = [nearest, *([] if draft.before is None else [draft.path])]
    return draft if all(each.stat().st_mode & 0o222 and os.access(each, os.W_OK) for each in places) else None


def _startup_files(machine: Machine) -> list[Path]:
    """Between them, these are read by a login shell and by one in a new terminal."""
    home, shell = machine.home, machine.shell
    if not machine.can_link:
        return []
    if shell == "fish":
        return [machine.xdg_config / "fish" / "conf.d" / "sg-ide.fish"]
    if shell == "zsh":
        return [machine.folder("ZDOTDIR", home) / ".zshenv"]
    if shell == "bash":
        # It reads only the first of the three, so creating an earlier one would hide the user's.
        present = (home / name for name in (".bash_profile", ".bash_login") if (home / name).exists())
        return [next(present, home / ".profile"), home / ".bashrc"]
    return [home / ".profile"] if shell in ("sh", "dash", "ash", "ksh", "mksh") else []
