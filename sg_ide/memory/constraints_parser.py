"""What `.sg/constraints.md` means: its rules, and the lines that are none."""

import re
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.memory import CONSTRAINTS_PATH
from sg_ide.memory.check_form import Check, check_problem, split_check
from sg_ide.memory.globs import split_globs
from sg_ide.memory.markdown_blocks import BULLET, blocks, split_lines
from sg_ide.memory.markdown_tree import (
    MarkdownNode,
    as_prefix,
    introduces,
    is_plain_title,
    parse_markdown,
    with_headings,
)
from sg_ide.repo import CONFLICT_FIX, CONFLICT_MARKER

PROPOSAL_MARK = r"(?i)[\[(]\s*proposed(?:\s+(?:by|from)\s([^\])]*))?\s*[\])]:?[ \t]*"
MAX_LEAD_IN_CHARS = 200
"""A longer paragraph introduces a list only if it ends with a colon."""
MAX_PREFIX_CHARS = 2_000
MAX_NAMED_SPANS = 12

_SCOPE = r"(?i)\( ?(?:path|glob)s? ?:"

Span = tuple[int, int]


class Constraint(NamedTuple):
    text: str
    """The bullet's own words. They must never be shown without `prefix`."""
    paths: tuple[str, ...] = ()
    confirmed: bool = True
    source: str = ""
    """Who or which file proposed it."""
    prefix: str = ""
    """The headings, lead-in and parent bullets that it stands under."""
    id: str = ""
    """Follows from its own words and paths, so a bullet typed by hand has one, and keeps it when moved."""
    check: Check | None = None

    @property
    def full_text(self) -> str:
        return self.prefix + self.text

    @property
    def key(self) -> str:
        """Equal for two copies of one rule. Unlike the id, it changes with every word of the meaning."""
        return _checksum(self.full_text, self.paths, self.check)

    @property
    def scoped_text(self) -> str:
        first, newline, rest = self.full_text.partition("\n")
        # The paths come last, where release 0.1.0 looks for them.
        marks = f" {self.check}" * bool(self.check) + f" (paths: {', '.join(self.paths)})" * bool(self.paths)
        return first + marks + newline + rest

    @property
    def check_problem(self) -> SgError | None:
        return check_problem(self.text, self.paths, self.check)

    @property
    def enforced_check(self) -> list[str]:
        """The check's kind and value, and the rule's words and id. Empty where it has no sound check."""
        return [*self.check, self.full_text, self.id] if self.check and not self.check_problem else []

    @property
    def bullet(self) -> str:
        if self.confirmed:
            return self.scoped_text
        return f"[proposed{f' by {self.source}' if self.source else ''}] {self.scoped_text}"


class ConstraintsFile(NamedTuple):
    constraints: list[Constraint]
    """Each rule once; a confirmed copy outranks a proposed one."""
    places: list[tuple[Constraint, MarkdownNode]]
    """Every copy, with its bullet."""
    problems: list[SgError]


def wording(text: str) -> str:
    """`text` without the case, emphasis and full stop in which two copies of a rule differ."""
    text = unicodedata.normalize("NFC", text)
    return " ".join(text.casefold().replace("**", "").replace("`", "").split()).rstrip(".!; ")


def parse_constraints_file(text: str) -> ConstraintsFile:
    lines = split_lines(text.removeprefix("\ufeff"))
    conflicts = _conflicts(lines)
    for start, end in conflicts:
        lines[start:end] = [" \n"] * (end - start)
    reader = _Reader()
    reader.read(parse_markdown("".join(lines)))
    problems = []
    if conflicts:
        cause = f"{CONSTRAINTS_PATH} has an unresolved merge conflict, so nobody is bound by"
        problems.append(SgError(f"{cause} {_named(conflicts)}.", CONFLICT_FIX))
    if reader.unread:
        cause = f"{CONSTRAINTS_PATH} has text that was not understood as a rule: {_named(reader.unread)}."
        fix = 'Start a rule with "- ", indent what belongs to it, and put remarks in <!-- -->.'
        problems.append(SgError(cause, fix, "warning"))
    for rule, item in reader.places:
        if fault := rule.check_problem:
            cause = f"The check at line {item.start + 1} of {CONSTRAINTS_PATH} is not enforced. {fault.cause}"
            problems.append(SgError(cause, fault.fix, "warning"))
    return ConstraintsFile(_each_once([rule for rule, _ in reader.places]), reader.places, problems)


