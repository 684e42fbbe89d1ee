"""The constraints in force, for the hook: parsed once for each change to the file, and then stored."""

import contextlib
import json
import os
import zlib
from typing import TYPE_CHECKING

from sg_ide.errors import SgError
from sg_ide.memory import CONSTRAINTS_PATH
from sg_ide.repo import MAX_DOCUMENT_BYTES, local_path, read_document

if TYPE_CHECKING:
    from sg_ide.memory.constraints_parser import Constraint

STORED_NAME = "constraints.json"
MAX_STORED_CHARS = 20 * MAX_DOCUMENT_BYTES
_PARSER_FILES = (
    "binding.py",
    "constraints_parser.py",
    "markdown_tree.py",
    "markdown_blocks.py",
    "globs.py",
    "check_form.py",
)

BindingRule = tuple[str, str, list[str], list[str]]
"""Its key, its whole text with its paths, its globs, and its check.

A check that can be enforced is its kind, its value, the rule's words and the rule's id. Any other is empty.
"""


def binding_constraints(root: str, *, may_store: bool = True) -> tuple[list[BindingRule], list[str]]:
    """The confirmed rules, and what the user must be told about the file."""
    text = read_document(root, CONSTRAINTS_PATH, allow_conflicts=True)
    if not text:
        return [], []
    seal = _seal(root, text)
    # A stored result that is missing, torn or not ours costs only the time to parse. So does a full disk.
    with contextlib.suppress(SgError, OSError, ValueError):
        path = local_path(root, STORED_NAME)
        if os.path.isfile(path):
            with open(path, encoding="ascii") as file:
                if file.read(len(seal)) == seal:
                    rules, problems = json.loads(file.read(MAX_STORED_CHARS))
                    return rules, problems

    from sg_ide.atomic import write_atomically
    from sg_ide.memory.constraints_parser import parse_constraints_file

    parsed = parse_constraints_file(text)
    rules = [_binding(rule) for rule in parsed.constraints if rule.confirmed]
    problems = list(map(str, parsed.problems))
    if may_store:
        with contextlib.suppress(SgError, OSError):
            content = seal + json.dumps([rules, problems])
            write_atomically(local_path(root, STORED_NAME, create=True), content.encode())
    return rules, problems


def _binding(rule: "Constraint") -> BindingRule:
    check = [*rule.check, rule.full_text, rule.id] if rule.check and not rule.check_problem else []
    return rule.key, rule.scoped_text, list(rule.paths), check


def _seal(root: str, text: str) -> str:
    """Names this text, in this very file, read by this code.

    No clone or archive can choose a file's inode and change time, so none can bring a result that we trust.
    """
    status = os.stat(os.path.join(root, CONSTRAINTS_PATH))
    folder = os.path.dirname(__file__)
    code = [os.stat(os.path.join(folder, name)).st_mtime_ns for name in _PARSER_FILES]
    return f"{status.st_ino} {status.st_ctime_ns} {zlib.crc32(text.encode())} {code}\n"
