"""Extend ignore_changes when an auto-scaling cluster has grown past it.

ignore_changes names each shard and region by its position. A cluster that gains one would plan its
auto-scaled size back, so the paths that the others have are added for it. With a state, the shards
and regions in that count too.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/resources/advanced_cluster.md#auto_scaling
"""

from collections.abc import Iterator

from ...terraform.blocks.ignore_changes import Path, ignored_paths, replace_ignored
from ...terraform.config.declarations import Declaration, Definition
from ...terraform.readers.rewrite.draft import Conversion, Draft
from ..cluster.advanced.choice import scaled_lists
from ..cluster.layout import Layout
from ..cluster.scaled_paths import missing_paths
from ..context import Context
from ..rule import Rule


class ExtendedList(Conversion):
    def __init__(self, cluster: Declaration, listing: Definition, paths: list[Path]) -> None:
        super().__init__(cluster)
        self._listing, self._paths = listing, paths
        self.summary = f"ignore_changes covers every shard and region of {cluster.address}"

    def edit(self, draft: Draft) -> None:
        editor = draft.edit(self.declaration, self._listing.file, self._listing.location)
        replace_ignored(editor, self._listing.block.body, {}, self._paths)


def extended_lists(context: Context) -> Iterator[ExtendedList]:
    if "effective-fields" in context.options.select:
        return  # That rule edits the same lists.
    for cluster, listing in scaled_lists(context):
        members = context.preview(cluster)
        live = context.live(cluster, members)
        if paths := missing_paths(ignored_paths(listing.block.body), Layout(members), live):
            yield ExtendedList(cluster, listing, paths)


RULE = Rule(order=44, targets=(1, 2), finds=extended_lists, after_migration=True)
