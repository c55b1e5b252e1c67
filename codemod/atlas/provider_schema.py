"""What each type holds in three releases of the provider.

provider_schema.json has a row for each type, of entries such as `timeouts=oB,oA,oA`: a path, then a
code for each release, or one for all. A code is a shape's first letter, then A and B if it can be
set as an attribute and as a block, R if it is required, S if it is sensitive, and D if it or what
holds it is deprecated.
"""

import os
from collections.abc import Mapping
from functools import cache

from msgspec.json import decode

from ..terraform.dumps.schema_field import SchemaField

# The newest release that the provider tests have passed on, for each target.
TESTED_RELEASE = {1: "1.41.1", 2: "2.12.0"}
RELEASES = ("1.9.0", *TESTED_RELEASE.values())
ABSENT = "-"

_COLLECTIONS = {name[0]: (name,) for name in ("list", "set", "map")}

Fields = Mapping[tuple[str, ...], SchemaField]


@cache
def fields_of(subject: str, release: str) -> Fields:
    """By path of names, without indexes. Empty if the release has no such type.

    The subject is "some_type", "data.some_type" or "provider.mongodbatlas".
    """
    position = RELEASES.index(release)
    return {path: found for path, each in _entries(subject) if (found := each[position])}


@cache
def _entries(subject: str) -> list[tuple[tuple[str, ...], list[SchemaField | None]]]:
    entries = (entry.split("=") for entry in rows().get(subject, "").split())
    return [(tuple(path.split(".")), _in_each_release(codes)) for path, codes in entries]


@cache
def _in_each_release(joined: str) -> list[SchemaField | None]:
    codes = joined.split(",") if "," in joined else [joined] * len(RELEASES)
    return [None if code == ABSENT else _field(code) for code in codes]


@cache
def _field(code: str) -> SchemaField:
    """Its members have paths of their own."""
    return SchemaField(
        collections=_COLLECTIONS.get(code[0], ()),
        element="object" if code[0] == "o" else "dynamic",
        as_attribute="A" in code,
        as_block="B" in code,
        required="R" in code,
        optional="R" not in code and ("A" in code or "B" in code),
        sensitive="S" in code,
        deprecation="" if "D" in code else None,
    )


@cache
def rows() -> Mapping[str, str]:
    with open(os.path.join(os.path.dirname(__file__), "provider_schema.json"), "rb") as file:
        found: Mapping[str, str] = decode(file.read())
    return found
