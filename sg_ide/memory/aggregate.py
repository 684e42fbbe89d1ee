"""Import the separate rules in editors' rules files as proposals."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.memory.constraints import (
    Constraint,
    append_constraints,
    list_constraints,
    new_constraint,
    wording,
)
from sg_ide.memory.documents import read_markdown
from sg_ide.memory.globs import split_globs
from sg_ide.memory.markdown_blocks import MarkdownBlock, blocks

PEER_CONSTRAINTS = ".skeletongraph/constraints.md"
# Personal files such as CLAUDE.local.md are left out, because the proposals are tracked.
RULES_FILES = (
    *("AGENTS.md", "AGENT.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md", ".claude/rules/**/*.md"),
    *(".cursorrules", ".cursor/rules/**/*.mdc", ".clinerules", ".clinerules/*.md", ".cline/rules/*.md"),
    *(".windsurfrules", ".windsurf/rules/*.md", ".devin/rules/*.md", ".rules"),
    *(".github/copilot-instructions.md", ".github/instructions/**/*.md"),
    *(".roorules", ".roo/rules/**/*.md", ".continue/rules/*.md", ".agents/rules/*.md", PEER_CONSTRAINTS),
)

_OUR_BLOCK = {"<!-- sg-ide:begin -->": True, "<!-- sg-ide:end -->": False}
_RULE_WORDS = re.compile(
    r"(?i)\b(?:must|never|always|should|shall|do not|don['’]t|avoid|required|forbidden|prohibited)\b"
    r"|^\W*(?:use|prefer|keep|run|write|follow|ensure|make sure|add|put|no|only|all|every)\b"
)
# "`src/api` - the handlers" or a bare link describes the project and asks for nothing.
_DESCRIPTION = re.compile(r"\**`[^`]+`\**(?: ?[:–—#(-]|$)|\[[^\]]*\]\([^)]*\)(?: ?[:–—-]|$)")
_SCOPE_KEY = re.compile(r"(?m)^(?:globs|paths|applyTo):(.*(?:\n[ \t]*- .*)*)")


class Aggregation(NamedTuple):
    proposed: list[Constraint]
    files: list[str]
    duplicates: int
    skipped: list[str]
    """Why a file or a rule was passed over."""


def aggregate_constraints(root: str) -> Aggregation:
    known = {wording(constraint.text) for constraint in list_constraints(root)}
    files = _rules_files(root)
    found: list[Constraint] = []
    skipped: list[str] = []
    for path in files:
        found += _proposals(root, path, skipped)
    new: dict[str, Constraint] = {}
    for constraint in found:
        if wording(constraint.text) not in known:
            new.setdefault(constraint.id, constraint)
    proposed = append_constraints(root, new.values()) if new else []
    return Aggregation(proposed, files, len(found) - len(proposed), skipped)


def _rules_files(root: str) -> list[str]:
    paths = (path for pattern in RULES_FILES for path in sorted(Path(root).glob(pattern)) if path.is_file())
    return [path.relative_to(root).as_posix() for path in paths]


def _proposals(root: str, path: str, skipped: list[str]) -> Iterator[Constraint]:
    try:
        theirs = _outside_our_block(list(blocks(read_markdown(root, path))))
    except SgError as error:
        skipped.append(str(error))
        return
    globs = _scope(theirs)
    # Some files hold nothing but rules, whatever their wording or language.
    only_rules = path == PEER_CONSTRAINTS or all(block.kind in ("prose", "front matter") for block in theirs)
    for rule in _rules(theirs, only_rules and not path.endswith(("AGENTS.md", "CLAUDE.md", "GEMINI.md"))):
        try:
            yield new_constraint(rule, globs, proposed_by=path)
        except SgError as error:
            skipped.append(f"{path}: {error}")


def _outside_our_block(parts: list[MarkdownBlock]) -> list[MarkdownBlock]:
    kept: list[MarkdownBlock] = []
    begin = None
    for block in parts:
        kept.append(block)
        if _OUR_BLOCK.get(block.text):
            begin = len(kept) - 1
        elif block.text in _OUR_BLOCK and begin is not None:
            del kept[begin:]
            begin = None
    return kept


def _scope(parts: list[MarkdownBlock]) -> tuple[str, ...]:
    """The globs to which the file's front matter limits its rules."""
    front = parts[0].text if parts and parts[0].kind == "front matter" else ""
    key = _SCOPE_KEY.search(front)
    if not key or re.search(r"(?mi)^alwaysApply: *true", front):
        return ()
    globs = split_globs(re.sub(r"\n[ \t]*- ", ",", key[1]).strip().strip("[]"))
    return () if {"**", "**/*", "*"} & set(globs) else globs


def _rules(parts: list[MarkdownBlock], only_rules: bool) -> Iterator[str]:
    for block in _unwrapped(parts):
        if len(block.text.split()) < 2 and block.text.isascii():
            continue
        if block.kind == "bullet":
            if _RULE_WORDS.search(block.text) or not _DESCRIPTION.match(block.text):
                yield block.text
        elif block.kind == "prose" and not block.text.startswith(("|", "@")) and not block.text.endswith(":"):
            sentences = re.split(r"(?<=\w\w[.!])\s+(?=[A-Z])", block.text.lstrip("> "))
            yield from (sentence for sentence in sentences if only_rules or _RULE_WORDS.search(sentence))


def _unwrapped(parts: list[MarkdownBlock]) -> list[MarkdownBlock]:
    """Prose lines joined where a sentence runs on. One rule on each line stays one rule each."""
    joined: list[MarkdownBlock] = []
    for block in parts:
        last = joined[-1] if joined else None
        adjacent = last and last.kind == block.kind == "prose" and last.end == block.start
        if last and adjacent and not last.text.endswith((".", "!", ":")) and not block.text[0].isupper():
            joined[-1] = last._replace(text=f"{last.text} {block.text}", end=block.end)
        else:
            joined.append(block)
    return joined
