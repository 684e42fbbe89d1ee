"""Skills, and commands, which are skills that only a person may start."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.policy.front_matter import Page, read_page

SKILLS_DIR = ".agents/skills"
SKILL_FILE = "SKILL.md"
MAX_DESCRIPTION_CHARS = 1_024

_NAME = re.compile(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*")
_SCRIPT = re.compile(r"(?i)\.(sh|bash|zsh|fish|ps1|bat|cmd|exe|py|rb|pl|php|lua|[cm]?[jt]s)$|^scripts/")
_INLINE_COMMAND = re.compile(r"(?<![\w`])!`([^`\n]+)`|^```!\s*\n(.*)", re.MULTILINE)
# Keys that run something, or that spare the agent a question.
_POWERS = ("hooks", "mcpservers", "allowed-tools", "permissionmode")


class SourceFile(NamedTuple):
    content: bytes
    executable: bool = False

    def text(self, name: str) -> str:
        try:
            return self.content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise SgError(f"{name} is not UTF-8 text (byte {error.start}).", "Save it as UTF-8.") from error


Files = Mapping[str, SourceFile]


class Skill(NamedTuple):
    name: str
    source: str
    """Its folder."""
    files: Files
    page: Page

    @property
    def is_command(self) -> bool:
        return self.page.is_true("disable-model-invocation")

    def problems(self) -> Iterator[str]:
        """What makes some editors skip it without a word."""
        if not _NAME.fullmatch(self.name):
            yield "its folder's name is not up to 64 lower-case letters, digits and single hyphens"
        elif self.page.text("name") != self.name:
            yield f"its `name` is not {self.name}, as its folder's is"
        if not 0 < len(self.page.text("description")) <= MAX_DESCRIPTION_CHARS:
            yield f"it needs a `description` of up to {MAX_DESCRIPTION_CHARS:,} characters"

    def scripts(self) -> list[str]:
        programs = (
            name
            for name, file in self.files.items()
            if file.executable or file.content.startswith(b"#!") or _SCRIPT.search(name)
        )
        # A repository's own skills often list their tools, which would bury the rest.
        is_own = self.source.startswith(SKILLS_DIR)
        return [
            *programs,
            *(each for each in powers_of(self.page) if not (is_own and each.startswith("allowed-"))),
        ]


def parse_skill(name: str, source: str, files: Files) -> Skill:
    path = f"{source}/{SKILL_FILE}"
    return Skill(name, source, files, read_page(path, files[SKILL_FILE].text(path)))


def skill_folders(files: Files) -> dict[str, Files]:
    """The files of each skill in a folder of skills."""
    folders: dict[str, dict[str, SourceFile]] = {}
    for path, file in sorted(files.items()):
        name, _, rest = path.partition("/")
        folders.setdefault(name, {})[rest] = file
    return {name: found for name, found in folders.items() if SKILL_FILE in found}


def powers_of(page: Page) -> list[str]:
    """What a skill's or a subagent's own text has an editor run or allow."""
    fields = (" ".join(page.fields[key].split()) for key in _POWERS if key in page.fields)
    return [*fields, *(f"!`{inline or fenced}`" for inline, fenced in _INLINE_COMMAND.findall(page.body))]
