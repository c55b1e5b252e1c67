"""What passes the gate, and what does not."""

import pytest

from .plans import ADVANCED, LEGACY, UNKNOWN, change, cluster, in_blocks, plan, region, shard

KEPT = change(cluster(), cluster())


def test_an_empty_plan_passes_and_one_without_clusters_says_so(verify):
    assert (verify(plan(KEPT)).status, verify(plan(KEPT)).names) == (0, [])
    assert (verify(plan()).status, verify(plan()).names) == (0, ["plan-has-no-cluster"])


@pytest.mark.parametrize(
    "entry, cause",
    [
        (change(cluster(), None, "delete"), "A `moved` block is missing"),
        (change(cluster(), None, "delete", deposed="00"), "deposed"),
        (change(cluster(), None, "delete", action_reason="delete_because_each_key"), "its key"),
        (
            change(cluster(), cluster(name="new"), "delete", "create", replace_paths=[["name"]]),
            '`name`: "db" -> "new"',
        ),
        (change(cluster(), cluster(project_id=UNKNOWN), "create", "delete"), "`project_id`"),
        (
            change(cluster(), cluster(), "delete", "create", action_reason="replace_by_request"),
            "-replace",
        ),
    ],
)
def test_losing_a_cluster_comes_first_with_its_cause(verify, entry, cause):
    report = verify(plan(change({"a": 1}, {"a": 2}, type="other"), entry))
    assert report.status == 1
    assert report.text.startswith(("DESTROYS", "REPLACES"))
    assert cause in report.findings[0]["message"]


def test_an_import_does_not_excuse_destroying_the_old_address(verify):
    imported = change(cluster(), cluster(), importing={"id": "p1-db"})
    report = verify(plan(imported, change(cluster(), None, "delete", type=LEGACY)))
    assert report.names[0] == "plan-destroys-cluster"
    assert "destroy = false" in report.text


@pytest.mark.parametrize(
    "others, names",
    [
        ([], []),
        ([change(None, cluster(), "create")], ["plan-creates-cluster"]),
        ([change(*[cluster(name="other")] * 2, importing={"id": "p1-other"})], []),
        ([change(*[cluster(project_id="p2")] * 2, importing={"id": "p2-db"})], []),
    ],
)
def test_a_forgotten_cluster_needs_its_own_import(verify, others, names):
    report = verify(plan(change(cluster(), None, "forget", type=LEGACY), *others))
    assert report.status == 1
    assert [name for name in report.names if "plan-" in name] == [*names, "plan-forgets-cluster"]


@pytest.mark.parametrize(
    "document, name",
    [
        (plan(KEPT, complete=False), "plan-incomplete"),
        (plan(KEPT, deferred_changes=[{"resource_change": KEPT}]), "plan-incomplete"),
        (plan(change({"name": "db"}, cluster())), "plan-incomplete"),
        (plan(KEPT, action_invocations=[{"address": "action.a.b"}]), "plan-not-understood"),
        (plan(change(cluster(), cluster(), "teleport")), "plan-not-understood"),
        (plan(change(cluster(), cluster(), "no-op", "update")), "plan-not-understood"),
        (plan(change(cluster(), cluster(), "read")), "plan-not-understood"),
        (plan(change(cluster(), cluster(), "update")), "plan-not-understood"),
        (plan(change(None, None, "update")), "plan-not-understood"),
        (plan(change(cluster(), cluster(state_name=UNKNOWN))), "plan-not-understood"),
        (plan(KEPT, change({}, {}, "teleport", type="other")), "plan-not-understood"),
        (plan(change(cluster(paused=True), cluster(paused=1), "update")), "plan-changes-cluster"),
        (plan(change(cluster(), cluster(tags=UNKNOWN))), "plan-changes-cluster"),
        (plan(change(cluster(), cluster(paused=True), importing={})), "plan-changes-cluster"),
    ],
)
def test_what_is_not_known_to_be_harmless_fails(verify, document, name):
    report = verify(document)
    assert (report.status, report.names) == (1, [name])


def test_a_cluster_that_the_plan_leaves_out_fails(verify):
    module = {
        "resources": [{"address": f"module.m.{ADVANCED}.x", "mode": "managed", "type": ADVANCED}]
    }
    state = {"values": {"root_module": {"child_modules": [module]}}}
    report = verify(plan(KEPT, prior_state=state))
    assert (report.status, report.names) == (1, ["plan-incomplete"])


def test_other_resources_fail_apart_from_clusters_and_with_exact_numbers(verify):
    other = change({"n": 2**53}, {"n": 2**53 + 1}, type="terraform_data")
    report = verify(plan(KEPT, other), '\nresource "terraform_data" "db" {}\n')
    assert (report.status, report.names) == (1, ["plan-changes-other"])
    assert "`n`: 9007199254740992 -> 9007199254740993" in report.text
    assert report.places == [("main.tf", 2)]


