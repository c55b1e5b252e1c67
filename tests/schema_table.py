"""Prints codemod/atlas/provider_schema.json from three schema dumps of the provider, oldest first.

python -m tests.schema_table 1.9.0.json 1.41.1.json 2.12.0.json
"""

import json
import sys
from pathlib import Path

from tf_migrate.atlas.provider_schema import ABSENT, RELEASES
from tf_migrate.terraform.dumps.schema import Category, read_schemas

PREFIXES = {Category.RESOURCE: "", Category.DATA: "data.", Category.PROVIDER: "provider."}


def letters(field, is_deprecated):
    """The code that provider_schema.py reads."""
    shape = field.collections[0][0] if field.collections else "o" if field.members else "v"
    flags = {
        "A": field.settable and field.as_attribute,
        "B": field.settable and field.as_block,
        "R": field.required and not field.is_typed_only,
        "S": field.sensitive,
        "D": is_deprecated,
    }
    return shape + "".join(letter for letter, is_set in flags.items() if is_set)


def flattened(field, prefix="", is_inside_deprecated=False):
    for name, member in field.members.items():
        is_deprecated = is_inside_deprecated or {field.deprecation, member.deprecation} != {None}
        yield prefix + name, letters(member, is_deprecated)
        yield from flattened(member, f"{prefix}{name}.", is_deprecated)


def table(dumps):
    rows = {}
    for position, dump in enumerate(dumps):
        (provider,) = read_schemas(Path(dump).read_bytes())
        for (category, name), root in provider.types.items():
            for path, code in flattened(root) if category in PREFIXES else ():
                paths = rows.setdefault(PREFIXES[category] + name, {})
                paths.setdefault(path, [ABSENT] * len(RELEASES))[position] = code
    return rows


def main(dumps):
    if len(dumps) != len(RELEASES):
        sys.exit(f"Give the dumps of {', '.join(RELEASES)}, in that order.")
    lines = []
    for name, paths in sorted(table(dumps).items()):
        cells = {
            path: codes[:1] if len(set(codes)) == 1 else codes for path, codes in paths.items()
        }
        row = " ".join(f"{path}={','.join(codes)}" for path, codes in sorted(cells.items()))
        lines.append(f"{json.dumps(name)}: {json.dumps(row)}")
    print("{\n" + ",\n".join(lines) + "\n}")


if __name__ == "__main__":
    main(sys.argv[1:])
