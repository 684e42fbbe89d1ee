"""Typed results, with their text and JSON forms. `schemas/output/` is generated from the types."""

from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar

Data = TypeVar("Data", bound=Mapping[str, object], covariant=True)


class Report(NamedTuple, Generic[Data]):
    data: Data
    text: str
