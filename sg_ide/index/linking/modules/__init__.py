"""From the module that an import names to its place in the repository: one function for each family."""

from collections.abc import Callable

from sg_ide.index.linking.catalog import Catalog
from sg_ide.index.linking.modules import go, includes, javascript, python, rust
from sg_ide.index.linking.modules.places import Module, Place

Locator = Callable[[Catalog, str, str], Place | None]
"""Takes the importer and the module as written. None means that it is outside the repository.

Except in Rust the importer is a folder and a slash, so that the files in it share their answers.
"""

LOCATORS: dict[str, Locator] = {
    "python": python.locate,
    "js": javascript.locate,
    "go": go.locate,
    "rust": rust.locate,
    "c": includes.locate_header,
    "ruby": includes.locate_ruby_file,
}
"""The other families import declared names, not files."""

SUBMODULE_FINDERS: dict[str, Callable[[Catalog, str], Module]] = {
    "python": python.module_at,
    "rust": rust.module_at,
}
