"""List and edit the team's rules: one bullet each in `.sg/constraints.md`."""

import re
from collections.abc import Iterable, Sequence

from sg_ide.errors import SgError
from sg_ide.memory import CONFIRMATION, CONSTRAINTS_PATH
from sg_ide.memory.check_form import Check
from sg_ide.memory.constraints_parser import (
    PROPOSAL_MARK,
    Constraint,
    ConstraintsFile,
    parse_constraints_file,
    wording,
)
from sg_ide.memory.decisions import append_decision
from sg_ide.memory.documents import editing, one_line, read_exactly, with_bullets, write_list
from sg_ide.memory.globs import split_globs
from sg_ide.memory.markdown_blocks import split_lines
from sg_ide.repo import find_root, read_document

MAX_GLOBS_CHARS = 1_000
TITLE = "# Constraints"
HEADER = f"""\
{TITLE}

<!-- sg-ide format 1. Each bullet goes to the coding agent with every work prompt.
End one with "(paths: src/api/**, *.sql)" to send it only when those files are involved.
A check goes before the paths, such as "(forbid-edit)" or "(forbid-call: `eval`)".
One that starts with "[proposed]" binds nobody until that mark is removed. -->

"""


def parse_constraints(text: str) -> list[Constraint]:
    return parse_constraints_file(text).constraints


def read_constraints(root: str) -> ConstraintsFile:
    return parse_constraints_file(read_document(root, CONSTRAINTS_PATH, allow_conflicts=True) or "")


def list_constraints(root: str) -> list[Constraint]:
    return read_constraints(root).constraints


def add_constraint(
    root: str, text: str, paths: Sequence[str] = (), check: Check | None = None
) -> tuple[Constraint, bool]:
    """Add a binding rule, or confirm the same proposal. Also says whether anything changed.

    With a check, it takes the place of the same rule without one.
    """
    rule, is_new = _append_one(root, new_constraint(text, paths, check=check))
    for other in list_constraints(root) if rule.check else ():
        if other.key == rule._replace(check=None).key:
            remove_constraint(root, other.id)
    return (rule, True) if is_new else confirm_constraint(root, rule.id)


def propose_constraint(
    root: str, text: str, paths: Sequence[str] = (), source: str = "", check: Check | None = None
) -> tuple[Constraint, bool]:
    """Add a rule that binds nobody yet, or give back the one that says the same, and whether it is new."""
    return _append_one(root, new_constraint(text, paths, proposed_by=source, check=check))


def new_constraint(
    text: str, paths: Sequence[str] = (), proposed_by: str | None = None, check: Check | None = None
) -> Constraint:
    """The rule as it will read back from the file."""
    globs = split_globs(" ".join(",".join(paths).encode(errors="replace").decode().split()))
    if len("".join(globs)) > MAX_GLOBS_CHARS:
        raise SgError(f"A constraint's paths have at most {MAX_GLOBS_CHARS:,} characters in all.")
    line = one_line(text, "constraint").removeprefix("- ")
    source = " ".join(re.findall(r"[\w./-]+", proposed_by or ""))
    wanted = Constraint(line, globs, proposed_by is None, source, check=check)
    read_back = parse_constraints(f"- {wanted.bullet}")
    if [(rule.confirmed, rule.paths if globs else ()) for rule in read_back] != [(wanted.confirmed, globs)]:
        fix = "Start it with the rule's own words, and give its paths once."
        raise SgError(f"{line!r} would not read back as that rule.", fix)
    if problem := (wanted.check_problem if check else None) or read_back[0].check_problem:
        raise problem
    if check and read_back[0].check != check:
        raise SgError(f"{check} would not read back as that check.", "Try another way to write it.")
    return read_back[0]


def append_constraints(root: str, constraints: Iterable[Constraint]) -> list[Constraint]:
    """Append those that the file lacks, and return them."""
    with editing(root):
        changed, new = with_constraints(read_exactly(root, CONSTRAINTS_PATH), constraints)
        if new:
            write_list(root, CONSTRAINTS_PATH, changed)
    return new


