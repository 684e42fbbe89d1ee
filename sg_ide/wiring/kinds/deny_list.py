"""Our items in an editor's own deny list. They bear no mark, so the records say which ones we added."""

from sg_ide.editors.entries import DenyList
from sg_ide.wiring.document import Document
from sg_ide.wiring.drafts import Draft
from sg_ide.wiring.plan import PlanNote
from sg_ide.wiring.text import newline_of


def is_present(entry: DenyList, draft: Draft) -> bool:
    return _name(entry) in draft.record.denied


def put(entry: DenyList, draft: Draft) -> list[PlanNote]:
    """An item that the user has already stays theirs. Ours go last, where the last match wins."""
    if entry.verdict and not _holds_table(draft.parsed_as(entry.path), entry):
        cause = f'{draft.name} has one setting for all of "{".".join(entry.keys)}", so it lacks our rules.'
        return [PlanNote(cause, 'Write that setting as a table, such as {"*": "ask"}.')]
    ours = draft.record.denied.get(_name(entry), [])
    present = _items(entry, draft)
    new = [item for item in entry.items if item not in present]
    if new:
        (_add_to_document if entry.keys else _add_lines)(entry, draft, new)
    # Afterwards, because a list that is found empty counts as the user's.
    _remove(entry, draft, [item for item in ours if item not in entry.items])
    draft.record.denied[_name(entry)] = [item for item in entry.items if item in (*ours, *new)]
    if not draft.record.denied[_name(entry)]:
        del draft.record.denied[_name(entry)]
    return []


def take_out(entry: DenyList, draft: Draft) -> None:
    if not is_present(entry, draft):
        return
    _remove(entry, draft, draft.record.denied.pop(_name(entry)))
    if entry.keys:
        document, companion = draft.parsed_as(entry.path), (*entry.keys[:-1], entry.companion)
        if draft.record.settings.pop(entry.companion, None) == "ours" and document.get(companion) == []:
            document.remove(companion)
        document.prune(entry.keys)
        draft.text = document.text
    elif draft.record.lacked_final_newline:
        draft.text = draft.text.removesuffix(newline_of(draft.text))


def _name(entry: DenyList) -> str:
    return "/".join(entry.keys)


def _holds_table(document: Document, entry: DenyList) -> bool:
    return not any(isinstance(document.get(entry.keys[:depth]), str) for depth in (1, 2))


def _items(entry: DenyList, draft: Draft) -> list[object]:
    if not entry.keys:
        return [line.rstrip("\r") for line in draft.text.split("\n")]
    found = draft.parsed_as(entry.path).get(entry.keys)
    return list(found) if isinstance(found, list | dict) else []


def _add_to_document(entry: DenyList, draft: Draft, items: list[str]) -> None:
    document, companion = draft.parsed_as(entry.path), (*entry.keys[:-1], entry.companion)
    document.require(entry.keys, dict if entry.verdict else list)
    if entry.companion and document.get(companion) is None:
        document.put(companion, [])
        draft.record.settings[entry.companion] = "ours"
    for item in items:
        if entry.verdict:
            document.put((*entry.keys, item), entry.verdict)
        else:
            document.put((*entry.keys, len(document.get(entry.keys) or ())), item)
    draft.text = document.text


def _add_lines(_entry: DenyList, draft: Draft, lines: list[str]) -> None:
    newline = newline_of(draft.text)
    if draft.text and not draft.text.endswith("\n"):
        draft.record.lacked_final_newline = True
        draft.text += newline
    draft.text += "".join(line + newline for line in lines)


def _remove(entry: DenyList, draft: Draft, items: list[str]) -> None:
    for item in items:
        if item not in (present := _items(entry, draft)):
            continue
        if entry.keys:
            document = draft.parsed_as(entry.path)
            is_table = isinstance(document.get(entry.keys), dict)
            document.remove((*entry.keys, item if is_table else present.index(item)))
            draft.text = document.text
        else:
            lines = draft.text.split("\n")
            del lines[present.index(item)]
            draft.text = "\n".join(lines)
