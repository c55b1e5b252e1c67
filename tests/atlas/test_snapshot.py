"""One form for a cluster, whichever resource and release it was read from."""

import pytest
from msgspec.structs import astuple

from tf_migrate.atlas.cluster.schema import ADVANCED, LEGACY
from tf_migrate.atlas.cluster.snapshot.differences import Comparison
from tf_migrate.atlas.cluster.snapshot.outline import outline
from tf_migrate.atlas.cluster.snapshot.read import read_snapshot

from ..verify.plans import cluster, in_blocks, region, shard, zones

SIZE = ("replication_specs", 1, "region_configs", 0, "electable_specs", "instance_size")
OLD = {
    "provider_name": "AWS",
    "provider_instance_size_name": "M30",
    "cloud_backup": True,
    "backup_enabled": False,
    "tags": [{"key": "team", "value": "shop"}],
    "replication_specs": [
        {
            "zone_name": "EU",
            "num_shards": 2,
            "regions_config": [
                {"region_name": "EU_WEST_2", "priority": 0, "read_only_nodes": 1},
                {"region_name": "EU_WEST_1", "priority": 7, "electable_nodes": 3},
            ],
        }
    ],
}


def compared(old, new):
    return Comparison(read_snapshot(ADVANCED, old), read_snapshot(ADVANCED, new)).differences


def test_the_old_resource():
    snapshot = read_snapshot(LEGACY, OLD)
    assert astuple(outline(snapshot)) == (
        "EU",
        "2",
        "EU_WEST_1, EU_WEST_2",
        "3 electable + 1 read-only",
        "M30",
    )
    assert snapshot.has_backups and snapshot.values["tags"] == {"team": "shop"}
    assert [(zone.name, zone.shards) for zone in snapshot.zones] == [("EU", 2)]


@pytest.mark.parametrize(
    "path, own",
    [
        (SIZE, ("provider_instance_size_name",)),
        ((*SIZE[:4], "priority"), ("replication_specs", 0, "regions_config", 1, "priority")),
        (("backup_enabled",), ("cloud_backup",)),
        (("tags", "team"), ("tags", 0, "value")),
    ],
)
def test_where_the_old_resource_has_a_value(path, own):
    assert read_snapshot(LEGACY, OLD).own_path(path) == own


def test_blocks_and_grouped_shards_are_only_a_form():
    grouped = in_blocks(cluster(shard("EU") | {"num_shards": 2}, shard("US")))
    assert compared(grouped, zones("EU", "EU", "US")) == []
    own = read_snapshot(ADVANCED, grouped).own_path(SIZE)
    assert own == ("replication_specs", 0, *SIZE[2:5], 0, "instance_size")


def test_shards_are_paired_by_zone():
    old = cluster(shard("EU", region(size="M50")), shard("US"))
    order, size = compared(old, zones("US", "EU"))
    assert order.order == (1, 0)
    assert (size.path, size.old, size.new, size.is_displaced) == (SIZE, "M50", "M30", True)


def test_added_and_removed_shards():
    (grown,) = compared(zones("EU", "US"), zones("EU", "EU", "US"))
    (shrunk,) = compared(zones("EU", "EU", "US"), zones("EU", "US"))
    assert (grown.added, grown.removed, shrunk.added, shrunk.removed) == ((1,), (), (), (1,))


def test_what_cannot_be_seen_equals_only_itself():
    class Symbol:
        def __str__(self):
            return "var.size"

    one, other = (cluster(shard("EU", region(size=Symbol()))) for _ in range(2))
    assert (len(compared(one, one)), len(compared(one, other))) == (0, 1)
    assert outline(read_snapshot(ADVANCED, one)).size == "var.size"
