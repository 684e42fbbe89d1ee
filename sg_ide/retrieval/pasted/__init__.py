"""A failure pasted from a test runner, a compiler or a crash.

The hook asks on every prompt, so the modules that read a failure are loaded only for text that may hold one.
"""

from typing import TYPE_CHECKING

from sg_ide.index.store import Index

if TYPE_CHECKING:
    from sg_ide.retrieval.pasted.output import Output
    from sg_ide.retrieval.pasted.places import Place

# Whatever `formats.py` reads comes with one of these.
_SIGNS = (
    *(
        "FAIL",
        "Fail",
        "failures:",
        " failed",
        "(fail)",
        "rror",
        "ERROR",
        "xception",
        "panic",
        "Traceback",
        '", line ',
    ),
    *("  at ", "\tat ", ".go:", ".py:", ".rb:", ".kt:", "--> ", "●", "✕", "×", "✗", "✖", "❯", "›", "━"),
)
# With more words of prose than this around it, a failure is part of a bug report.
MAX_PROSE_AROUND_TRACE = 40
MAX_PROSE_AROUND_VERDICT = 60
_FIRST_PERSON = {"I", "I'm", "I've", "I'd", "my", "My"}


def failure_places(index: Index, text: str) -> "list[Place]":
    """The top frame in the repository, or else the failing test; then the other frames and tests."""
    if not (output := _read(text)):
        return []
    from sg_ide.retrieval.pasted.places import places_of

    return places_of(index, output)


def without_runner_words(text: str) -> str:
    """The person's words, the test names, the messages and the frames that are not a dependency's."""
    if not (output := _read(text)):
        return text
    from sg_ide.retrieval.pasted.runner_words import telling_lines

    return "\n".join(telling_lines(output))


def failing_tests(text: str) -> list[str]:
    """Each test once, under the fullest name that the runner printed."""
    output = _read(text)
    return output.test_names() if output else []


def is_bug_report(text: str, places: "list[Place]") -> bool:
    """A report's trace shows where a fault surfaced, and its prose says more about where the fault is."""
    output = _read(text)
    if not output:
        return False
    from sg_ide.retrieval.pasted.runner_words import is_runners
    from sg_ide.retrieval.query import is_prose

    rows = list(output.remainders) or [len(output.lines)]
    before = output.lines[: rows[0]]
    after = "\n".join(output.lines[rows[-1] + 1 :])
    # Tools explain themselves in prose too, but inside the fence and never in the first person.
    if _FIRST_PERSON.isdisjoint(after.split()):
        after = after.partition("```")[2]
    unfenced = "\n".join(before).split("```")[::2]
    lines = set("\n".join([*unfenced, after]).split("\n"))
    prose = (line for line in lines if not line[:1].isspace() and is_prose(line))
    words = sum(len(line.split()) for line in prose if not is_runners(line))
    if any(place.is_verdict for place in places):
        return words > MAX_PROSE_AROUND_VERDICT
    return words > MAX_PROSE_AROUND_TRACE or any(map(_is_of_reproduction, before))


def _is_of_reproduction(line: str) -> bool:
    return line.startswith((">>> ", "In [", "import ")) or (line.startswith("from ") and " import " in line)


def _read(text: str) -> "Output | None":
    if not any(sign in text for sign in _SIGNS):
        return None
    from sg_ide.retrieval.pasted.output import read_output

    return read_output(text)
