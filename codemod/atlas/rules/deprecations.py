"""Name what the tested release of the provider deprecates, and the code still uses.

The provider's schema decides. There is one note for each cause, and nothing is converted. Target 2
only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

from collections.abc import Iterator
from itertools import product

from ...findings import Finding
from ...terraform.config.declarations import Declaration
from ...terraform.readers.query.query import How, find_reads
from ...terraform.readers.rewrite.draft import Draft
from ..context import PROVIDER, Context
from ..deprecated import deprecation
from ..provider_schema import TESTED_RELEASE, fields_of
from ..read_paths import subject_of
from ..rule import Rule


def _uses(context: Context, draft: Draft) -> Iterator[Finding]:
    own = [module for module in context.modules if not module.source.is_remote]
    watched: dict[Declaration, list[tuple[str, ...]]] = {}
    for declaration in (each for module in own for each in module.all("resource", "data")):
        conversion = draft.conversions.get(declaration)
        if not declaration.type.startswith(PROVIDER) or (conversion and conversion.is_renamed):
            continue
        fields = fields_of(subject_of(declaration), TESTED_RELEASE[2])
        deprecated = [path for path, facts in fields.items() if facts.deprecated]
        if fields and len(deprecated) == len(fields):
            yield deprecation(subject_of(declaration), (), declaration.location)
        elif outermost := [path for path in deprecated if path[:-1] not in deprecated]:
            watched[declaration] = outermost
    if not watched:
        return
    from ...terraform.readers.rewrite.verb_conversion import items_at

    for declaration, paths in watched.items():
        for block, path in product(declaration.definitions, paths):
            for _, item in items_at(block.block.body, path):
                yield deprecation(subject_of(declaration), path, block.file.locate(item))
    # Following reads is costly, and nearly every project has attributes that nothing reads.
    names = {f".{path[-1]}" for paths in watched.values() for path in paths}
    texts = (file.document.text for module in context.modules for file in module.source.files)
    if any(name in text for text in texts for name in names):
        for read in find_reads(context.modules, watched).reads:
            if read.access is How.NAME and read.names in watched[read.declaration]:
                yield deprecation(subject_of(read.declaration), read.names, read.location)


RULE = Rule(order=910, reports=_uses, after_migration=True)
