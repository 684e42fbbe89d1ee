"""The answer to `check`: text, JSON, GitHub's annotations and SARIF."""

import json
from collections.abc import Iterator
from typing import NamedTuple, TypedDict
from urllib.parse import quote

from sg_ide import __version__
from sg_ide.checks.diff_review import Review
from sg_ide.checks.verdicts import WAIVER, Violation
from sg_ide.masking import mask_secrets
from sg_ide.memory.guards import CheckKind
from sg_ide.plurals import counted

REMOVED_RULE = "removed-symbol"


class ViolationData(TypedDict):
    path: str
    line: int
    constraint: str
    id: str
    forbid: CheckKind
    value: str


class WaivedData(ViolationData):
    reason: str


class DanglingData(TypedDict):
    path: str
    line: int
    name: str
    """Empty where the whole file is gone."""
    removed_from: str


class CheckData(TypedDict):
    ok: bool
    violations: list[ViolationData]
    waived: list[WaivedData]
    removed_symbols: list[DanglingData]
    """Uses of what the change removed. They are warnings."""
    problems: list[str]
    """What could not be checked."""
    checks: int
    files: int


class _Remark(NamedTuple):
    level: str
    path: str
    line: int
    rule: str
    message: str
    waiver: str = ""


def check_data(review: Review) -> CheckData:
    violations = [_violation_data(each) for each in review.found if not each.waiver]
    return CheckData(
        ok=not violations,
        violations=violations,
        waived=[
            {**_violation_data(each), "reason": mask_secrets(each.waiver)}
            for each in review.found
            if each.waiver
        ],
        removed_symbols=[
            DanglingData(path=use.path, line=use.line, name=use.name, removed_from=use.home)
            for use in review.dangling
        ],
        problems=review.problems,
        checks=len(review.guards),
        files=review.files,
    )


def check_text(review: Review) -> str:
    lines = []
    for remark in _remarks(review):
        label = "waived: " if remark.waiver else "warning: " * (remark.level == "warning")
        lines.append(f"{remark.path}:{remark.line}: {label}{remark.waiver or remark.message}")
    lines += [f"warning: {problem}" for problem in review.problems]
    return "\n".join([*(" ".join(line.splitlines()) for line in lines), _summary(review)])


def github_text(review: Review, prefix: str) -> str:
    """`prefix` leads from the top of the checkout to the root."""

    def escaped(text: str, special: str = "") -> str:
        return "".join(f"%{ord(c):02X}" if c in f"%\r\n{special}" else c for c in text)

    lines = [
        f"::{each.level} file={escaped(prefix + each.path, ':,')},line={each.line},"
        f"title=sg-ide::{escaped(each.message)}"
        for each in _remarks(review)
        if not each.waiver
    ]
    lines += [f"::warning title=sg-ide::{escaped(problem)}" for problem in review.problems]
    return "\n".join([*lines, _summary(review)])


def sarif_text(review: Review, prefix: str) -> str:
    rules = {guard.id: mask_secrets(guard.text) for guard in review.guards}
    rules |= {REMOVED_RULE: "Nothing uses what the change removed."} if review.dangling else {}
    results = []
    for each in _remarks(review):
        place = {"artifactLocation": {"uri": quote(prefix + each.path)}, "region": {"startLine": each.line}}
        results.append(
            {
                "ruleId": each.rule,
                "level": each.level,
                "message": {"text": each.message},
                "locations": [{"physicalLocation": place}],
                **(
                    {"suppressions": [{"kind": "inSource", "justification": each.waiver}]}
                    if each.waiver
                    else {}
                ),
            }
        )
    described = [{"id": rule, "shortDescription": {"text": text}} for rule, text in rules.items()]
    notes = [{"level": "warning", "message": {"text": problem}} for problem in review.problems]
    run = {
        "tool": {"driver": {"name": "sg-ide", "version": __version__, "rules": described}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _violation_data(violation: Violation) -> ViolationData:
    path, line, guard, *_ = violation
    text, value = mask_secrets(guard.text), mask_secrets(guard.value)
    return ViolationData(path=path, line=line, constraint=text, id=guard.id, forbid=guard.kind, value=value)


def _remarks(review: Review) -> Iterator[_Remark]:
    for path, line, guard, _, waiver in review.found:
        message = mask_secrets(f"{guard.text} (It forbids {guard.forbids}.)")
        yield _Remark("error", path, line, guard.id, message, mask_secrets(waiver))
    for use in review.dangling:
        yield _Remark("warning", use.path, use.line, REMOVED_RULE, f"{use.loss}.")


def _summary(review: Review) -> str:
    if not review.guards:
        return "No constraint has a check that applies here. `sg-ide constraint add --help` lists them."
    extent = f"{counted(len(review.guards), 'check')} over {counted(review.files, 'file')}"
    kinds = [each.guard.kind for each in review.found if not each.waiver]
    if not kinds:
        return f"No violations: {extent}."
    hints = [f"A comment `{WAIVER}: REASON` on a line waives it."] * ({*kinds} != {"edit"})
    hints += ["Where the edit is meant, pass --allow-edits."] * ("edit" in kinds)
    return f"{counted(len(kinds), 'violation')}: {extent}. {' '.join(hints)}"
