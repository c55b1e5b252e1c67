"""Keeps one copy of each part that clusters have in common, as those of a fleet mostly do."""

from collections.abc import Hashable, Mapping
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from ...terraform.dumps.values import ValuePath
from .requests import Request

Origins = Mapping[ValuePath, ValuePath]


class SharedParts:
    """What it gives back must never be changed."""

    def __init__(self) -> None:
        self._parts: dict[Hashable, Any] = {}
        self._origins: dict[Hashable, Origins] = {}

    def request(self, request: Request) -> Request:
        values, origins = request.snapshot.values, request.snapshot.origins
        origins = self._origins.setdefault(tuple(origins.items()), origins)
        snapshot = replace(request.snapshot, values=self.members(values), origins=origins)
        return replace(request, written=self.members(request.written), snapshot=snapshot)

    def members(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self._part(value) for name, value in values.items()}

    def _part(self, value: Any) -> Any:
        # The keys use ids, as Python takes `True`, 1 and 1.0 for equal.
        key: Hashable
        if isinstance(value, str):
            key = value
        elif isinstance(value, Decimal):
            key = Decimal, str(value)
        elif isinstance(value, dict):
            value = self.members(value)
            key = dict, *value, *map(id, value.values())
        elif isinstance(value, list):
            value = [self._part(item) for item in value]
            key = list, *map(id, value)
        else:
            return value
        return self._parts.setdefault(key, value)
