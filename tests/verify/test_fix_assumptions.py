"""`--fix` on what the rewrite could not know: growth in Atlas, and what a retired tier became."""

import json

import pytest

from .plans import ADVANCED, change, cluster, moved, plan, region, shard
from .sources import ADDRESS, resource

SERVERLESS = "mongodbatlas_serverless_instance"
PLAIN = resource("""
cluster_type = "REPLICASET"

replication_specs = [{
  region_configs = [{
    provider_name = "AWS"
    region_name   = "EU_WEST_1"
    priority      = 7
    electable_specs = {
      instance_size = var.size
      node_count    = 3
    }
  }]
}]""")
FIVE = region(electable_specs={"instance_size": "M30", "node_count": 5})


def grown(*shards, kind="REPLICASET", entry=moved):
    planned = cluster(shard(shards[0]["zone_name"]), cluster_type="REPLICASET")
    return plan(entry(cluster(*shards, cluster_type=kind), planned))


def test_shards_and_nodes(fixed):
    after = PLAIN.replace("= 3", "= 5").replace("REPLICASET", "SHARDED")
    after = after.replace("specs = [{", "specs = [for shard in range(2) : {")
    assert fixed(grown(*[shard("Zone 1", FIVE)] * 2, kind="SHARDED"), PLAIN) == after


def test_a_region_shares_the_expression_for_its_size(fixed):
    text = fixed(grown(shard("Zone 1", region(), region("US_EAST_1", 6))), PLAIN)
    assert text.count("instance_size = var.size") == 2
    assert text.index('"EU_WEST_1"') < text.index('"US_EAST_1"')


@pytest.mark.parametrize(
    "document",
    [
        grown(shard("ZoneName managed by Terraform", FIVE)),  # The old code listed its regions.
        grown(shard("Zone 1", FIVE), entry=change),
    ],
)
def test_nodes_that_a_person_wrote_are_left(declined, document):
    declined(document, PLAIN)


def shared(provider, size=None, **more):
    specs = {"instance_size": size} if size else None
    own = region(provider_name=provider, backing_provider_name="AWS", electable_specs=specs)
    return cluster(shard("Zone 1", own), **more)


def in_region(*lines, more=""):
    body = "\n".join(f"    {line}" for line in lines)
    return resource(f"{more}replication_specs = [{{\n  region_configs = [{{\n{body}\n  }}]\n}}]")


FLEX = in_region('provider_name         = "FLEX"', "backing_provider_name = var.cloud")
FORGOTTEN = change(cluster(), None, "forget", type=SERVERLESS)


def test_a_serverless_instance_that_became_free(fixed):
    document = plan(FORGOTTEN, change(shared("TENANT", "M0"), shared("FLEX"), importing={}))
    assert fixed(document, FLEX) == in_region(
        'provider_name         = "TENANT"',
        "backing_provider_name = var.cloud",
        'electable_specs       = { instance_size = "M0" }',
    )


def test_one_that_became_dedicated_is_mended_from_the_plan_that_failed(verify, tree):
    live = cluster(shard("Zone 1", region(size="M10", auto_scaling={"compute_enabled": True})))
    stored = {"address": ADDRESS, "mode": "managed", "type": ADVANCED, "name": "db", "values": live}
    state = {"values": {"root_module": {"resources": [stored]}}}
    document = plan(FORGOTTEN, errored=True, complete=False, prior_state=state)
    report = verify(document, FLEX, "--fix")
    assert report.status == 2 and "plan-changes-tier" in report.names
    assert "plan-forgets-cluster" not in report.names
    text = tree.read("main.tf")
    assert "= var.cloud" in text and "backing" not in text and "FLEX" not in text
    assert '{ instance_size = "M10", node_count = 3 }' in text and "ignore_changes" in text
    assert verify(document, {}, "--fix").files == []


def test_instances_that_became_different_things_are_told_apart_by_name(fixed):
    entries = []
    for name, live in [("a", shared("FLEX")), ("b", shared("TENANT", "M0"))]:
        old, new = {"type": SERVERLESS, "key": f'["{name}"]'}, {
            "importing": {},
            "key": f'["{name}"]',
        }
        entries.append(change(cluster(name=name), None, "forget", **old))
        entries.append(change(live | {"name": name}, shared("FLEX", name=name), **new))
    text = fixed(plan(*entries), FLEX.replace("{\n", "{\n  name = each.key\n", 1))
    assert 'lookup({ b = "TENANT" }, each.key, "FLEX")' in text
    assert 'lookup({ b = { instance_size = "M0" } }, each.key, null)' in text


