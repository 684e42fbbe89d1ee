"""Typed results, with their text and JSON forms. `schemas/output/` is generated from the types."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

if TYPE_CHECKING:
    from sg_ide.standpoint import Standpoint

Data = TypeVar("Data", bound=Mapping[str, object], covariant=True)


class Report(NamedTuple, Generic[Data]):
    data: Data
    text: str

    def seen_from(self, standpoint: "Standpoint") -> "Report[Data]":
        return Report(standpoint.data(self.data), standpoint.text(self.text))