def with_constraints(text: str, constraints: Iterable[Constraint]) -> tuple[str, list[Constraint]]:
    """The file's text with those that it lacks, and these."""
    before = parse_constraints(text)
    known = {constraint.key for constraint in before}
    new = []
    for constraint in constraints:
        if constraint.key not in known:
            known.add(constraint.key)
            new.append(constraint)
    if not new:
        return text, []
    bullets, expected = [constraint.bullet for constraint in new], [*before, *new]
    changed = with_bullets(text or HEADER, bullets)
    if not _holds(changed, expected):
        # The file ends under a heading or a lead-in, such as "Never", which a title of ours ends.
        changed = with_bullets(text, bullets, heading=TITLE)
        _require(changed, expected)
    return changed, new


def confirm_constraint(root: str, reference: str) -> tuple[Constraint, bool]:
    """Make a proposal binding, and say whether it was one."""
    with editing(root):
        text = read_exactly(root, CONSTRAINTS_PATH)
        before, places, _ = parse_constraints_file(text)
        proposal = find_constraint(before, reference)
        if proposal.confirmed:
            return proposal, False
        confirmed = proposal._replace(confirmed=True, source="")
        lines = split_lines(text)
        start = next(item.start for rule, item in places if rule.key == proposal.key)
        lines[start] = re.sub(PROPOSAL_MARK, "", lines[start], count=1)
        changed, expected = "".join(lines), [confirmed if c == proposal else c for c in before]
        _require(changed, expected)
        # The decision goes first: after a kill between the two writes, confirming again completes the pair.
        append_decision(
            find_root(root), CONFIRMATION + one_line(confirmed.scoped_text, "constraint", limit=None)
        )
        write_list(root, CONSTRAINTS_PATH, changed)
    return confirmed, True


def remove_constraint(root: str, reference: str) -> Constraint:
    with editing(root):
        text = read_exactly(root, CONSTRAINTS_PATH)
        before, places, _ = parse_constraints_file(text)
        unwanted = find_constraint(before, reference)
        lines = split_lines(text)
        for rule, item in reversed(places):
            if rule.key == unwanted.key:
                lines[item.start : item.end] = ["\ufeff"] if lines[item.start][0] == "\ufeff" else []
        # A title that `append_constraints` added goes with its last rule.
        changed = re.sub(rf"(?<=\n)\r?\n{TITLE}\s*\Z", "", "".join(lines))
        _save(root, changed, [constraint for constraint in before if constraint != unwanted])
    return unwanted


def find_constraint(constraints: Sequence[Constraint], reference: str) -> Constraint:
    """The one rule with this id or wording, this start of an id, or these words in it."""
    words = wording(reference)
    matches = [c for c in constraints if words in (c.id, wording(c.text), wording(c.scoped_text))]
    if not matches and len(words) >= 4:
        matches = [c for c in constraints if c.id.startswith(words) or words in wording(c.full_text)]
    if not matches:
        raise SgError(f"No constraint matches {reference!r}.", "`sg-ide constraint list` shows their ids.")
    if len(matches) > 1:
        listing = "".join(f"\n  {match.id}  {match.scoped_text}" for match in matches)
        raise SgError(f"{reference!r} matches {len(matches)} constraints.", f"Name one by its id:{listing}")
    return matches[0]


def _append_one(root: str, wanted: Constraint) -> tuple[Constraint, bool]:
    if append_constraints(root, [wanted]):
        return wanted, True
    return next((rule for rule in list_constraints(root) if rule.key == wanted.key), wanted), False


def _save(root: str, text: str, expected: list[Constraint]) -> None:
    _require(text, expected)
    write_list(root, CONSTRAINTS_PATH, text)


def _require(text: str, expected: list[Constraint]) -> None:
    """Refuse a text that does not hold exactly the expected rules, so no edit can alter a neighbour."""
    if not _holds(text, expected):
        raise SgError(
            f"That would change other rules in {CONSTRAINTS_PATH}, so it was left as it is.",
            "Look for an unclosed comment or an odd indent there, or make the change by hand.",
        )


def _holds(text: str, expected: list[Constraint]) -> bool:
    return {rule._replace(id="") for rule in parse_constraints(text)} == {r._replace(id="") for r in expected}
