"""How editors want the team's rules, skills and subagents, and how `import` reads their files back."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sg_ide.glob_forms import for_editors
from sg_ide.memory import COPY_MARK
from sg_ide.policy.front_matter import Page, field_lines, page_text, read_page
from sg_ide.policy.rules import Rule
from sg_ide.policy.skills import SKILLS_DIR, Skill
from sg_ide.policy.subagents import Subagent

T = TypeVar("T")
ARGUMENTS = "$ARGUMENTS"


@dataclass(frozen=True, eq=False)
class Form(Generic[T]):
    """One file for each rule, subagent or command."""

    folder: str
    suffix: str
    # None where the editor's form cannot say what the source does.
    render: Callable[[T], str | None]
    # From a file's name and text to the fields and the body of its source.
    read: Callable[[str, str], Page] = read_page
    # Where the editor also finds such files. Only `import` looks there.
    other_folders: tuple[str, ...] = ()
    # Whether a subagent's list of tools holds in this form, apart from being read-only.
    limits_tools: bool = True

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}{self.suffix}"


@dataclass(frozen=True)
class TeamForms:
    """An editor's own form comes first, and then those of other editors that it loads too."""

    rules: tuple[Form[Rule], ...] = ()
    subagents: tuple[Form[Subagent], ...] = ()
    skills: str = SKILLS_DIR
    # Further files for a skill that is a command.
    commands: Form[Skill] | None = None
    # What only `import` reads: folders of skills, and of commands in Markdown.
    other_skills: tuple[str, ...] = ()
    other_commands: tuple[str, ...] = ()
    # The instruction files that it loads in a subfolder, once it works there.
    nested: tuple[str, ...] = ()

    def reads(self, path: str) -> bool:
        forms: list[Form[Any]] = [*self.rules, *self.subagents]
        return self.owns(path) or _lies_in(path, [form.folder for form in forms])

    def owns(self, path: str) -> bool:
        forms: list[Form[Any]] = [*self.rules[:1], *self.subagents[:1], *filter(None, [self.commands])]
        folders = [folder for form in forms for folder in (form.folder, *form.other_folders)]
        return _lies_in(path, [*folders, self.skills, *self.other_skills, *self.other_commands])


def _lies_in(path: str, folders: list[str]) -> bool:
    """The path may come from a clone's records."""
    is_plain = path.isprintable() and "\\" not in path and not {"", ".", ".."} & set(path.split("/"))
    return is_plain and path.startswith(tuple(f"{folder}/" for folder in folders))


def rule_form(
    folder: str, suffix: str, header: Callable[[list[str], Rule], str], *other_folders: str, limit: int = 0
) -> Form[Rule]:
    """`header` gives the front matter's lines for a rule's globs. The editor cuts a file at `limit`."""

    def render(rule: Rule) -> str | None:
        globs = for_editors(rule.paths)
        if globs is None:
            return None
        text = Page(
            {"": header(globs, rule)}, f"<!-- {origin(rule.source)} -->\n\n{rule.page.body}"
        ).without()
        return None if 0 < limit < len(text) else text

    return Form(folder, suffix, render, other_folders=other_folders)


def paths_header(globs: list[str], _rule: Rule) -> str:
    return field_lines({"paths": globs})


def trigger_header(globs: list[str], _rule: Rule) -> str:
    return field_lines({"trigger": "glob" if globs else "always_on", "globs": ",".join(globs)})


def subagent_form(
    editor: str, folder: str, suffix: str, fields: Callable[[Subagent], Mapping[str, Any]], **options: Any
) -> Form[Subagent]:
    """Markdown with the editor's own `fields`."""

    def render(agent: Subagent) -> str:
        lines = field_lines({**named(agent), **fields(agent), **agent.fields_for(editor)})
        return Page({"": f"# {origin(agent.source)}\n{lines}"}, agent.page.body).without()

    def read(name: str, text: str) -> Page:
        page = read_page(name, text)
        keys = (lines.partition(":")[0].strip("\"' ") for lines in page.fields.values())
        return subagent_source(editor, {key: page.value(key) for key in keys}, page.body)

    return Form(folder, suffix, render, read, **options)


def named(agent: Subagent) -> dict[str, Any]:
    return {"name": agent.page.text("name") or agent.name, "description": agent.description}


def subagent_source(editor: str, fields: dict[str, Any], body: str) -> Page:
    """Keys that only this editor knows are kept under its name. What they forbid is unknown to the others."""
    common = {key: fields.pop(key, None) for key in ("name", "description")}
    if fields.get("mode") == "subagent":
        del fields["mode"]
    is_limited = fields.keys() & {"tools", "allowed-tools", "permission", "readonly", "sandbox_mode", "mode"}
    return read_page("", page_text({**common, "editors": [editor] * bool(is_limited), editor: fields}, body))


def tools_among(agent: Subagent, names: Mapping[str, tuple[str, ...]]) -> list[str] | None:
    """The editor's `names` for the tools of Claude Code that a subagent has, if it has not all."""
    return [name for name, tools in names.items() if agent.may_use(*tools)] if agent.limits_tools else None


def command_prompt(skill: Skill) -> str:
    """A command that has files beside it, or that runs something, stays where those work."""
    if len(skill.files) > 1 or skill.scripts() or re.search(r"[!@]\{", skill.page.body):
        return f"Read {SKILLS_DIR}/{skill.name}/SKILL.md and follow it. Its arguments are: {ARGUMENTS}"
    return skill.page.body


def toml_text(source: str, fields: Mapping[str, Any], key: str, body: str) -> str:
    import tomlkit

    text = tomlkit.dumps({**fields, key: tomlkit.string(f"{body}\n", multiline=True)})
    return f"# {origin(source)}\n{text}"


def origin(source: str) -> str:
    return f"{COPY_MARK} {source.replace('--', '- -')}. Edit that, and run `sg-ide wire`."
