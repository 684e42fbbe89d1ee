import pytest

from tests.platforms import wine
from tests.support.sandbox import CHECKOUT


def test_the_tests_listed_for_wine_exist():
    assert wine.listed_tests()
    assert [name for name in wine.listed_tests() if not (CHECKOUT / name).exists()] == []


@pytest.mark.skipif(wine.PLATFORM != "linux-x64", reason="other systems give another reason")
def test_without_wine_the_run_says_why_it_skips(monkeypatch, capsys, home):
    monkeypatch.setenv("PATH", str(home))
    assert wine.main([]) == 0
    assert "skipped: they need Debian's wine" in capsys.readouterr().out
