"""Provider schemas, from `terraform providers schema -json`."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from .documents import SCHEMA
from .providers import provider_name
from .schema_field import SchemaField

PRIMITIVES = ("string", "number", "bool")


class Category(StrEnum):
    """What a provider offers. The value is the keyword that declares it, if one does."""

    PROVIDER = "provider"
    RESOURCE = "resource"
    DATA = "data"
    EPHEMERAL = "ephemeral"
    FUNCTION = "function"


class Provider(Struct, frozen=True):
    address: str
    # The provider's own configuration is the entry of its category with the provider's name.
    types: Mapping[tuple[Category, str], SchemaField]

    @property
    def name(self) -> str:
        return provider_name(self.address)


_SECTIONS = {
    Category.RESOURCE: "resource_schemas",
    Category.DATA: "data_source_schemas",
    Category.EPHEMERAL: "ephemeral_resource_schemas",
}
_NESTINGS = {"single": (), "group": (), "list": ("list",), "set": ("set",), "map": ("map",)}


def read_schemas(data: bytes) -> list[Provider]:
    document = SCHEMA.read(data)
    with SCHEMA.expecting_its_shape():
        providers = [_provider(*entry) for entry in document["provider_schemas"].items()]
    if not providers:
        SCHEMA.refuse("This dump holds no provider: make it where `terraform init` installed one")
    return providers


def _provider(address: str, schemas: dict[str, Any]) -> Provider:
    types = {(Category.PROVIDER, provider_name(address)): _root(schemas.get("provider", {}))}
    for category, section in _SECTIONS.items():
        for name, schema in schemas.get(section, {}).items():
            types[category, name] = _root(schema)
    for name, function in schemas.get("functions", {}).items():
        types[Category.FUNCTION, name] = SchemaField(deprecation=_deprecation(function))
    return Provider(address, types)


def _root(schema: dict[str, Any]) -> SchemaField:
    block = schema.get("block", {})
    legacy = all(_could_be_legacy(attribute) for attribute in _all_attributes(block))
    members = _block_members(block, legacy)
    return SchemaField(
        members=members, as_block=True, optional=True, deprecation=_deprecation(block)
    )


def _block_members(block: dict[str, Any], legacy: bool) -> dict[str, SchemaField]:
    members = {name: _attribute(each, legacy) for name, each in block.get("attributes", {}).items()}
    for name, each in block.get("block_types", {}).items():
        members[name] = _block_type(each, legacy)
    return members


def _block_type(schema: dict[str, Any], legacy: bool) -> SchemaField:
    block = schema.get("block", {})
    required = schema.get("min_items", 0) > 0
    plain = SchemaField(
        members=_block_members(block, legacy),
        as_block=True,
        required=required,
        optional=not required,
        deprecation=_deprecation(block),
    )
    return _nest(plain, schema)


def _attribute(schema: dict[str, Any], legacy: bool) -> SchemaField:
    flags = SchemaField(
        as_attribute=True,
        required=bool(schema.get("required")),
        optional=bool(schema.get("optional")),
        computed=bool(schema.get("computed")),
        sensitive=bool(schema.get("sensitive")),
        write_only=bool(schema.get("write_only")),
        deprecation=_deprecation(schema),
    )
    if "nested_type" not in schema:
        return _typed(flags, schema["type"], legacy)
    nested = schema["nested_type"]
    members = _block_members(nested, legacy)
    if not flags.settable:
        members = {name: _read_only(member) for name, member in members.items()}
    return _nest(replace(flags, members=members), nested)


def _nest(plain: SchemaField, schema: dict[str, Any]) -> SchemaField:
    collections = _NESTINGS[schema["nesting_mode"]]
    most = max(schema.get("max_items", 0), 0) if collections else 1
    least = max(schema.get("min_items", 0), 0)
    return replace(plain, collections=collections, min_items=least, max_items=most or None)


def _read_only(member: SchemaField) -> SchemaField:
    members = {name: _read_only(each) for name, each in member.members.items()}
    return replace(member, members=members, required=False, optional=False)


def _typed(flags: SchemaField, encoded: Any, legacy: bool) -> SchemaField:
    collections, element = _unwrap(encoded)
    if isinstance(element, str):
        return replace(flags, collections=collections, element=element)
    if element[0] == "tuple":
        items = ", ".join(_typed(flags, item, False).type for item in element[1])
        return replace(flags, collections=collections, element=f"tuple({items})")
    as_block = legacy and flags.settable and collections in (("list",), ("set",))
    omissible = element[2] if len(element) > 2 else ()
    members = {}
    for name, member_type in element[1].items():
        required = flags.settable and not as_block and name not in omissible
        optional = flags.settable and not required
        member = SchemaField(as_attribute=True, required=required, optional=optional)
        members[name] = _typed(member, member_type, as_block)
    most = None if collections else 1
    return replace(
        flags, collections=collections, members=members, as_block=as_block, max_items=most
    )


def _unwrap(encoded: Any) -> tuple[tuple[str, ...], Any]:
    collections = []
    while encoded[0] in ("list", "set", "map"):
        collections.append(encoded[0])
        encoded = encoded[1]
    return tuple(collections), encoded


def _all_attributes(block: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield from block.get("attributes", {}).values()
    for each in block.get("block_types", {}).values():
        yield from _all_attributes(each.get("block", {}))


def _could_be_legacy(attribute: dict[str, Any]) -> bool:
    """Terraform takes blocks for a list or set of objects only if the old SDK could have made
    every attribute of the resource."""
    if "nested_type" in attribute:
        return False
    collections, element = _unwrap(attribute["type"])
    if len(collections) > 1:
        return len(collections) == 2 and element in PRIMITIVES
    return isinstance(element, str) or collections in (("list",), ("set",))


def _deprecation(schema: dict[str, Any]) -> str | None:
    advice = " ".join(schema.get("deprecation_message", "").split())
    return advice if advice or schema.get("deprecated") else None