def test_an_upgrade_to_flex_is_left(declined):
    declined(plan(change(shared("TENANT", "M0"), shared("FLEX"))), FLEX)


def test_m2_becomes_flex_without_what_flex_lacks(fixed):
    live, planned = shared("FLEX", backup_enabled=True), shared(
        "TENANT", "M2", backup_enabled=False
    )
    before = in_region(
        'provider_name = "TENANT"',
        'electable_specs = { instance_size = "M2" }',
        more="backup_enabled = false\n",
    )
    assert fixed(plan(moved(live, planned)), before) == in_region('provider_name = "FLEX"')


def test_a_size_that_is_m2_in_one_environment_only(fixed):
    document = plan(
        moved(shared("FLEX"), shared("TENANT", "M2"), key="[0]"),
        moved(*[shared("TENANT", "M0")] * 2, key="[1]"),
    )
    source = in_region('provider_name = "TENANT"', "electable_specs = { instance_size = var.size }")
    text = fixed(document, source)
    assert 'contains(["M2", "M5"], var.size) ? "FLEX" : "TENANT"' in text
    assert 'contains(["M2", "M5"], var.size) ? null : { instance_size = var.size }' in text


@pytest.mark.parametrize(
    "old, new, name",
    [
        (("delete",), ("create",), "plan-destroys-cluster"),
        (("delete",), ("no-op",), "plan-destroys-cluster"),
        (("forget",), ("create",), "plan-creates-cluster"),
        (("no-op",), ("create",), "plan-creates-cluster"),
        (("no-op",), ("no-op",), "plan-manages-cluster-twice"),
    ],
)
def test_no_plan_passes_that_deletes_or_duplicates_one(verify, old, new, name):
    is_import = new == ("no-op",)
    report = verify(
        plan(
            change(cluster(), cluster() if old == ("no-op",) else None, *old, type=SERVERLESS),
            change(
                cluster() if is_import else None,
                cluster(),
                *new,
                importing={} if is_import else None,
            ),
        )
    )
    assert (report.status, report.names[0]) == (1, name)


OLD = """\
resource "mongodbatlas_cluster" "db" {
  project_id                  = "p"
  name                        = "db"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M30"
  %s
}
"""
MORE_NODES, MORE_SHARDS = "node_count    = 5", "range(2)"


@pytest.mark.parametrize(
    "written, repaired",
    [
        ("", {MORE_NODES, MORE_SHARDS, "SHARDED"}),
        ("replication_factor = 0", {MORE_NODES, MORE_SHARDS, "SHARDED"}),
        ("replication_factor = 3", {MORE_SHARDS, "SHARDED"}),
        ('replication_factor = "3" # Enough.', {MORE_SHARDS, "SHARDED"}),
        ("num_shards = 1", {MORE_NODES}),
        ('cluster_type = "REPLICASET"', {MORE_NODES}),
        ('cluster_type = upper("replicaset")', {MORE_NODES}),
        ("num_shards = 1\n  replication_factor = 3", set()),
    ],
)
def test_what_the_old_resource_stated_stands(tree, cli, fix, written, repaired):
    tree.write({"main.tf": OLD % written})
    assert cli("rewrite").status == 0
    report = fix(grown(*[shard("Zone 1", FIVE)] * 2, kind="SHARDED"), {})
    text = tree.read("main.tf")
    assert {each for each in (MORE_NODES, MORE_SHARDS, "SHARDED") if each in text} == repaired
    assert ("--adopt" in report.text) == (len(repaired) < 3)
    assert written or "#" not in text


def test_nothing_counts_as_assumed_in_json(tree, cli, declined):
    names = {"provider_region_name": "EU_WEST_1", "provider_instance_size_name": "M30"}
    old = {"project_id": "p", "name": "db", "provider_name": "AWS", "replication_factor": 3}
    text = json.dumps({"resource": {"mongodbatlas_cluster": {"db": old | names}}})
    tree.write({"main.tf.json": text})
    assert cli("rewrite").status == 0
    declined(grown(shard("Zone 1", FIVE)), {})
