import pytest

MAP = ".sg/map.md"


@pytest.fixture
def project(shop):
    return shop.write(
        {
            "pyproject.toml": '\ufeff[project.scripts]\r\nshop = "shop.cart:checkout"\r\n[tool.pytest]\r\n',
            "web/package.json": '{"name": "web", "bin": {"serve": "./cli.js"}}',
            "cmd/sync/main.go": "package main\nfunc main() {}\n",
            "README.md": "# Shop\n",
            "docs/adr/0001-cents.md": "# Cents\n",
        }
    )


def test_the_map_names_entry_points_areas_docs_and_tests(project):
    found = project.json("map")
    assert found["entry_points"] == [
        "`shop` runs `shop.cart:checkout`",
        "`serve` starts at `web/cli.js`",
        "`cmd/sync/main.go`",
    ]
    assert "`accounts/`: `login.py`" in found["areas"]
    assert found["docs"] == ["`docs/adr/`: decision records", "`README.md`", "`docs/`"]
    assert found["tests"] == ["In `tests/`", "Run `pytest`"]
    assert "Run `pytest`" in project.json("why", "what does this project do?")["context"]


def test_check_fails_when_the_structure_changes_and_not_for_an_edit(project):
    assert project.json("map", "--check", code=1)["stale"] and not (project.path / MAP).exists()
    project.run("map")
    project.write({"shop/cart.py": project.read("shop/cart.py") + "\ndef empty(cart):\n    pass\n"})
    project.write({MAP: project.read(MAP).replace("\n", "\r\n")}).run("map", "--check")
    project.write({"billing/invoice.py": "def bill():\n    pass\n"})
    assert "+- `billing/`" in project.run("map", "--check", code=1).stdout


def test_hand_written_text_is_never_overwritten(project):
    own = "\ufeff# Start here\r\nAsk before you deploy.\r\n"
    project.write({MAP: own}).run("map")
    assert project.read(MAP).startswith(own)
    edited = project.read(MAP).replace("## Areas", "## Areas\r\nOurs.")
    assert "by hand" in project.write({MAP: edited}).run("map", code=1).stderr
    assert project.read(MAP) == edited
