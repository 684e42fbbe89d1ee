"""Where an import can lead."""

from typing import NamedTuple

from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import Catalog
from sg_ide.index.parsing.languages import LanguageRow


class Module(NamedTuple):
    family: str
    path: str | None
    """The file that has its members. A Python namespace package has none."""
    folder: str | None = None
    """Where its submodules are, in languages that have them."""


class Namespace(NamedTuple):
    """A prefix of names that files share. Nothing need be declared under it."""

    family: str
    prefix: str


Place = Module | Namespace


def files_ending(catalog: Catalog, row: LanguageRow, ending: str) -> list[tuple[str, str]]:
    """The files that could be imported as `ending`, each after the folder that would have to be searched."""
    found = []
    for file in catalog.declared(row.family, keys.FILE_ENDING, keys.ending_of(ending), ""):
        path = f"/{keys.module_path(row, file.path)}"
        if path.endswith(f"/{ending}"):
            found.append((path[1 : -len(ending) - 1], file.path))
    return found