class _Reader:
    """Follows the file's top level, where a bullet takes its meaning from what stands above it."""

    def __init__(self) -> None:
        self.places: list[tuple[Constraint, MarkdownNode]] = []
        self.unread: list[Span] = []

    def read(self, nodes: Sequence[MarkdownNode]) -> None:
        lead_in: list[MarkdownNode] = []
        waiting: list[MarkdownNode] = []
        carried = set()
        for at, (node, headings) in enumerate(with_headings(nodes)):
            if node.kind == "paragraph":
                waiting.append(node)
            elif node.kind == "heading":
                lead_in, waiting = [], []
            elif node.kind == "item":
                if waiting:
                    lead_in, waiting = _lead_in(waiting), []
                if _leads_its_siblings(node, nodes[at + 1 : at + 2]):
                    lead_in = [*(each for each in lead_in if each.kind != "item"), node]
                    self.unread.append((node.start, node.end))
                    continue
                above = [*(each for each in headings if not is_plain_title(each.text)), *lead_in]
                rules = self._add(node, as_prefix([each.text for each in above]))
                # A sentence may be a rule of its own, and is lost unless a rule for everywhere carries it.
                is_general = any(rule.confirmed and not rule.paths for rule in rules)
                carried |= {e.start for e in above if is_general or e.kind == "heading" or introduces(e.text)}
        self.unread += [(n.start, n.end) for n in nodes if n.start not in carried and _says_something(n)]
        self.unread.sort()

    def _add(self, item: MarkdownNode, prefix: str) -> list[Constraint]:
        if len(prefix) > MAX_PREFIX_CHARS:
            self.unread.append((item.start, item.end))
            return []
        places = list(_rules_in(item, Constraint("", prefix=prefix)))
        self.places += places
        # It promises a list or an example, and has none nested in it.
        self.unread += [(node.start, node.end) for rule, node in places if rule.text.endswith((":", "："))]
        return [rule for rule, _ in places]


def _leads_its_siblings(item: MarkdownNode, following: Sequence[MarkdownNode]) -> bool:
    """`- Never:` over bullets that were not indented under it."""
    is_bare = len(item.children) == 1 and introduces(item.text) and not _has_marks(item)
    return is_bare and [node.kind for node in following] == ["item"]


def _says_something(node: MarkdownNode) -> bool:
    if node.kind == "heading":
        return not is_plain_title(node.text)
    return node.kind not in ("item", "comment", "break", "front matter")


def _lead_in(paragraphs: list[MarkdownNode]) -> list[MarkdownNode]:
    """Of the paragraphs before a list, those that introduce it."""
    first = next((at for at, paragraph in enumerate(paragraphs) if introduces(paragraph.text)), None)
    if first is not None:
        return paragraphs[first:]
    last = paragraphs[-1]
    return (
        [last]
        if len(last.text) <= MAX_LEAD_IN_CHARS and not last.text.startswith(("```", "~~~", "<!--"))
        else []
    )


def _rules_in(item: MarkdownNode, parent: Constraint) -> Iterator[tuple[Constraint, MarkdownNode]]:
    """A bullet is one rule with all that is nested in it, unless nested bullets have marks of their own."""
    nested = [child for child in item.children if child.kind == "item" and child.start > item.start]
    is_group = any(map(_has_marks, nested))
    own = " ".join(child.text for child in item.children if child.kind not in ("item", "comment"))
    rule = _parse_bullet(own if is_group else item.text, has_bullets=bool(nested) and not is_group)
    rule = rule._replace(
        paths=rule.paths or parent.paths,
        confirmed=rule.confirmed and parent.confirmed,
        source=rule.source or parent.source,
        prefix=parent.prefix,
        check=rule.check or parent.check,
    )
    if is_group:
        for child in nested:
            yield from _rules_in(child, rule._replace(prefix=rule.prefix + as_prefix([rule.text])))
    elif rule.text:
        yield rule, item


