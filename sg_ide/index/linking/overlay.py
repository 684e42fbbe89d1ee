"""Resolve names in a version of a file that the index does not hold, such as a staged or an earlier one."""

from sg_ide.index.linking.catalog import Catalog
from sg_ide.index.linking.keys import Declaration
from sg_ide.index.linking.outline import Outline


class OverlaidCatalog(Catalog):
    """`base` with one file replaced. With no `base`, that file is the only one."""

    def __init__(self, base: Catalog | None, outline: Outline) -> None:
        # It asks `base`, and never the database.
        super().__init__(None)  # type: ignore[arg-type]
        self.members = base.members if base else []
        self._base, self._outline = base, outline

    def _file(self, path: str) -> tuple[int, Outline] | None:
        if path == self._outline.path:
            return 0, self._outline
        return self._base._file(path) if self._base else None

    def _declared(self, family: str, category: str, name: str, under: str) -> list[Declaration]:
        return self._base.declared(family, category, name, under) if self._base else []
