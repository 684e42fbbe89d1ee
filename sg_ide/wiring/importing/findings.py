"""The rules, skills, commands and subagents in the editors' folders, each as its source would be."""

import re
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sg_ide.editors.editor import Editor
from sg_ide.editors.forms import Form
from sg_ide.editors.registry import EDITORS
from sg_ide.errors import SgError
from sg_ide.policy.front_matter import Page, field_lines
from sg_ide.policy.rules import PATH_KEYS, RULES_FOLDER, flat_name, parse_rule
from sg_ide.policy.skills import SKILL_FILE, SKILLS_DIR, Files, SourceFile, parse_skill, skill_folders
from sg_ide.policy.subagents import AGENTS_FOLDER, parse_subagent
from sg_ide.repo import STATE_DIR
from sg_ide.wiring import markers
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.plan import PlanNote
from sg_ide.wiring.sources import Sources

_MAX_DESCRIPTION_CHARS = 200


class Finding(NamedTuple):
    part: str
    """As `manage` names it."""
    origin: str
    """The editor's file, or a skill's folder."""
    source: str
    """The same in the policy."""
    files: Files
    """By their path below `source`, which is "" for a single file."""
    editor: Editor
    form: Form[Any] | None = None


class Finder:
    def __init__(self, drafts: Drafts, sources: Sources) -> None:
        self._drafts, self._sources = drafts, sources
        self.notes: list[PlanNote] = []

    def find(self) -> Iterator[Finding]:
        for editor in EDITORS:
            team = editor.team
            for rules in team.rules[:1]:
                yield from self._in_form("rules", editor, rules, _rule)
            for subagents in team.subagents[:1]:
                yield from self._in_form("agents", editor, subagents, _subagent)
            for folder in (team.skills, *team.other_skills):
                is_first = not any(other.team.skills == folder for other in EDITORS[: EDITORS.index(editor)])
                yield from self._skills(editor, folder) if is_first and folder != SKILLS_DIR else ()
            if team.commands and team.commands.folder != SKILLS_DIR:
                yield from self._in_form("skills", editor, team.commands, _command)
            for folder in team.other_commands:
                found = self._in_form("skills", editor, Form(folder, ".md", lambda _: None), _command)
                yield from (each._replace(form=None) for each in found)

    def _in_form(
        self,
        part: str,
        editor: Editor,
        form: Form[Any],
        convert: Callable[[str, str, Page], tuple[str, Files]],
    ) -> Iterator[Finding]:
        others = tuple(f"{each}/" for each in (*editor.team.other_skills, *editor.team.other_commands))
        for folder in (form.folder, *form.other_folders):
            for name, file in self._sources.files(folder).items():
                path = f"{folder}/{name}"
                is_elsewhere = part == "rules" and path.startswith((*others, f"{folder}/hooks/"))
                if is_elsewhere or not name.endswith(form.suffix) or not self._is_new(path, file):
                    continue
                try:
                    page = form.read(path, file.text(path))
                    page = page._replace(body=markers.remove_blocks(page.body).strip("\n"))
                    if page.body and not self._is_linked(path):
                        yield Finding(
                            part, path, *convert(name.removesuffix(form.suffix), path, page), editor, form
                        )
                except (SgError, tomllib.TOMLDecodeError) as error:
                    cause = (
                        error.cause if isinstance(error, SgError) else f"{path} is not valid TOML ({error})."
                    )
                    self.notes.append(PlanNote(cause, "It stays where it is."))

    def _skills(self, editor: Editor, folder: str) -> Iterator[Finding]:
        for name, files in skill_folders(self._sources.files(folder)).items():
            origin, main = f"{folder}/{name}", Path(folder, name, SKILL_FILE)
            is_the_source = self._drafts.resolve(main) == self._drafts.resolve(
                Path(SKILLS_DIR, name, SKILL_FILE)
            )
            if (
                not is_the_source
                and not self._sources.is_copy(main.as_posix())
                and not self._is_linked(origin)
            ):
                try:
                    parse_skill(name, origin, files)
                    yield Finding("skills", origin, f"{SKILLS_DIR}/{name}", files, editor)
                except SgError as error:
                    self.notes.append(PlanNote(error.cause, "It stays where it is."))

    def _is_new(self, path: str, file: SourceFile) -> bool:
        is_readme = path.lower().endswith("/readme.md")
        return not (is_readme or self._sources.is_copy(path) or b"Written by sg-ide from " in file.content)

    def _is_linked(self, path: str) -> bool:
        """Its target is the source already, and a copy of it would go stale."""
        real = self._drafts.checkout.follow(Path(path))
        if real != self._drafts.root / path:
            cause = f"{path} is reached through a link, so it stays as it is."
            self.notes.append(PlanNote(cause, severity="info"))
        return real != self._drafts.root / path


def _rule(name: str, path: str, page: Page) -> tuple[str, Files]:
    trigger = page.text("trigger")
    is_always = page.is_true("alwaysApply") or trigger == "always_on"
    paths = [] if is_always else [glob for key in PATH_KEYS for glob in page.items(key)]
    is_on_request = trigger in ("manual", "model_decision") or (
        not (is_always or paths)
        and ("alwaysapply" in page.fields or path.endswith((".mdc", ".instructions.md")))
    )
    if is_on_request:
        raise SgError(f"{path} applies only when it is asked for, as a skill does and a rule cannot.")
    kept = {
        key: lines for key, lines in page.fields.items() if key not in (*PATH_KEYS, "alwaysapply", "trigger")
    }
    kept = {key: lines for key, lines in kept.items() if lines.partition(":")[2].strip()}
    text = Page({**kept, "paths": field_lines({"paths": paths})}, page.body).without()
    parse_rule(name, path, text)
    return f"{STATE_DIR}/{RULES_FOLDER}/{flat_name(name)}.md", {"": SourceFile(text.encode())}


def _subagent(name: str, path: str, page: Page) -> tuple[str, Files]:
    parse_subagent(name, path, page.without())
    return f"{STATE_DIR}/{AGENTS_FOLDER}/{flat_name(name)}.md", {"": SourceFile(page.without().encode())}


def _command(name: str, path: str, page: Page) -> tuple[str, Files]:
    name = re.sub(r"[^a-z0-9]+", "-", name.lower().removesuffix(".prompt")).strip("-")
    if not name:
        raise SgError(f"{path} has no name that a skill could have.")
    description = (
        page.text("description") or page.body.partition("\n")[0].strip("# ")[:_MAX_DESCRIPTION_CHARS]
    )
    first = field_lines({"name": name, "description": description, "disable-model-invocation": True})
    text = Page({"": first, **page.fields}, page.body).without(
        "name", "description", "disable-model-invocation"
    )
    return f"{SKILLS_DIR}/{name}", {SKILL_FILE: SourceFile(text.encode())}