def _has_marks(item: MarkdownNode) -> bool:
    rule = _parse_bullet(item.text, has_bullets=True)
    nested = (child for child in item.children if child.kind == "item")
    return bool(rule.paths or rule.check) or not rule.confirmed or any(map(_has_marks, nested))


def _parse_bullet(text: str, *, has_bullets: bool) -> Constraint:
    mark = re.match(PROPOSAL_MARK, text)
    text = text[mark.end() if mark else 0 :]
    first, newline, rest = text.partition("\n")
    first, paths, check = _split_marks(first)
    text = first + newline + rest
    if rest and not (paths or check or has_bullets):
        text, paths, check = _split_marks(text)
    return Constraint(text.strip(), paths, not mark, (mark[1] or "").strip() if mark else "", check=check)


def _split_marks(text: str) -> tuple[str, tuple[str, ...], Check | None]:
    text, check = split_check(text)
    return *_split_scope(text), check


def _split_scope(text: str) -> tuple[str, tuple[str, ...]]:
    """Paths count only at the end. Elsewhere they stay in the words of a rule that is always sent."""
    bare = text.rstrip(".: ")
    if bare.endswith(")") and (scope := re.search(_SCOPE, bare)):
        inner, depth = bare[scope.end() : -1], 0
        for character in inner:
            depth += (character == "(") - (character == ")")
            if depth < 0:
                return text, ()
        return bare[: scope.start()].rstrip(), split_globs(inner)
    return text, ()


def _each_once(rules: Sequence[Constraint]) -> list[Constraint]:
    found: dict[str, Constraint] = {}
    for rule in rules:
        key = rule.key
        if key not in found or rule.confirmed > found[key].confirmed:
            found[key] = rule
    # The same words under two headings are two rules, and only one can have the words' id.
    taken = set(found)
    for key, rule in found.items():
        own = next(blocks(f"- {rule.text}")).text if "\n" in rule.text else rule.text
        short = _checksum(own, rule.paths, rule.check)
        found[key] = rule._replace(id=key if short in taken else short)
        taken.add(short)
    return list(found.values())


def _checksum(text: str, paths: Sequence[str], check: Check | None) -> str:
    return f"{zlib.crc32(repr((wording(text), sorted(paths), *(check or ()))).encode()):08x}"


def _conflicts(lines: Sequence[str]) -> list[Span]:
    """The lines between markers, and those whose meaning depends on how the conflict is resolved."""
    spans: list[Span] = []
    start = None
    for number, line in enumerate(lines):
        if not re.match(CONFLICT_MARKER, line):
            continue
        if line[0] == "<":
            start = number if start is None else start
        else:
            # With its opening marker deleted, a conflict may have begun anywhere.
            spans.append(((spans[-1][1] if spans else 0) if start is None else start, number + 1))
            start = None
    spans += [] if start is None else [(start, len(lines))]
    for at, (start, end) in enumerate(spans):
        inside = (line for line in lines[start:end] if line.strip() and not re.match(r"[<=>|]{7}", line))
        is_continued = next(filter(str.strip, lines[end : end + 3]), "").startswith((" ", "\t"))
        if is_continued or not all(line[0] not in " \t" and re.match(BULLET, line) for line in inside):
            # It may hold the end of the rule above, and a heading over all that follows.
            above = (n for n in reversed(range(start)) if re.match(rf"#|(?=\S){BULLET}", lines[n]))
            return [*spans[:at], (next(above, start), len(lines))]
    return spans


def _named(spans: Sequence[Span]) -> str:
    names = [f"{start + 1}-{end}" if end > start + 1 else str(end) for start, end in spans]
    more = f" and {len(names) - MAX_NAMED_SPANS:,} more places" * (len(names) > MAX_NAMED_SPANS)
    plural = "s" * (len(names) > 1 or "-" in names[0])
    return f"line{plural} {', '.join(names[:MAX_NAMED_SPANS])}{more}"
