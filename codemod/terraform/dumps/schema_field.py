"""One field of a provider's schema, from a dump or from the table that ships with the rules."""

from collections.abc import Mapping

from msgspec import Struct


class SchemaField(Struct, frozen=True):
    """An attribute, a block type, a member of an object type, or a whole resource."""

    collections: tuple[str, ...] = ()  # "list", "set" or "map", from the outside in.
    element: str = "object"
    members: Mapping[str, "SchemaField"] = {}
    as_block: bool = False
    as_attribute: bool = False
    required: bool = False
    optional: bool = False
    computed: bool | None = None  # A dump does not say for blocks, or inside a plain type.
    sensitive: bool = False
    write_only: bool = False
    deprecation: str | None = None  # The provider's advice, which may be empty.
    min_items: int = 0
    max_items: int | None = None

    @property
    def settable(self) -> bool:
        return self.required or self.optional

    @property
    def is_typed_only(self) -> bool:
        """A member of a plain object type. To require it is only to ask for the key."""
        return self.as_attribute and self.computed is None

    @property
    def deprecated(self) -> bool:
        return self.deprecation is not None

    @property
    def shape(self) -> str:
        """From the outside: "list", "set", "map", "object" or "value"."""
        return next(iter(self.collections), "object" if self.element == "object" else "value")

    @property
    def type(self) -> str:
        opening = "".join(f"{collection}(" for collection in self.collections)
        return opening + self.element + ")" * len(self.collections)


PLAIN_ARGUMENT = SchemaField(element="dynamic", as_attribute=True, optional=True)
