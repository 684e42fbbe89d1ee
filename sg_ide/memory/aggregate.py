"""Import the separate rules in editors' rules files as proposals."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.git import ask_git
from sg_ide.memory import OUR_BLOCK
from sg_ide.memory.constraints import append_constraints, list_constraints, new_constraint
from sg_ide.memory.constraints_parser import Constraint, wording
from sg_ide.memory.documents import read_markdown
from sg_ide.memory.globs import split_globs
from sg_ide.memory.markdown_blocks import split_lines
from sg_ide.memory.markdown_tree import MarkdownNode, introduces, parse_markdown
from sg_ide.memory.rule_finder import FoundRule, find_rules
from sg_ide.memory.rule_wording import is_ban

PEER_CONSTRAINTS = ".skeletongraph/constraints.md"
# Personal files such as CLAUDE.local.md are left out, because the proposals are tracked.
RULES_FILES = (
    *("AGENTS.md", "AGENT.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md", ".claude/rules/**/*.md"),
    *(".cursorrules", ".cursor/rules/**/*.mdc", ".clinerules", ".clinerules/*.md", ".cline/rules/*.md"),
    *(".windsurfrules", ".windsurf/rules/*.md", ".devin/rules/*.md", ".rules"),
    *(".github/copilot-instructions.md", ".github/instructions/**/*.md"),
    *(".roorules", ".roo/rules/**/*.md", ".continue/rules/*.md", ".agents/rules/*.md", PEER_CONSTRAINTS),
)

_SCOPE_KEY = re.compile(r"(?m)^(?:globs|paths|applyTo):(.*(?:\n[ \t]*- .*)*)")


class Aggregation(NamedTuple):
    proposed: list[Constraint]
    files: list[str]
    duplicates: int
    skipped: list[str]
    """Why a file or a rule was passed over."""


def aggregate_constraints(root: str) -> Aggregation:
    known = {wording(constraint.full_text) for constraint in list_constraints(root)}
    files = _rules_files(root)
    new: list[Constraint] = []
    skipped: list[str] = []
    duplicates = 0
    for path in files:
        for rule, constraint in _proposals(root, path, skipped):
            # Under a ban the same words mean the opposite.
            if wording(constraint.text) in known or (wording(rule.text) in known and not is_ban(rule.prefix)):
                duplicates += 1
            else:
                new.append(constraint)
    proposed = append_constraints(root, new) if new else []
    return Aggregation(proposed, files, duplicates + len(new) - len(proposed), skipped)


def _rules_files(root: str) -> list[str]:
    paths = (path for pattern in RULES_FILES for path in sorted(Path(root).glob(pattern)) if path.is_file())
    return [path.relative_to(root).as_posix() for path in paths]


def _proposals(root: str, path: str, skipped: list[str]) -> Iterator[tuple[FoundRule, Constraint]]:
    try:
        text = _read(root, path)
    except SgError as error:
        skipped.append(str(error))
        return
    nodes = parse_markdown(text)
    # Some files hold nothing but rules, whatever their wording or language.
    is_plain = all(node.kind in ("paragraph", "front matter") for node in nodes)
    if is_plain and not path.endswith(("AGENTS.md", "AGENT.md", "CLAUDE.md", "GEMINI.md")):
        rules = find_rules(parse_markdown(_lines_as_bullets(text, nodes)), only_rules=True)
    else:
        rules = find_rules(nodes, os.path.basename(root), only_rules=path == PEER_CONSTRAINTS)
    globs = _scope(nodes)
    for rule in rules:
        try:
            yield rule, new_constraint(rule.prefix + rule.text, globs, proposed_by=path)
        except SgError as error:
            skipped.append(f"{path}: {error}")


def _read(root: str, path: str) -> str:
    """The text outside our own block."""
    target = os.path.realpath(os.path.join(root, path))
    is_link = target != os.path.normpath(os.path.join(os.path.realpath(root), path))
    # Proposals are tracked, so a clone's link must not lead us to `.env` or to someone's own notes.
    if is_link and os.path.basename(target) not in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"):
        name = os.path.relpath(target, os.path.realpath(root))
        if not name.lower().endswith((".md", ".mdc")) or not ask_git(root, "ls-files", "--", name):
            raise SgError(
                f"{path} is a link to something other than tracked Markdown, so it is not followed."
            )
    return re.sub(OUR_BLOCK, "", read_markdown(root, path))


def _lines_as_bullets(text: str, nodes: Sequence[MarkdownNode]) -> str:
    """One rule on each line stays one rule each, and a sentence that runs on stays whole."""
    lines = [line.strip() for line in split_lines(text)]
    marked: list[str] = []
    for node in nodes:
        previous = "."
        for line in lines[node.start : node.end] if node.kind == "paragraph" else ():
            runs_on = not previous.endswith((".", "!", ":", "。")) and (
                line[:1].islower() or previous.endswith(",")
            )
            marked.append(f"\n{line}" if introduces(line) else line if runs_on else f"- {line}")
            previous = line
    return "\n".join(marked)


def _scope(parts: Sequence[MarkdownNode]) -> tuple[str, ...]:
    """The globs to which the file's front matter limits its rules."""
    front = parts[0].text if parts and parts[0].kind == "front matter" else ""
    key = _SCOPE_KEY.search(front)
    if not key or re.search(r"(?mi)^alwaysApply: *true", front):
        return ()
    globs = split_globs(re.sub(r"\n[ \t]*- ", ",", key[1]).strip().strip("[]"))
    return () if {"**", "**/*", "*"} & set(globs) else globs
