"""Each cluster as a row for the reviewer."""

import json

import pytest
from msgspec.structs import astuple

from tf_migrate.verify.run import PlannedRoot, verify_plans

from .plans import change, cluster, plan, recorded, region, shard


@pytest.fixture
def rows(tree):
    def run(document):
        root = PlannedRoot(tree.root, json.dumps(document).encode(), tree.root)
        return verify_plans([root], [tree.root]).result.clusters

    return run


def test_zones_before_and_after(rows):
    (row,) = rows(recorded("zone-order"))
    regions = "AP_SOUTH_1, US_EAST_1, EU_WEST_1"
    assert astuple(row.before) == (
        "Asia, America, Europe (2)",
        "4",
        regions,
        "3 electable",
        "M30",
    )
    assert (row.after.zones, row.after.shards) == ("Europe (2), America, Asia", "4")
    assert len(row.to_check) == 1


@pytest.mark.parametrize("name", ["moves-only", "regrouping", "import-and-forget"])
def test_a_harmless_plan_has_equal_sides(rows, name):
    (row,) = rows(recorded(name))
    assert (row.before, row.to_check) == (row.after, ()) and all(astuple(row.before))


def test_the_old_type_is_outlined_too(rows):
    created, destroyed = sorted(rows(recorded("missing-moved")), key=lambda row: row.address)
    assert (created.before, destroyed.after) == (None, None)
    assert astuple(destroyed.before)[1:] == astuple(created.after)[1:]


@pytest.mark.parametrize(
    "marks",
    [True, [{"region_configs": True}], [{"region_configs": [{"electable_specs": True}]}]],
)
def test_nothing_sensitive_is_shown(rows, marks):
    value = cluster(shard("Z", region(size="M77")))
    (row,) = rows(plan(change(value, value, after_sensitive={"replication_specs": marks})))
    assert row.after.size == "(sensitive value)" and row.after.nodes.startswith(row.after.size)
