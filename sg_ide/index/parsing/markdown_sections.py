"""Markdown cut at its headings. Cheap enough for the hook to import."""

from collections.abc import Iterator

from sg_ide.index.facts import Definition

MAX_HEADING = 200
_BLOCK_STARTS = ("- ", "* ", "+ ", ">", "|", "<")


def markdown_sections(text: str) -> list[Definition]:
    """One section per heading, up to the next heading of any level. Text before the first is in none."""
    lines = text.removeprefix("\ufeff").split("\n")
    headings = list(_headings(lines))
    sections = []
    for position, (row, level, title) in enumerate(headings):
        end = headings[position + 1][0] if position + 1 < len(headings) else len(lines)
        while not lines[end - 1].strip():
            end -= 1
        title = title[:MAX_HEADING]
        sections.append(Definition(title, title, "section", row + 1, end, f"{'#' * level} {title}"))
    return sections


def _headings(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    """The row, level and title of each heading."""
    paragraph: list[str] = []
    for row, line in _prose(lines):
        content = line.strip()
        indented = line.startswith(("    ", "\t"))
        level = len(content) - len(content.lstrip("#"))
        if not indented and 1 <= level <= 6 and content[level : level + 1] in ("", " ", "\t"):
            if title := _without_closing_hashes(content[level:]):
                yield row, level, title
            paragraph = []
        elif not indented and content and not (content.strip("=") and content.strip("-")):
            if paragraph and not any(_opens_block(above) for above in paragraph):
                yield row - len(paragraph), 1 if content[0] == "=" else 2, " ".join(paragraph)
            paragraph = []
        elif not content:
            paragraph = []
        elif paragraph or not indented:
            paragraph.append(content)


def _without_closing_hashes(title: str) -> str:
    bare = title.rstrip("#")
    return (bare if bare.endswith((" ", "\t")) else title).strip()


def _opens_block(line: str) -> bool:
    """Dashes under a list item, a quote or a table are a rule, not an underline."""
    return line.startswith(_BLOCK_STARTS) or line.partition(". ")[0].isdigit()


def _prose(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The numbered lines after any front matter, with code fences and HTML comments made blank."""
    fence = ""
    in_comment = False
    for row in range(_front_matter_length(lines), len(lines)):
        content = lines[row].strip()
        if fence:
            if content.startswith(fence) and not content.strip(fence[0]):
                fence = ""
        elif in_comment or content.startswith("<!--"):
            in_comment = "-->" not in content
        elif not (fence := _opening_fence(content)):
            yield row, lines[row]
            continue
        yield row, ""


def _opening_fence(content: str) -> str:
    content = content.lstrip("-*+0123456789. ")  # a fence may open a list item
    if not content.startswith(("```", "~~~")):
        return ""
    info = content.lstrip(content[0])
    return "" if content[0] == "`" and "`" in info else content[: len(content) - len(info)]


def _front_matter_length(lines: list[str]) -> int:
    marker = lines[0].rstrip()
    if marker not in ("---", "+++"):
        return 0
    return next((row + 1 for row in range(1, len(lines)) if lines[row].rstrip() in (marker, "...")), 0)
