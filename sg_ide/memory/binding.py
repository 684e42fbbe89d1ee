"""The constraints in force, for the hook: parsed once for each change to the file, and then stored."""

from sg_ide.memory import CONSTRAINTS_PATH
from sg_ide.memory.stored_parse import stored_parse
from sg_ide.repo import read_document

BindingRule = tuple[str, str, list[str], list[str]]
"""Its key, its whole text with its paths, its globs, and its `Constraint.enforced_check`."""


def binding_constraints(root: str, *, may_store: bool = True) -> tuple[list[BindingRule], list[str]]:
    """The confirmed rules, and what the user must be told about the file."""
    text = read_document(root, CONSTRAINTS_PATH, allow_conflicts=True)
    if not text:
        return [], []
    rules, problems = stored_parse(root, CONSTRAINTS_PATH, text, _parse, may_store=may_store)
    return rules, problems


def _parse(text: str) -> tuple[list[BindingRule], list[str]]:
    from sg_ide.memory.constraints_parser import parse_constraints_file

    parsed = parse_constraints_file(text)
    rules = [
        (rule.key, rule.scoped_text, list(rule.paths), rule.enforced_check)
        for rule in parsed.constraints
        if rule.confirmed
    ]
    return rules, list(map(str, parsed.problems))
