"""Report what the target provider no longer has.

Names each resource, data source, argument and attribute that is gone, or that has become required,
read-only, sensitive or a set, unless another rule rewrites it. The provider's schemas decide.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

from collections.abc import Iterator

from ...findings import Finding
from ...terraform.config.declarations import Declarations
from ...terraform.readers.rewrite.draft import Draft
from ..cluster.schema import LEGACY
from ..context import PROVIDER, Context
from ..rule import Rule


def _removals(context: Context, draft: Draft) -> Iterator[Finding]:
    own = [module for module in context.modules if not module.source.is_remote]
    if any(map(_may_have_any, own)):
        from ..removals import Removals

        yield from Removals(context, draft).in_modules(own)


def _may_have_any(module: Declarations) -> bool:
    """The old cluster resource is left to its own rule."""
    others = (each for each in module.all("resource") if each.type != LEGACY)
    has_types = any(each.type.startswith(PROVIDER) for each in (*others, *module.all("data")))
    return has_types or any(module.definitions("provider"))


RULE = Rule(order=900, targets=(1, 2), reports=_removals)
