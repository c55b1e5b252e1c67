"""What a mongodbatlas_cluster leaves to Atlas: from the states, or said to be assumed."""

import json
import re

import pytest

from ..samples import CLUSTER, adding, call


def region(name="US_EAST_1", priority=7, electable=3, read_only=0):
    counts = {"electable_nodes": electable, "read_only_nodes": read_only, "analytics_nodes": 0}
    return {"region_name": name, "priority": priority, **counts}


def running(shards=1, regions=(region(),), **more):  # noqa: B008
    zone = {"zone_name": "Zone 1", "num_shards": shards, "regions_config": list(regions)}
    cluster_type = "SHARDED" if shards > 1 else "REPLICASET"
    return {"name": "ledger", "cluster_type": cluster_type, "replication_specs": [zone], **more}


def state(*clusters, module=None):
    instances = [{"index_key": key, "attributes": each} for key, each in enumerate(clusters)]
    resource = {"mode": "managed", "type": "mongodbatlas_cluster", "name": "main"}
    resource |= {"instances": instances, "module": module or ""}
    return json.dumps({"version": 4, "serial": 1, "resources": [resource]})


@pytest.fixture
def rewrite(tree, cli):
    def run(files, *flags):
        tree.write(files)
        report = json.loads(cli("rewrite", "--format=json", *flags).out)
        return {finding["name"]: finding for finding in report["findings"]}

    return run


@pytest.mark.parametrize(
    "lines, assumed",
    [
        ((), "3 nodes and 1 shard assumed"),
        (('cluster_type = "REPLICASET"',), "3 nodes assumed"),
        (("replication_factor = 3",), "1 shard assumed"),
    ],
)
def test_without_a_state_the_defaults_are_said_to_be_assumed(rewrite, lines, assumed):
    note = rewrite({"main.tf": adding(CLUSTER, *lines)})["assumed-topology"]
    assert note["severity"] == "note" and note["message"].startswith(assumed)


def test_a_cluster_that_states_its_size_gets_no_note(rewrite):
    text = adding(CLUSTER, "num_shards = 1", "replication_factor = 3")
    assert "assumed-topology" not in rewrite({"main.tf": text})


def test_all_that_only_atlas_knows_is_one_note(rewrite):
    found = rewrite({"main.tf": adding(CLUSTER, "cloud_backup = false")})
    assert not found.keys() & {"assumed-topology", "backup-drift"}
    assert re.search("assumed.*; if backups", found["only-atlas-knows"]["message"])


def test_shards_nodes_and_type_come_from_the_state(rewrite, tree):
    grown = state(running(shards=4, regions=[region(electable=7)]))
    found = rewrite({"main.tf": CLUSTER, "s.json": grown}, "--state=s.json")
    assert re.search(r'"SHARDED".*range\(4\).*node_count += 7', tree.read("main.tf"), re.DOTALL)
    assert "topology-from-state" in found and "assumed-topology" not in found


def test_regions_come_from_the_state(rewrite, tree):
    regions = [region("EU_WEST_1", 0, electable=0, read_only=2), region()]
    rewrite({"main.tf": CLUSTER, "s.json": state(running(regions=regions))}, "--state=s.json")
    written = re.findall(r"(?:region_name|node_count) += (.*)", tree.read("main.tf"))
    assert written == ['"US_EAST_1"', "3", '"EU_WEST_1"', "2"]


def test_a_state_with_the_defaults_settles_them(rewrite):
    found = rewrite({"main.tf": CLUSTER, "s.json": state(running())}, "--state=s.json")
    assert not found.keys() & {"assumed-topology", "topology-from-state"}


def test_instances_of_different_sizes_are_refused(rewrite, tree):
    text = adding(CLUSTER, "count = 2")
    files = {"main.tf": text, "s.json": state(running(), running(shards=2))}
    assert "states-disagree" in rewrite(files, "--state=s.json")
    assert tree.read("main.tf") == text


def two_environments(text, cluster):
    roots = {f"{name}/main.tf": call("../db") for name in ("dev", "prod")}
    return {**roots, "db/main.tf": text, "s.json": state(cluster, module="module.child")}


def test_growth_in_one_environment_of_two_is_not_written_for_both(rewrite, tree):
    found = rewrite(two_environments(CLUSTER, running(shards=2)), "dev", ".", "--state=s.json")
    assert "states-disagree" in found and tree.read("db/main.tf") == CLUSTER


def test_the_size_of_one_environment_is_not_written_for_all(rewrite, tree):
    scaling = adding(CLUSTER, "auto_scaling_compute_enabled = true")
    files = two_environments(scaling, running(provider_instance_size_name="M50"))
    assert "auto-scaled-size" in rewrite(files, "dev", ".", "--state=s.json")
    assert '"M10"' in tree.read("db/main.tf")


def test_an_override_that_adds_shards_changes_the_implied_type(rewrite, tree):
    override = 'resource "mongodbatlas_cluster" "main" {\n  num_shards = 3\n}\n'
    rewrite({"main.tf": CLUSTER, "big_override.tf": override})
    assert 'cluster_type = "REPLICASET"' in tree.read("main.tf")
    assert 'cluster_type = "SHARDED"' in tree.read("big_override.tf")
