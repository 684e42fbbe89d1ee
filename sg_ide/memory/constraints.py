"""The team's rules: one bullet each in `.sg/constraints.md`."""

import re
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.memory.documents import (
    editing,
    one_line,
    read_exactly,
    read_markdown,
    with_bullets,
    write_markdown,
)
from sg_ide.memory.globs import split_globs
from sg_ide.memory.markdown_blocks import MarkdownBlock, blocks, split_lines

CONSTRAINTS_PATH = ".sg/constraints.md"
CONFIRMATION = "Confirmed constraint: "
MAX_GLOBS_CHARS = 1_000
HEADER = """\
# Constraints

<!-- sg-ide format 1. Each bullet goes to the coding agent with every work prompt.
End one with "(paths: src/api/**, *.sql)" to send it only when those files are involved.
One that starts with "[proposed]" binds nobody until that mark is removed. -->

"""

_PROPOSAL_MARK = r"(?i)[\[(]\s*proposed(?:\s+(?:by|from)\s([^\])]*))?\s*[\])]:?[ \t]*"
_SCOPE = r"(?i)\( ?(?:path|glob)s? ?:"


class Constraint(NamedTuple):
    text: str
    paths: tuple[str, ...] = ()
    confirmed: bool = True
    source: str = ""
    """Who or which file proposed it."""

    @property
    def id(self) -> str:
        """Follows from the wording and the paths, so a bullet typed by hand has one too."""
        return f"{zlib.crc32(repr((wording(self.text), sorted(self.paths))).encode()):08x}"

    @property
    def scoped_text(self) -> str:
        return f"{self.text} (paths: {', '.join(self.paths)})" if self.paths else self.text

    @property
    def bullet(self) -> str:
        if self.confirmed:
            return self.scoped_text
        return f"[proposed{f' by {self.source}' if self.source else ''}] {self.scoped_text}"


def wording(text: str) -> str:
    """`text` without the case, emphasis and full stop in which two copies of a rule differ."""
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFC", text)
    return " ".join(text.casefold().replace("**", "").replace("`", "").split()).rstrip(".!; ")


def parse_constraints(text: str) -> list[Constraint]:
    """Each rule once; a confirmed copy outranks a proposed one."""
    found: dict[str, Constraint] = {}
    for constraint, _ in _located(text):
        identifier = constraint.id
        if identifier not in found or constraint.confirmed > found[identifier].confirmed:
            found[identifier] = constraint
    return list(found.values())


def list_constraints(root: str) -> list[Constraint]:
    return parse_constraints(read_markdown(root, CONSTRAINTS_PATH))


def add_constraint(root: str, text: str, paths: Sequence[str] = ()) -> tuple[Constraint, bool]:
    """Add a binding rule, or confirm the same proposal. Also says whether anything changed."""
    wanted = new_constraint(text, paths)
    if append_constraints(root, [wanted]):
        return wanted, True
    return confirm_constraint(root, wanted.id)


def propose_constraint(
    root: str, text: str, paths: Sequence[str] = (), source: str = ""
) -> tuple[Constraint, bool]:
    """Add a rule that binds nobody yet, or give back the one that says the same, and whether it is new."""
    wanted = new_constraint(text, paths, proposed_by=source)
    if append_constraints(root, [wanted]):
        return wanted, True
    return find_constraint(list_constraints(root), wanted.id), False


def new_constraint(text: str, paths: Sequence[str] = (), proposed_by: str | None = None) -> Constraint:
    """The rule as it will read back from the file."""
    globs = split_globs(" ".join(",".join(paths).encode(errors="replace").decode().split()))
    if len("".join(globs)) > MAX_GLOBS_CHARS:
        raise SgError(f"A constraint's paths have at most {MAX_GLOBS_CHARS:,} characters in all.")
    line = one_line(text, "constraint").removeprefix("- ")
    source = " ".join(re.findall(r"[\w./-]+", proposed_by or ""))
    wanted = Constraint(line, globs, proposed_by is None, source)
    read_back = parse_constraints(f"- {wanted.bullet}")
    if [constraint.confirmed for constraint in read_back] != [wanted.confirmed]:
        raise SgError(f"{line!r} would not read back as that rule.", "Start it with the rule's own words.")
    return read_back[0]


