"""Extend ignore_changes when an auto-scaling cluster has grown past it.

ignore_changes names each shard and region by its position. A cluster that gains one would plan its
auto-scaled size back, so the paths that the others have are added for it. With a state, the shards
and regions in that count too.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/resources/advanced_cluster.md#auto_scaling
"""

from ...terraform.blocks.ignore_changes import Path, ignored_paths, replace_ignored
from ...terraform.config.declarations import Declaration, Definition
from ...terraform.readers.draft import Conversion, Draft
from ..cluster.layout import Layout
from ..cluster.scaled_paths import missing_paths, scaled_list
from ..cluster.schema import ADVANCED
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


def extend(cluster: Declaration, context: Context) -> ExtendedList | None:
    listing = scaled_list(cluster)
    if not listing or listing.file.frozen:
        return None
    members = context.preview(cluster)
    live = context.live(cluster, members)
    paths = missing_paths(ignored_paths(listing.block.body), Layout(members), live)
    return ExtendedList(cluster, listing, paths) if paths else None


RULE = Rule(order=44, targets=(1, 2), conversions={ADVANCED: extend}, after_migration=True)
