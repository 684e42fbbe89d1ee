"""Set a repository's text inside ours so that it stays text."""

_UNLABELLED = ("code", "config", "text")


def fence(text: str, language: str = "") -> str:
    """A code block whose fence is longer than any inside it, so that the text cannot close it."""
    marker = "```"
    while marker in text:
        marker += marker if len(marker) > 8 else "`"
    return f"{marker}{'' if language in _UNLABELLED else language}\n{text}\n{marker}"


def single_line(text: str, limit: int) -> str:
    """`text` on one line, so that a file name or a title cannot start a line of its own outside a fence."""
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit else f"{line[: limit - 1].rstrip()}…"


def as_sentence(phrase: str) -> str:
    """Unlike `str.capitalize`, it keeps the capitals of names."""
    return f"{phrase[0].upper()}{phrase[1:]}."
