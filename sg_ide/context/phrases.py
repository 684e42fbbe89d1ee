"""Wording that a context shares with the reports."""

from sg_ide.plurals import counted
from sg_ide.retrieval.overview import Overview

NO_MATCH = "Nothing matches. Try a name or words that the code itself would use."
WEAK_MATCH = "Weak match: little of the query was found, so treat these as guesses."


def overview_lines(overview: Overview) -> list[str]:
    languages = ", ".join(f"{name} {count:,}" for name, count in overview.languages.items())
    areas = [f"  {area}/  {count:,}" for area, count in overview.areas]
    size = f"{counted(overview.files, 'file')}, {counted(overview.symbols, 'symbol')}"
    return [size, *[f"Code: {languages}"] * bool(languages), *["Areas (source files):"] * bool(areas), *areas]