@pytest.mark.parametrize(
    "entry, name",
    [
        (change({}, {}, type="other", previous_address="other.old"), "harmless-move"),
        (change({}, {}, type="other", importing={"id": "1"}), "harmless-import"),
        (change({}, None, "forget", type="other"), "harmless-forget"),
        (change(None, {}, "read", mode="data"), "harmless-read"),
        (change(None, None, "open", mode="ephemeral", type="other"), "harmless-read"),
        (
            change({"a": 1}, {"a": 1}, "update", type="other", after_sensitive={"a": True}),
            "harmless-sensitivity",
        ),
    ],
)
def test_what_changes_only_the_state_passes_by_name(verify, entry, name):
    report = verify(plan(KEPT, entry))
    assert (report.status, report.names) == (0, [name])


@pytest.mark.parametrize(
    "output, status",
    [
        ({"actions": ["no-op"], "before": 1, "after": 1}, 0),
        ({"actions": ["create"], "after": 1}, 0),
        ({"actions": ["update"], "before": 1, "after": 1, "after_sensitive": True}, 0),
        ({"actions": ["update"], "before": 1, "after": "1"}, 1),
        ({"actions": ["update"], "before": None, "after_unknown": True}, 1),
        ({"actions": ["delete"], "before": 1}, 1),
    ],
)
def test_an_output_must_keep_its_value(verify, output, status):
    assert verify(plan(KEPT, output_changes={"o": output})).status == status


def group(count, zone="EU", **more):
    return {**shard(zone, region(**more)), "num_shards": count}


def regrouping(before, after):
    return plan(change(in_blocks(cluster(*before)), in_blocks(cluster(*after))))


NODES = {"instance_size": "M30", "node_count": 2}
NO_NODES = {"instance_size": "M30", "node_count": 0}
PROVISIONED = {**NODES, "ebs_volume_type": "PROVISIONED", "disk_iops": 4000}
SCALING = {"disk_gb_enabled": True}


@pytest.mark.parametrize(
    "live, added, status",
    [
        ({}, {"read_only_specs": UNKNOWN, "auto_scaling": UNKNOWN}, 0),
        ({"read_only_specs": NO_NODES}, {"read_only_specs": UNKNOWN}, 0),
        ({"auto_scaling": SCALING}, {"auto_scaling": UNKNOWN}, 0),
        ({"backing_provider_name": ""}, {"backing_provider_name": None}, 0),
        ({"read_only_specs": {**NODES, "disk_size_gb": 40}}, {"read_only_specs": NODES}, 0),
        ({"read_only_specs": NODES}, {"read_only_specs": UNKNOWN}, 1),
        ({"read_only_specs": NODES}, {}, 1),
        ({}, {"read_only_specs": NODES}, 1),
        ({"read_only_specs": NODES}, {"read_only_specs": {**NODES, "node_count": UNKNOWN}}, 1),
        ({"read_only_specs": PROVISIONED}, {"read_only_specs": NODES}, 1),
        ({"auto_scaling": SCALING}, {"auto_scaling": {"disk_gb_enabled": UNKNOWN}}, 1),
        ({}, {"size": "M10"}, 1),
        ({}, {"size": UNKNOWN}, 1),
        ({}, {"name": "US_EAST_1"}, 1),
        ({}, {"zone": "US"}, 1),
    ],
)
def test_regrouping_is_harmless_only_with_the_same_hardware(verify, live, added, status):
    report = verify(regrouping([group(2, **live)], [group(1, **live), group(1, **added)]))
    assert report.status == status, report.text


@pytest.mark.parametrize(
    "before, after, names",
    [
        ([group(2), group(1, "US")], [group(1), group(1), group(1, "US")], ["harmless-regrouping"]),
        ([group(2), group(1, "US")], [group(1, "US"), group(1), group(1)], ["plan-reorders-zones"]),
        ([group(3)], [group(1)] * 2, ["plan-changes-shards"]),
        ([group(2)], [group(1)] * 3, ["plan-changes-shards"]),
        ([group(2)], [group(1)], ["plan-changes-shards"]),
        ([group(2)], [group(3)], ["plan-changes-shards"]),
        ([group(1)] * 2, [group(2)], ["plan-changes-shards"]),
        (
            [group(2), {**group(1, "US"), "external_id": "us"}],
            [group(1), {**group(1), "external_id": "us"}, group(1, "US")],
            ["plan-not-understood"],
        ),
    ],
)
def test_regrouping_must_keep_every_shard_in_its_place(verify, before, after, names):
    assert verify(regrouping(before, after)).names == names


def test_a_shard_that_inherits_from_another_zone_fails(verify):
    other = group(1, "US", analytics_specs=NODES)
    report = verify(
        regrouping([group(2), other], [group(1), group(1, analytics_specs=NODES), other])
    )
    assert report.status == 1
    assert "the zone that stood at this index" in report.text