def append_constraints(root: str, constraints: Iterable[Constraint]) -> list[Constraint]:
    """Append those that the file lacks, and return them."""
    with editing(root):
        text = read_exactly(root, CONSTRAINTS_PATH) or HEADER
        before = parse_constraints(text)
        known = {constraint.id for constraint in before}
        new = list({c.id: c for c in constraints if c.id not in known}.values())
        if new:
            _save(root, with_bullets(text, [constraint.bullet for constraint in new]), [*before, *new])
    return new


def confirm_constraint(root: str, reference: str) -> tuple[Constraint, bool]:
    """Make a proposal binding, and say whether it was one."""
    from sg_ide.memory.decisions import append_decision

    with editing(root):
        text = read_exactly(root, CONSTRAINTS_PATH)
        before = parse_constraints(text)
        proposal = find_constraint(before, reference)
        if proposal.confirmed:
            return proposal, False
        confirmed = new_constraint(proposal.text, proposal.paths)
        lines = split_lines(text)
        start = next(block.start for constraint, block in _located(text) if constraint == proposal)
        lines[start] = re.sub(_PROPOSAL_MARK, "", lines[start], count=1)
        # The decision goes first: after a kill between the two writes, confirming again completes the pair.
        append_decision(root, CONFIRMATION + confirmed.scoped_text)
        _save(root, "".join(lines), [confirmed if c == proposal else c for c in before])
    return confirmed, True


def remove_constraint(root: str, reference: str) -> Constraint:
    with editing(root):
        text = read_exactly(root, CONSTRAINTS_PATH)
        before = parse_constraints(text)
        unwanted = find_constraint(before, reference)
        lines = split_lines(text)
        for constraint, block in reversed(_located(text)):
            if constraint.id == unwanted.id:
                lines[block.start : block.end] = ["\ufeff"] if lines[block.start][0] == "\ufeff" else []
        _save(root, "".join(lines), [constraint for constraint in before if constraint != unwanted])
    return unwanted


def find_constraint(constraints: Sequence[Constraint], reference: str) -> Constraint:
    """The one rule with this id or wording, this start of an id, or these words in it."""
    words = wording(reference)
    matches = [c for c in constraints if words in (c.id, wording(c.text), wording(c.scoped_text))]
    if not matches and len(words) >= 4:
        matches = [c for c in constraints if c.id.startswith(words) or words in wording(c.text)]
    if not matches:
        raise SgError(f"No constraint matches {reference!r}.", "`sg-ide constraint list` shows their ids.")
    if len(matches) > 1:
        listing = "".join(f"\n  {match.id}  {match.scoped_text}" for match in matches)
        raise SgError(f"{reference!r} matches {len(matches)} constraints.", f"Name one by its id:{listing}")
    return matches[0]


def _save(root: str, text: str, expected: list[Constraint]) -> None:
    """Write `text` only if it holds exactly the expected rules, so no edit can alter a neighbour."""
    if set(parse_constraints(text)) != set(expected):
        raise SgError(
            f"That would change other rules in {CONSTRAINTS_PATH}, so it was left as it is.",
            "Look for an unclosed comment or an odd indent there, or make the change by hand.",
        )
    write_markdown(root, CONSTRAINTS_PATH, text)


def _located(text: str) -> list[tuple[Constraint, MarkdownBlock]]:
    located = [(_parse_bullet(block.text), block) for block in blocks(text) if block.kind == "bullet"]
    return [(constraint, block) for constraint, block in located if constraint.text]


def _parse_bullet(text: str) -> Constraint:
    mark = re.match(_PROPOSAL_MARK, text) if text[0] in "[(" else None
    text = text[mark.end() if mark else 0 :]
    paths: tuple[str, ...] = ()
    if text.rstrip(". ").endswith(")") and (scope := re.search(_SCOPE, text)):
        text, paths = text[: scope.start()], split_globs(text.rstrip(". ")[scope.end() : -1])
    return Constraint(text.strip(), paths, not mark, (mark[1] or "").strip() if mark else "")
