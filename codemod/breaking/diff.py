"""Pairs what two schemas hold: providers by name, and their types and fields by path."""

from collections.abc import Iterator

from msgspec import Struct

from ..terraform.dumps.schema import Category, Provider
from ..terraform.dumps.schema_field import SchemaField
from ..unprinted import Unprinted


class Pair(Unprinted, Struct, eq=False):
    """One type or field in both versions. A side is None where that version lacks it."""

    provider: str
    category: Category
    path: tuple[str, ...]  # The type's name, then field names.
    old: SchemaField | None
    new: SchemaField | None
    parent: "Pair | None" = None
    members: dict[str, "Pair"] = {}

    @property
    def subject(self) -> str:
        """Spelled like a reference, without the label: `data.some_type.field.member`."""
        path = ".".join(self.path)
        if self.category is Category.FUNCTION:
            return f"provider::{self.provider}::{path}"
        return path if self.category is Category.RESOURCE else f"{self.category}.{path}"

    @property
    def field_path(self) -> str:
        return ".".join(self.path[1:])

    def walk(self) -> Iterator["Pair"]:
        yield self
        for member in self.members.values():
            yield from member.walk()


class Diff(Struct):
    # By provider name, category and type name. Only the types that the old version has.
    types: dict[tuple[str, Category, str], Pair] = {}
    lost_providers: list[Provider] = []


def diff_schemas(old: list[Provider], new: list[Provider]) -> Diff:
    diff = Diff()
    for before in old:
        after = _successor(before, new)
        if after is None:
            diff.lost_providers.append(before)
            continue
        for category, name in sorted(before.types, key=lambda key: key[::-1]):
            sides = before.types[category, name], after.types.get((category, name))
            pair = Pair(before.name, category, (name,), *sides)
            diff.types[before.name, category, name] = _with_members(pair)
    return diff


def _successor(provider: Provider, candidates: list[Provider]) -> Provider | None:
    """The one of the same name. Among several, the one of the same namespace."""
    namespace = provider.address.split("/")[-2:-1]
    return max(
        (candidate for candidate in candidates if candidate.name == provider.name),
        key=lambda candidate: candidate.address.split("/")[-2:-1] == namespace,
        default=None,
    )


def _with_members(pair: Pair) -> Pair:
    old, new = pair.old, pair.new
    if old and new and old.element == new.element:
        for name in sorted({*old.members, *new.members}):
            sides = old.members.get(name), new.members.get(name)
            member = Pair(pair.provider, pair.category, (*pair.path, name), *sides, parent=pair)
            pair.members[name] = _with_members(member)
    return pair
