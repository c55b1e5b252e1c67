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
from typing import NamedTuple

# The newest release that the provider tests have passed on, for each target.
TESTED_RELEASE = {1: "1.41.1", 2: "2.12.0"}
RELEASES = ("1.9.0", *TESTED_RELEASE.values())
ABSENT = "-"

_SHAPES = {shape[0]: shape for shape in ("value", "object", "list", "set", "map")}


class FieldFacts(NamedTuple):
    shape: str  # "value", "object", "list", "set" or "map"
    as_attribute: bool
    as_block: bool
    required: bool
    sensitive: bool
    deprecated: bool = False

    @property
    def settable(self) -> bool:
        return self.as_attribute or self.as_block


Fields = Mapping[tuple[str, ...], FieldFacts]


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
            flags = (letter in code for letter in "ABRSD")
            fields[tuple(path.split("."))] = FieldFacts(_SHAPES[code[0]], *flags)
    return fields


@cache
def rows() -> Mapping[str, str]:
    found: Mapping[str, str] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return found
