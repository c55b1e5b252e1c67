"""A value that only the apply will tell is harmless only where the provider left it open."""

import pytest

from .plans import UNKNOWN, change, cluster, in_blocks, plan, region, shard
from .sources import resource

# The import alone would pass, since it only records the timeouts.
IMPORT = change(cluster(oplog=1), cluster(oplog=UNKNOWN, timeouts={"create": "1h"}), importing={})
NEW = change(None, {"output": UNKNOWN}, "create", type="terraform_data", name="new")
KEPT = change({"output": 1}, {"output": 1}, type="terraform_data", name="kept")


def errors(report):
    return [each["message"] for each in report.findings if each["name"] == "plan-changes-cluster"]


@pytest.mark.parametrize(
    "value, is_open",
    [
        ("null", False),
        ("var.n > 0 ? var.n : null", False),
        ("terraform_data.kept.output", False),
        ("data.a.b.c", False),
        ("terraform_data.new.output", True),
        ("terraform_data.elsewhere.output", True),
        ("local.indirect", True),
        ("module.sizes.oplog", True),
        ("length(timestamp())", True),
    ],
)
def test_where_the_value_comes_from(verify, value, is_open):
    source = resource(f"oplog = {value}") + "locals {\nindirect = [terraform_data.new][0].id\n}\n"
    assert len(errors(verify(plan(IMPORT, NEW, KEPT), source))) == is_open


def test_an_omitted_value_passes_only_with_its_source(verify):
    (message,) = errors(verify(plan(IMPORT)))
    assert "`oplog`: 1 -> (known after apply)" in message and "source was not found" in message
    assert verify(plan(IMPORT), resource('name = "db"')).status == 0


def test_a_list_that_is_built_elsewhere_is_followed_to_its_caller(verify):
    planned = cluster(shard("Zone 1", region(size=UNKNOWN)), timeouts={"create": "1h"})
    document = plan(change(cluster(), planned, importing={}, module="module.m"), NEW)
    files = {
        "main.tf": 'module "m" {\nsource = "./m"\nspecs = [{ a = terraform_data.new.output }]\n}\n',
        "m/main.tf": resource("replication_specs = var.specs"),
    }
    assert len(errors(verify(document, files))) == 1


def added_shard(**specs):
    live = region(read_only_specs={"node_count": 0})
    live["electable_specs"]["disk_size_gb"] = 40
    before = [{**shard("EU", live), "num_shards": 2}]
    added = {**live, **{name: UNKNOWN for name in specs if name != "disk"}}
    if "disk" in specs:
        added["electable_specs"] = {**live["electable_specs"], "disk_size_gb": UNKNOWN}
    after = [{**shard("EU", each), "num_shards": 1} for each in (live, added)]
    return change(in_blocks(cluster(*before)), in_blocks(cluster(*after)))


def two_shards(spec):
    second = f"replication_specs {{\nregion_configs {{\nelectable_specs {{\n{spec}\n}}\n}}\n}}"
    return resource(f"replication_specs {{}}\n{second}")


@pytest.mark.parametrize(
    "files, status",
    [({}, 1), (two_shards(""), 0), (two_shards("disk_size_gb = terraform_data.x.output"), 1)],
)
def test_the_disk_of_an_added_shard(verify, files, status):
    assert verify(plan(added_shard(disk=True)), files).status == status


def test_a_whole_block_of_an_added_shard_may_hang_on_another_resource(verify):
    entry = added_shard(read_only_specs=True)
    report = verify(plan(entry))
    assert report.status == 0 and "source was not found" in report.text
    assert len(errors(verify(plan(entry, NEW)))) == 1


@pytest.mark.parametrize(
    "entry", [added_shard(), change(cluster(), cluster(timeouts={}), importing={})]
)
def test_a_paused_cluster_takes_no_update(verify, entry):
    paused = {side: {**entry["change"][side], "paused": True} for side in ("before", "after")}
    assert verify(plan(entry)).status == 0
    report = verify(plan({**entry, "change": {**entry["change"], **paused}}))
    assert (report.status, report.names) == (1, ["plan-updates-paused-cluster"])
