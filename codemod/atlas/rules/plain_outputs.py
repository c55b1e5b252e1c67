"""Give outputs the shape of provider 2.x, and cluster_id for the old id.

Runs only when selected, during the migration or at any time after it. Without it, an output keeps
the value that it had. Scanned readers change with the output. Others must be changed by hand, so a
published module needs a major release. Selecting it leaves the other rules on.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/migrate-to-advanced-cluster-2.0.md
"""

from collections.abc import Iterator

from ...terraform.readers.rewrite.draft import Conversion
from ..context import Context
from ..rule import Rule


def _outputs(context: Context) -> Iterator[Conversion]:
    from ...terraform.readers.rewrite.plain_outputs import PlainOutput
    from ..cluster.reads.kept_shapes import unbuild

    for module in context.modules:
        for output in module.all("output"):
            if not any(each.file.frozen for each in output.definitions):
                yield PlainOutput(output, unbuild)


RULE = Rule(order=43, finds=_outputs, opt_in=True, joins_defaults=True, after_migration=True)
