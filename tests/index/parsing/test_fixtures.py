"""Each language's fixture gives the outline stored beside it."""

from pathlib import Path

import pytest

from sg_ide.index.parsing.languages import LANGUAGES, language_of
from tests.index.parsing.outline import FIXTURES, outline


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_fixture_gives_its_outline(fixture: Path):
    expected = fixture.with_suffix(".outline").read_text(encoding="utf-8")
    assert outline(fixture.name, fixture.read_text(encoding="utf-8")) == expected


def test_every_language_has_a_fixture():
    assert {language_of(path.name) for path in FIXTURES} == {
        name for name, row in LANGUAGES.items() if row.cut_by != "lines"
    }


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_a_byte_order_mark_and_no_final_newline_change_nothing(fixture: Path):
    text = fixture.read_text(encoding="utf-8")
    assert outline(fixture.name, "\ufeff" + text.rstrip("\n")) == outline(fixture.name, text)
