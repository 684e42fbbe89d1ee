from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sg_ide.index.parsing.markdown_sections import markdown_sections


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("````\n```\n# code\n````\n# After", ["After"]),
        ("~~~\n```\n# code\n~~~\n# After", ["After"]),
        ("- ```sh\n  # code\n  ```\n# After", ["After"]),
        ("```inline``` code\n# After", ["After"]),
        ("    # indented code\n####### seven", []),
        ("Two\nlines\n===", ["Two lines"]),
        ("text\n\n---\nmore", []),
        ("| a |\n---", []),
        ("+++\n# toml comment\n+++\n# After", ["After"]),
        ("---\n# Never closed front matter", ["Never closed front matter"]),
        ("# Windows\r\n\r\nUnderlined\r\n---\r\n", ["Windows", "Underlined"]),
        ("", []),
    ],
)
def test_only_real_headings_start_sections(text, titles):
    assert [section.qualified for section in markdown_sections(text)] == titles


@given(st.lists(st.sampled_from(["# A", "## B", "text", "", "---", "===", "```", "<!--", "-->", "- item"])))
def test_sections_are_in_order_and_never_overlap(lines):
    sections = markdown_sections("\n".join(lines))
    assert all(1 <= each.start_line <= each.end_line <= len(lines) for each in sections)
    assert all(first.end_line < second.start_line for first, second in pairwise(sections))
