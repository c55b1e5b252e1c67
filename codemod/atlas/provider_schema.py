"""What each type holds in three releases of the provider.

provider_schema.json has a row for each type, of entries such as `timeouts=oB,oA,oA`: a path, then a
code for each release, or one for all. A code is a shape's first letter, then A and B if it can be
set as an attribute and as a block, R if it is required, S if it is sensitive, and D if it or what
holds it is deprecated.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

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
    fields = {}
    for entry in rows().get(subject, "").split():
        path, _, joined = entry.partition("=")
        codes = joined.split(",")
        code = codes[RELEASES.index(release) % len(codes)]
        if code != ABSENT:
            fields[tuple(path.split("."))] = _field(code)
    return fields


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
    found: Mapping[str, str] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return found
