"""Mend the ignore_changes of a cluster that has been migrated already.

A migration by hand can leave paths of provider 1.x, such as electable_specs[0].disk_size_gb, which
get their new spelling. And ignore_changes names each shard and region by its position, so an
auto-scaling cluster that gains one gets the paths that the others have. With a state, the shards
and regions in that count too.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/resources/advanced_cluster.md#auto_scaling
"""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from ...findings import Finding
from ...hcl.syntax.nodes import Expression
from ...terraform.blocks.ignore_changes import Path, ignored_entries, replace_ignored
from ...terraform.config.declarations import Declaration, Definition
from ...terraform.readers.rewrite.draft import Conversion, Draft
from ..cluster.advanced.choice import migrated_lists
from ..cluster.layout import Layout
from ..cluster.scaled_paths import missing_paths
from ..cluster.stale_paths import mended
from ..context import Context
from ..removals import REMOVED_ARGUMENT
from ..rule import Rule


class MendedList(Conversion):
    def __init__(
        self,
        cluster: Declaration,
        listing: Definition,
        respelled: Mapping[Expression, list[Path]],
        added: list[Path],
    ) -> None:
        super().__init__(replace(cluster))  # A copy, since another rule may mend its readers.
        self._listing, self._respelled, self._added = listing, respelled, added
        self.summary = f"ignore_changes covers every shard and region of {cluster.address}"
        if respelled:
            self.summary = f"ignore_changes of {cluster.address} has the paths of provider 2.x"

    def edit(self, draft: Draft) -> None:
        editor = draft.edit(self.declaration, self._listing.file, self._listing.location)
        replace_ignored(editor, self._listing.block.body, self._respelled, self._added)


def _mended_lists(context: Context) -> Iterator[MendedList]:
    if "effective-fields" in context.options.select:
        return  # That rule edits the same lists.
    for cluster, listing in migrated_lists(context):
        members = context.preview(cluster)
        layout, paths, respelled = Layout(members), [], {}
        for path, node in ignored_entries(listing.block.body):
            new = None if context.syntax.in_blocks else mended(path, layout)
            paths += [path] if new is None else new
            if new is not None and new != [path]:
                respelled[node] = new
        added = missing_paths(paths, layout, context.live(cluster, members))
        if respelled or added:
            yield MendedList(cluster, listing, respelled, added)


def _unmended_paths(context: Context, draft: Draft) -> Iterator[Finding]:
    for cluster, listing in migrated_lists(context) if not context.syntax.in_blocks else ():
        layout = Layout(context.preview(cluster))
        for path, node in ignored_entries(listing.block.body):
            if mended(path, layout) is None:
                advice = "list its new place in each shard and region"
                if path[-1] == "num_shards":
                    advice = "remove it, or ignore all of replication_specs"
                message = f"in ignore_changes, {path[-1]} is gone: {advice}"
                yield REMOVED_ARGUMENT.at(listing.file.locate(node), message)


RULE = Rule(
    order=44, targets=(1, 2), finds=_mended_lists, reports=_unmended_paths, after_migration=True
)
