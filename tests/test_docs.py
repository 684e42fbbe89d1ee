"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import tomllib

import pytest

from tests.support.sandbox import CHECKOUT, check_schema
from tests.support.shop import DISCOUNT_BODY

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (CHECKOUT / page).read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", ["README.md", "docs/memory.md", "docs/checks.md", "docs/navigation.md"])
def test_commands_run(shop, home, page):
    (home / ".claude").mkdir()
    shop.commit()
    lines = [
        line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("sg-ide ")
    ]
    for line in lines:
        _, command, *arguments = shlex.split(line, comments=True)
        shop.run(command, *arguments, *["--yes"] * command.endswith("wire"))
    assert len(lines) > 3


def test_ci_runs_the_readmes_test_command():
    [command] = [block.strip() for block in blocks("README.md", "sh") if "pytest" in block]
    assert command in (CHECKOUT / ".ci/run").read_text(encoding="utf-8")


def test_the_api_example_runs(shop, monkeypatch, capsys):
    monkeypatch.chdir(shop.path)
    [example] = blocks("docs/api.md", "python")
    exec(example, {})
    assert DISCOUNT_BODY in capsys.readouterr().out


@pytest.mark.parametrize("page", ["docs/team.md", "docs/injection.md"])
def test_config_examples_are_valid(page):
    assert blocks(page, "toml")
    for example in blocks(page, "toml"):
        check_schema("config", tomllib.loads(example))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        text = (page.parent / (path or page.name)).read_text(encoding="utf-8")
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in text.lower().replace("`", "")
