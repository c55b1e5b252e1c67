"""Each difference has its path, both values, a cause and an edit."""

import pytest

from .plans import LEGACY, UNKNOWN, change, cluster, plan, region, shard, zones


def with_region(**members):
    return cluster(shard("Zone 1", region(**members)))


@pytest.mark.parametrize(
    "live, planned, words",
    [
        (
            with_region(),
            with_region(backing_provider_name="AWS"),
            '`replication_specs[0].region_configs[0].backing_provider_name`: null -> "AWS". '
            "Atlas keeps a backing provider only for a tenant or Flex cluster. Edit: keep",
        ),
        (
            with_region(provider_name="TENANT"),
            with_region(provider_name="TENANT", auto_scaling={"disk_gb_enabled": False}),
            "does not report this for a tenant",
        ),
        (with_region(), with_region(name="EU-WEST-1"), "dashes"),
        (with_region(), with_region(size="M10"), 'Atlas is right: set `instance_size` to "M30"'),
        (
            cluster(advanced_configuration={"default_max_time_ms": None}),
            cluster(advanced_configuration={"default_max_time_ms": 0}),
            "takes 0 as a value",
        ),
        (cluster(labels={"a": "1"}), cluster(labels={"a": "1", "b c": None}), '`labels["b c"]`'),
        (cluster(tags={"id": "1"}), cluster(tags={"id": "2"}), '`tags.id`: "1" -> "2"'),
        (cluster(timeouts={"create": "1h"}), cluster(timeouts={"create": "60m"}), "only in the"),
        (cluster(retain_backups_enabled=True), cluster(), "set `retain_backups_enabled` to true"),
        (
            cluster(),
            cluster(delete_on_create_timeout=True),
            "Edit: remove `delete_on_create_timeout`",
        ),
        (cluster(), cluster(delete_on_create_timeout=False), "add to `ignore_changes`"),
        (cluster(backup_enabled=True), cluster(backup_enabled=False), "`cloud_backup`"),
        (
            cluster(shard("A", region(), region("X", 6))),
            zones("A"),
            '["EU_WEST_1", "X"] -> ["EU_WEST_1"]',
        ),
        (
            cluster(shard("A", region("X", 7), region("Y", 6))),
            cluster(shard("A", region("Y", 7), region("X", 6))),
            "other priorities",
        ),
    ],
)
def test_cause(verify, live, planned, words):
    report = verify(plan(change(live, planned, previous_address=f"{LEGACY}.db")))
    assert report.status == 1
    assert words in report.text


def test_drift_is_named(verify):
    live, planned = cluster(paused=True), cluster(paused=False)
    report = verify(plan(change(live, planned), resource_drift=[change(planned, live)]))
    assert "outside Terraform" in report.text


def test_what_an_update_leaves_open_is_not_listed(verify):
    planned = with_region(size="M10", read_only_specs=UNKNOWN) | {"state_name": UNKNOWN}
    assert len(verify(plan(change(with_region(), planned))).findings) == 1


def test_values_that_stay_at_their_index_are_not_blamed_for_a_wrong_order(verify):
    live = cluster(shard("A", region("X", size="M50")), shard("B", region("Y")))
    planned = cluster(shard("B", region("Y", size="M50")), shard(UNKNOWN, region("X")))
    assert verify(plan(change(live, planned))).names == ["plan-reorders-zones"]


def test_changing_one_of_two_equal_shards_is_no_reordering(verify):
    planned = cluster(shard("A", region("X")), shard("A"))
    assert verify(plan(change(zones("A", "A"), planned))).names == ["plan-changes-cluster"]
