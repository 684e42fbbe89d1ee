"""Take the editors' deny lists into the policy, as constraints with checks.

A check that could refuse more than its item did is only proposed.
"""

import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sg_ide.editors.entries import OWNED_MARK, DenyList
from sg_ide.editors.registry import EDITORS
from sg_ide.editors.site import Site
from sg_ide.errors import SgError
from sg_ide.glob_forms import for_editors
from sg_ide.masking import mask_secrets
from sg_ide.memory import CONSTRAINTS_PATH
from sg_ide.memory.check_form import Check
from sg_ide.memory.constraints import new_constraint, parse_constraints, with_constraints
from sg_ide.memory.constraints_parser import Constraint
from sg_ide.memory.guards import CheckKind
from sg_ide.policy.standard import Standard
from sg_ide.wiring.drafts import Draft, Drafts
from sg_ide.wiring.plan import Plan, PlanNote
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.sources import Sources
from sg_ide.wiring.text import MalformedError

_KINDS: dict[str, CheckKind] = {
    **dict.fromkeys(("read", "private_files"), "read"),
    **dict.fromkeys(("edit", "write", "multiedit"), "edit"),
    **dict.fromkeys(("bash", "shell", "exec", "powershell"), "command"),
}
_CALL = re.compile(r"(\w+)\((.+)\)")
_PREFIX_RULE = re.compile(r"(?ms)^prefix_rule\((.*?)\)[ \t]*\r?$")
_PATTERN = re.compile(r"pattern\s*=\s*(\[[^\[\]]*\])")


class _Item(NamedTuple):
    origin: str
    text: str
    tool: str = ""
    values: tuple[str, ...] = ()
    is_sure: bool = True


def import_deny_lists(
    plan: Plan, drafts: Drafts, store: RecordStore, standard: Standard, sources: Sources
) -> None:
    draft = drafts.open(Path(CONSTRAINTS_PATH))
    known = set(map(_effect, [*standard.constraints, *parse_constraints(draft.text)]))
    new = []
    for item in _listed(plan, drafts, store, sources):
        try:
            constraint = _constraint(item)
        except (SgError, ValueError):
            cause = f"No check says what {mask_secrets(item.text)} in {item.origin} does."
            plan.notes.append(PlanNote(cause, "It stays where it is.", "info"))
            continue
        if _effect(constraint) not in known:
            known.add(_effect(constraint))
            new.append(constraint)
            plan.adopted[f"{item.origin}: {item.text}"] = CONSTRAINTS_PATH
    draft.text = with_constraints(draft.text, new)[0]
    draft.holds.append("deny lists")
    if not all(constraint.confirmed for constraint in new):
        cause = "Checks that could refuse more than their deny list did are only proposed."
        plan.notes.append(PlanNote(cause, "`sg-ide constraint list` shows them.", "info"))


def _listed(plan: Plan, drafts: Drafts, store: RecordStore, sources: Sources) -> Iterator[_Item]:
    site = Site(drafts.root, drafts.machine, "project")
    for entry in (each for editor in EDITORS for each in editor.guarding.deny_lists(site, ())):
        draft = drafts.peek(entry.path)
        if not isinstance(entry, DenyList):
            yield from _prefix_rules(entry.path.parent.as_posix(), sources)
        elif draft and not draft.outside and not drafts.is_ignored(entry.path):
            ours = store.record_of(draft).denied.get("/".join(entry.keys), [])
            try:
                yield from _items(entry, draft, ours)
            except MalformedError as error:
                plan.notes.append(
                    PlanNote(f"{draft.name} {error}, so its deny list was not read.", "Fix the file.")
                )


def _items(entry: DenyList, draft: Draft, ours: list[str]) -> Iterator[_Item]:
    if not entry.keys:
        lines = [line.strip() for line in draft.text.splitlines()]
        globs = tuple(line for line in lines if line and not line.startswith("#") and line not in ours)
        # Such a file often lists what is merely not worth indexing.
        yield from [_Item(draft.name, "the list", "read", globs, is_sure=False)] * bool(globs)
        return
    found = draft.parsed_as(entry.path).get(entry.keys)
    has_exceptions = isinstance(found, dict) and any(
        key != "*" and found[key] != entry.verdict for key in found
    )
    for text in found if isinstance(found, list | dict) else ():
        if (
            not isinstance(text, str)
            or text in ours
            or (isinstance(found, dict) and found[text] != entry.verdict)
        ):
            continue
        if entry.keys[-1] in _KINDS:
            yield _Item(draft.name, text, entry.keys[-1], (text,), is_sure=not has_exceptions)
        else:
            call = _CALL.fullmatch(text.strip())
            yield _Item(draft.name, text, call[1].lower(), (call[2],)) if call else _Item(draft.name, text)


def _prefix_rules(folder: str, sources: Sources) -> Iterator[_Item]:
    """Where an editor's list is a file of ours, the user's are files beside it."""
    for name, file in sources.files(folder).items():
        text = file.content.decode(errors="replace")
        for rule in _PREFIX_RULE.findall(text) if OWNED_MARK not in text else ():
            if re.search(r"""decision\s*=\s*["']forbidden""", rule):
                pattern = _PATTERN.search(rule)
                words = re.findall(r"""["']([^"']*)["']""", pattern[1]) if pattern else []
                yield _Item(f"{folder}/{name}", " ".join(words) or "a rule", "exec", (shlex.join(words),))


def _constraint(item: _Item) -> Constraint:
    """Raises for an item that no check can state."""
    if item.tool not in _KINDS or mask_secrets(item.text) != item.text:
        raise ValueError(item.text)
    kind, is_sure = _KINDS[item.tool], item.is_sure
    if kind != "command":
        globs = [re.sub(r"^(!?)\./(?=[^/]+$)", r"\1", value).removeprefix("./") for value in item.values]
        if (
            any(glob.startswith(("//", "~", "..")) or glob in ("*", "**") for glob in globs)
            or globs[0][0] == "!"
        ):
            raise ValueError(item.text)
        return new_constraint(
            f"Do not {kind} these files", globs, None if is_sure else item.origin, Check(kind)
        )
    [value] = item.values
    command = re.sub(
        r"(:\*| \*|\*)$", "", value.replace(":", " ", 1) if item.tool == "shell" else value
    ).strip()
    if "*" in command or not command:
        raise ValueError(item.text)
    # Without a wildcard, these lists match only the whole command.
    is_sure &= value.endswith("*") or item.tool == "exec" or (item.tool == "shell" and ":" not in value)
    return new_constraint(
        f"Do not run `{command}`", (), None if is_sure else item.origin, Check("command", command)
    )


def _effect(constraint: Constraint) -> str:
    return json.dumps([constraint.check, for_editors(constraint.paths) or constraint.paths])
